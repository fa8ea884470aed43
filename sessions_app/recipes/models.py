from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from planner.scene.plan import Action


class Recipe(models.Model):
    """Commands that were saved under a name, with their targets as a parameter."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.TextField()
    key = models.TextField(help_text="Its name, in lower case.")
    description = models.TextField(blank=True)
    commands = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "recipes"
        ordering = ["key"]
        constraints = [models.UniqueConstraint("owner", "key", name="one_recipe_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def actions(self) -> list[Action]:
        return list(map(Action.model_validate, self.commands))
