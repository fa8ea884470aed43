from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

# The plugin reloads its list after a run only while a chat has this exact title.
UNTITLED = "New chat"
TITLE_LENGTH = 120
ROUTE_LENGTH = 120


class Chat(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="chats", db_index=False
    )
    deputy = models.TextField(blank=True, default="", db_default="", editable=False)
    """The agent that began it, with a token on the owner's account."""
    title = models.CharField(max_length=TITLE_LENGTH, default=UNTITLED)
    title_auto = models.BooleanField("title is automatic", default=True)
    archived = models.BooleanField(default=False)
    # Copied from the latest entry, so that a reply inherits them without a query.
    provider = models.TextField(blank=True, editable=False)
    model = models.TextField(blank=True, editable=False)
    chat_type = models.TextField(blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)
    last_activity_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        db_table = "chats"
        ordering = ["archived", "-last_activity_at", "id"]
        indexes = [
            models.Index(fields=["owner", "archived", "-last_activity_at"], name="chats_by_owner")
        ]

    def __str__(self) -> str:
        return self.title


class Entry(models.Model):
    """One line of a chat. Clocks tie and jump, so the counting key gives the order."""

    class Kind(models.TextChoices):
        ASKED = "asked"
        DONE = "done"

    id = models.BigAutoField(primary_key=True)
    uuid = models.UUIDField(unique=True, default=uuid4, editable=False)
    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="entries", db_index=False)
    kind = models.CharField(max_length=5, choices=Kind)
    route = models.CharField(max_length=ROUTE_LENGTH)
    summary = models.TextField()
    provider = models.TextField(blank=True)
    model = models.TextField(blank=True)
    chat_type = models.TextField(blank=True)
    payload = models.JSONField(null=True, blank=True)
    damaged_payload = models.TextField(
        blank=True, help_text="An imported payload that was not a sound JSON object, as it was."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "chat_details"
        ordering = ["id"]
        indexes = [models.Index(fields=["chat", "id"], name="chat_details_in_order")]
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"{self.kind}: {self.summary[:80]}"
