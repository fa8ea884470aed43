from django.contrib import admin
from django.http import HttpRequest

from planner.models import PreferredModel, SavedKey


@admin.register(PreferredModel)
class PreferredModelAdmin(admin.ModelAdmin[PreferredModel]):
    list_display = ["model", "provider", "position", "created_at"]
    list_filter = ["provider"]
    search_fields = ["model", "provider"]
    readonly_fields = ["of_default_provider", "created_at"]


@admin.register(SavedKey)
class SavedKeyAdmin(admin.ModelAdmin[SavedKey]):
    """Shows when each was saved. Keys are set on the Settings page, and never shown."""

    list_display = ["provider", "saved_at"]
    search_fields = ["provider"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
