from django.db import models
from django.utils import timezone


class LogEntry(models.Model):
    """A line of the logs in studio mode, where processes share no disk."""

    kind = models.CharField(max_length=16)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Text, not a JSON column: PostgreSQL's refuses the NUL that a refused request may hold.
    line = models.TextField()

    class Meta:
        db_table = "log_entries"
        indexes = [models.Index(fields=["kind", "id"], name="log_entries_by_kind")]
        verbose_name_plural = "log entries"

    def __str__(self) -> str:
        return f"{self.kind} log entry {self.pk}"
