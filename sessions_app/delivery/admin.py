from django.contrib import admin

from sessions_app.gate.admin import RecordAdmin
from sessions_app.gate.models import Claim
from sessions_app.levels.models import Editor, EditorActor


@admin.register(Editor)
class EditorAdmin(RecordAdmin):
    list_display = ["id", "project", "map_name", "owner", "last_seen_at", "updated_at"]
    list_select_related = ["owner"]
    search_fields = ["id", "project", "map_name", "owner__username"]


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
