from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from orchestration.agents.models import Agent, Task
from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.wire import NAME_LENGTH, ToolShape, plain_number
from sessions_app.gate.models import Session


class StoredTool(models.Model):
    tool_id = models.CharField(max_length=NAME_LENGTH, unique=True)
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    capabilities = models.JSONField(default=list, blank=True)
    parameters = models.JSONField(default=dict, blank=True, help_text="Its inputs, name to type.")
    outputs = models.JSONField(default=dict, blank=True, help_text="Its promises, name to type.")
    requires = models.JSONField(default=list, blank=True)
    provides = models.JSONField(null=True, blank=True, help_text="null means its capabilities.")
    removes = models.JSONField(default=list, blank=True)
    cost = models.FloatField(default=1)
    agent = models.ForeignKey(
        Agent, models.CASCADE, null=True, blank=True, related_name="tools", help_text="Runs it."
    )
    actions = models.JSONField(
        default=list,
        blank=True,
        help_text="Edits that it proposes. With no actions and no agent, only dry runs use it.",
    )
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        db_table = "tools"
        verbose_name = "tool"
        ordering = ["tool_id"]

    def __str__(self) -> str:
        return self.tool_id

    @property
    def can_run(self) -> bool:
        return bool(self.agent_id or self.actions)

    def tool(self) -> Tool:
        fields = {field: getattr(self, field) for field in ToolShape.model_fields}
        fields["cost"] = plain_number(self.cost)
        return Tool(**fields)


class StoredGoal(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    facts = models.JSONField(help_text='What must hold at the end, such as ["lit", "baked"].')
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        db_table = "goals"
        verbose_name = "goal"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Run(models.Model):
    """One request for a goal, and the state that its finished steps have left."""

    class Status(models.TextChoices):
        PLANNING = "planning"
        RUNNING = "running"
        WAITING = "awaiting_approval"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (Status.PLANNING, Status.RUNNING, Status.WAITING)

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="runs")
    task = models.OneToOneField(Task, models.SET_NULL, null=True, blank=True, related_name="run")
    title = models.CharField(max_length=NAME_LENGTH)
    goal = models.JSONField()
    stages = models.JSONField(default=list, help_text="Capabilities to use in this order.")
    inline_tools = models.JSONField(default=list, help_text="Kept until the search ends.")
    budget = models.FloatField(help_text="Seconds for each search.")
    dry_run = models.BooleanField(default=False)
    editor_id = models.CharField(max_length=NAME_LENGTH)
    status = models.CharField(max_length=17, choices=Status, default=Status.PLANNING)
    state = models.JSONField(default=dict)
    facts = models.JSONField(default=list)
    plans = models.PositiveIntegerField(default=0, help_text="How many searches have ended.")
    resumed_after = models.PositiveIntegerField(
        default=0, help_text="Tools that failed in plans up to this one may be tried again."
    )
    outcome = models.CharField(max_length=13, blank=True, help_text="Of the latest search.")
    missing = models.JSONField(default=list, help_text="Facts that nothing provides.")
    message = models.TextField(blank=True)
    lease = models.UUIDField(null=True, blank=True, help_text="Names the worker that has it.")
    leased_until = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "runs"
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["status"], name="runs_by_status"),
            models.Index(fields=["-created_at"], name="runs_by_age"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.id])

    @property
    def ended(self) -> bool:
        return self.status not in self.OPEN

    @property
    def can_resume(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.CANCELLED) and not self.dry_run


class RunStep(models.Model):
    """One use of a tool. A plan's steps are all stored when it is found."""

    class Status(models.TextChoices):
        PLANNED = "planned"
        RUNNING = "running"
        WAITING = "awaiting_approval"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        DROPPED = "dropped"
        CANCELLED = "cancelled"

    OPEN = (Status.PLANNED, Status.RUNNING, Status.WAITING)

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    key = models.UUIDField(default=uuid4, help_text="The idempotency key of every attempt.")
    plan = models.PositiveIntegerField()
    definition = models.JSONField(help_text="The tool, as it was planned with.")
    status = models.CharField(max_length=17, choices=Status, default=Status.PLANNED)
    attempts = models.PositiveIntegerField(default=0)
    errors = models.JSONField(default=list)
    outputs = models.JSONField(default=dict)
    session = models.ForeignKey(
        Session, models.PROTECT, null=True, blank=True, related_name="run_steps"
    )

    class Meta:
        db_table = "run_steps"
        verbose_name = "step"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.tool.tool_id

    @property
    def tool(self) -> Tool:
        return Tool(**self.definition)


class StoredArtefact(models.Model):
    """A file that a step made. It is in the database, since workers share no disk."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    step = models.ForeignKey(RunStep, models.CASCADE, related_name="artefacts")
    name = models.CharField(max_length=NAME_LENGTH)
    media_type = models.CharField(max_length=100)
    data = models.BinaryField()

    class Meta:
        db_table = "artefacts"
        verbose_name = "artefact"
        ordering = ["step_id", "name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("artefact", args=[self.id])
