from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from sessions_app.gate.admin import RecordAdmin
from sessions_app.gate.models import Claim, StoredPlan
from sessions_app.levels.models import Editor, EditorActor


@admin.register(Editor)
class EditorAdmin(RecordAdmin):
    list_display = ["id", "project", "map_name", "owner", "last_seen_at", "updated_at"]
    list_select_related = ["owner"]
    search_fields = ["id", "project", "map_name", "owner__username"]
    readonly_fields = ["id", "project", "map_name", "commands", "answers", "last_seen_at"]
    fields = ["owner", *readonly_fields]

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """An admin may give an editor to another account."""
        return request.user.is_superuser and not (isinstance(obj, Editor) and obj.is_sandbox)

    has_delete_permission = has_change_permission

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Django would list every actor. An editor that the record names can only be given away."""
        kept = [
            f"The plans made for {editor}. Give the editor to another account instead."
            for editor in objs
            if StoredPlan.objects.filter(editor=editor).exists()
        ]
        refused = {"the sandbox" for editor in objs if editor.is_sandbox}
        return [f"{editor}, and its copy of the level" for editor in objs], {}, refused, kept

    def save_model(self, request: HttpRequest, obj: Editor, form: Any, change: bool) -> None:
        obj.poll = obj.connected_until = None  # the old owner's waiting claim gets no more work
        obj.save(update_fields=["owner", "poll", "connected_until"])


@admin.register(EditorActor)
class EditorActorAdmin(RecordAdmin):
    owner_field = "editor__owner"
    list_display = ["key", "editor"]
    list_filter = ["editor"]
    search_fields = ["key", "data__label"]


@admin.register(Claim)
class ClaimAdmin(RecordAdmin):
    owner_field = "editor__owner"
    list_display = ["key", "editor", "session", "outcome", "created_at"]
    list_filter = ["outcome"]
    search_fields = ["key", "editor__id"]
