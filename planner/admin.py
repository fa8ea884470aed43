from django.contrib import admin

from planner.models import PreferredModel


@admin.register(PreferredModel)
class PreferredModelAdmin(admin.ModelAdmin[PreferredModel]):
    list_display = ["model", "provider", "position", "created_at"]
    list_filter = ["provider"]
    search_fields = ["model", "provider"]
    readonly_fields = ["created_at"]
