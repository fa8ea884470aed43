from django.contrib import admin

from sessions_app.gateway.models import ToolRule


@admin.register(ToolRule)
class ToolRuleAdmin(admin.ModelAdmin[ToolRule]):
    list_display = ["pattern", "verdict"]
    list_filter = ["verdict"]
    search_fields = ["pattern"]
