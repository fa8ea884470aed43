from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from avatar import service
from avatar.models import DEFAULT, Avatar, Display, IntentRecord, WorkMood
from avatar.mood import feeling


@admin.register(Avatar)
class AvatarAdmin(admin.ModelAdmin[Avatar]):
    list_display = ["id", "name", "mood"]
    search_fields = ["id", "name"]

    def mood(self, avatar: Avatar) -> str:
        mood, intensity = feeling(avatar.state, service.now())
        return f"{mood} at {intensity:.2f}"

    def get_readonly_fields(self, request: HttpRequest, obj: Avatar | None = None) -> list[str]:
        return ["id", "mood"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Avatar | None = None) -> bool:
        return not (obj and obj.id == DEFAULT) and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Avatar, form: Any, change: bool) -> None:
        obj.save(update_fields=["name"] if change else None)  # the mood may have moved on


@admin.register(Display)
class DisplayAdmin(admin.ModelAdmin[Display]):
    list_display = ["url", "avatar", "enabled"]
    list_editable = ["enabled"]
    search_fields = ["url", "avatar__id", "avatar__name"]


class _RecordAdmin(admin.ModelAdmin[Any]):
    """Rows may be deleted, or their avatar could not be."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(IntentRecord)
class IntentAdmin(_RecordAdmin):
    list_display = ["created_at", "avatar", "source", "mood", "confidence", "accepted", "reason"]
    list_filter = ["accepted", "source"]
    search_fields = ["avatar__id", "mood", "reason"]


@admin.register(WorkMood)
class WorkMoodAdmin(_RecordAdmin):
    list_display = ["avatar", "wished", "held"]
    search_fields = ["avatar__id", "wished", "held"]
