from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from planner.scene.commands import COMMANDS

SANDBOX = "sandbox"
BULKY = ("assets", "selection")
"""The columns that grow with a project, and that most requests do not need."""


class Editor(models.Model):
    """Something that runs actions, and the level that it has open."""

    id = models.CharField(primary_key=True, max_length=100)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="editors",
        help_text="The sandbox has none: everyone shares it.",
    )
    project = models.TextField()
    commands = models.JSONField(default=list)
    answers = models.JSONField(default=list, blank=True, help_text="The questions that it takes.")
    actors_to_come = models.PositiveIntegerField(
        default=0, help_text="While its level arrives in parts. Nothing is planned until then."
    )
    map_name = models.TextField(blank=True)
    level_name = models.TextField(blank=True)
    assets = models.JSONField(default=dict)
    # Random rather than counted, so that a change that is rolled back leaves no number to reuse.
    revision = models.UUIDField(default=uuid4, help_text="New with each change to the level.")
    version = models.PositiveBigIntegerField(default=0, help_text="Counts those changes.")
    trail = models.TextField(
        blank=True, help_text="Its recent revisions. A copy at one of them can catch up."
    )
    assets_version = models.PositiveBigIntegerField(default=0)
    next_number = models.PositiveBigIntegerField(
        default=0, help_text="For the sandbox's next new actor, so that no name is used twice."
    )
    updated_at = models.DateTimeField(default=timezone.now)
    selection = models.JSONField(default=list, blank=True, help_text="Unique names.")
    selection_stamp = models.UUIDField(default=uuid4)
    protections_stamp = models.UUIDField(
        null=True, blank=True, help_text="New with each change to its protections."
    )
    last_seen_at = models.DateTimeField(null=True, blank=True)
    connected_until = models.DateTimeField(null=True, blank=True)
    poll = models.UUIDField(null=True, blank=True, help_text="Its newest request for work.")

    class Meta:
        db_table = "editors"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.id

    @property
    def is_sandbox(self) -> bool:
        return self.id == SANDBOX

    @property
    def runnable(self) -> list[str]:
        """The sandbox runs every command of this release, whichever release stored it."""
        return list(COMMANDS if self.is_sandbox else self.commands)

    @property
    def connected(self) -> bool:
        """Whether it is asking for work."""
        until = self.connected_until
        return self.is_sandbox or (until is not None and until > timezone.now())


class EditorActor(models.Model):
    """A row for each actor, so that an edit costs the same in a level of any size."""

    editor = models.ForeignKey(Editor, models.CASCADE, related_name="actors", db_index=False)
    key = models.TextField(help_text="The actor's unique name, in lower case.")
    data = models.JSONField(
        null=True, help_text="Empty once deleted. The row keeps its place for an undo."
    )
    version = models.PositiveBigIntegerField(default=0, help_text="Its editor's, when written.")

    class Meta:
        db_table = "editor_actors"
        verbose_name = "actor"
        ordering = ["id"]
        constraints = [models.UniqueConstraint("editor", "key", name="one_actor_a_name")]
        indexes = [models.Index(fields=["editor", "version"], name="actors_by_version")]

    def __str__(self) -> str:
        return self.key


class Question(models.Model):
    """Something that a request is waiting to hear from an editor."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    editor = models.ForeignKey(Editor, models.CASCADE, related_name="questions")
    kind = models.CharField(max_length=40)
    params = models.JSONField()
    expires_at = models.DateTimeField()
    claim = models.TextField(blank=True, help_text="The id of the claim that carried it.")
    answer = models.JSONField(null=True)

    class Meta:
        db_table = "editor_questions"
        ordering = ["expires_at"]

    def __str__(self) -> str:
        return self.kind


class Checkpoint(models.Model):
    """A moment in an editor's history. It holds no actors: what changed since says the rest."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    editor = models.ForeignKey(Editor, models.CASCADE, related_name="checkpoints", db_index=False)
    name = models.TextField()
    version = models.PositiveBigIntegerField(help_text="Its editor's, at that moment.")
    map_name = models.TextField(blank=True)
    automatic = models.BooleanField(default=False)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "checkpoints"
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["editor", "-created_at"], name="checkpoints_in_order")]

    def __str__(self) -> str:
        return self.name


class Replacement(models.Model):
    """What an import or a reset did to the sandbox, so that it can be rolled back."""

    editor = models.ForeignKey(Editor, models.CASCADE, related_name="replacements", db_index=False)
    title = models.TextField()
    version = models.PositiveBigIntegerField(help_text="Its editor's, just before.")
    changes = models.JSONField(help_text="The actors that it changed, before and after.")
    header = models.JSONField(help_text="The map's names and assets, as they were.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "replacements"
        indexes = [models.Index(fields=["editor", "version"], name="replacements_in_order")]

    def __str__(self) -> str:
        return self.title
