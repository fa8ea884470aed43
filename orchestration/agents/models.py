from urllib.parse import quote
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

MAX_ID_LENGTH = 200


class Agent(models.Model):
    """A program that proposes designs or offers tools, and where to call it."""

    id = models.CharField(primary_key=True, max_length=MAX_ID_LENGTH)
    capabilities = models.JSONField(default=list, blank=True, help_text="A list of names.")
    endpoint = models.CharField(max_length=2000, help_text="Callboard POSTs its tasks here.")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="agents")
    registered_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        db_table = "agents"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.id


class Task(models.Model):
    """One request to `/execute_agent` and its outcome, which a repeat is given again."""

    class Status(models.TextChoices):
        PROCESSING = "processing"
        SUCCESS = "success"
        FAILED = "failed"

    task_id = models.CharField(max_length=MAX_ID_LENGTH)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="agent_tasks", db_index=False
    )
    digest = models.CharField(max_length=64, help_text="Of the body, to tell a repeat.")
    agent_id = models.CharField(max_length=MAX_ID_LENGTH)
    status = models.CharField(max_length=10, choices=Status, default=Status.PROCESSING)
    result = models.JSONField(null=True, blank=True)
    error = models.JSONField(null=True, blank=True, help_text="Its code and message.")
    held_until = models.DateTimeField(
        null=True,
        blank=True,
        db_index=True,
        help_text="Renewed while a request works on it. Once past, that request has died.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "agent_tasks"
        ordering = ["-id"]
        constraints = [models.UniqueConstraint("owner", "task_id", name="one_task_an_id")]
        indexes = [models.Index(fields=["status", "updated_at"])]

    def __str__(self) -> str:
        return self.task_id

    @property
    def is_abandoned(self) -> bool:
        return self.held_until is not None and self.held_until < timezone.now()

    @property
    def status_path(self) -> str:
        return f"/task_status/{quote(self.task_id, safe=':')}"


class AgentEvent(models.Model):
    """Something that an agent, or Callboard, wants known."""

    event_id = models.UUIDField(default=uuid4, unique=True)
    event_type = models.CharField(max_length=MAX_ID_LENGTH, db_index=True)
    data = models.JSONField(default=dict)
    task_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="agent_events")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "agent_events"
        verbose_name = "event"
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.event_type
