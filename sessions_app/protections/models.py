from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from sessions_app.levels.models import Editor


class Protection(models.Model):
    """Some actors of one map, by name or by description, that no plan may change."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    editor = models.ForeignKey(Editor, models.CASCADE, related_name="protections")
    map_name = models.TextField(blank=True)
    actors = models.JSONField(default=dict, help_text="Each unique name, with its GUID if any.")
    selector = models.JSONField(null=True, blank=True)
    reason = models.TextField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "protections"
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.reason
