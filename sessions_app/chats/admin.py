from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from sessions_app.chats import service
from sessions_app.chats.models import Chat, Entry


@admin.register(Chat)
class ChatAdmin(admin.ModelAdmin[Chat]):
    list_display = ["title", "owner", "archived", "last_activity_at", "history"]
    list_filter = ["archived"]
    search_fields = ["title", "id", "owner__username"]
    fields = ["id", "owner", "title", "archived", "created_at", "last_activity_at", "history"]
    readonly_fields = ["id", "owner", "created_at", "last_activity_at", "history"]

    def history(self, chat: Chat) -> str:
        entries = reverse("admin:sessions_app_entry_changelist")
        return format_html('<a href="{}?chat__id__exact={}">Entries</a>', entries, chat.pk)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Chat]:
        chats = super().get_queryset(request)
        return chats if request.user.is_superuser else chats.filter(owner=request.user.pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Chat, form: Any, change: bool) -> None:
        service.update(obj, **{field: form.cleaned_data[field] for field in form.changed_data})

    def delete_model(self, request: HttpRequest, obj: Chat) -> None:
        service.erase(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Chat]) -> None:
        for chat in queryset:
            service.erase(chat)


@admin.register(Entry)
class EntryAdmin(admin.ModelAdmin[Entry]):
    """History can be read and erased, but not rewritten."""

    list_display = ["created_at", "chat", "__str__", "route", "model"]
    list_filter = ["kind"]
    list_select_related = ["chat"]
    search_fields = ["summary", "chat__title", "route", "model", "uuid"]
    ordering = ["-id"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        entries = super().get_queryset(request)
        return entries if request.user.is_superuser else entries.filter(chat__owner=request.user.pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Entry | None = None) -> bool:
        return False
