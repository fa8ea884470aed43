from django.db import models
from django.utils import timezone

from planner.providers.names import ProviderName


class PreferredModel(models.Model):
    """A model in the plugin's picker. A provider's first is its default."""

    provider = models.CharField(
        max_length=16, choices=[(name.value, name.value) for name in ProviderName]
    )
    model = models.CharField(max_length=512)
    position = models.PositiveIntegerField(default=0)
    # Here and not in a table of its own, so that one query gives a request's provider and model.
    of_default_provider = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "preferred_models"
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["provider", "model"], name="preferred_model_once")
        ]

    def __str__(self) -> str:
        return f"{self.provider}: {self.model}"


class SavedKey(models.Model):
    """A provider's API key in studio mode, encrypted."""

    provider = models.CharField(max_length=16, primary_key=True)
    sealed = models.TextField(editable=False)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        db_table = "saved_keys"

    def __str__(self) -> str:
        return f"{self.provider} key"
