import uuid
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sessions_app", "0005_clients"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AgentRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("agent_id", models.CharField(max_length=200, unique=True)),
                ("chosen", models.PositiveIntegerField(default=0)),
                ("passed_over", models.PositiveIntegerField(default=0)),
            ],
            options={
                "db_table": "agent_records",
                "ordering": ["agent_id"],
            },
        ),
        migrations.CreateModel(
            name="ConflictPolicy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pattern",
                    models.CharField(
                        help_text="Such as boss_*. * is any text and ? any one character; capitals do not matter. Of several matches, the one that spells out the most characters applies.",
                        max_length=200,
                        unique=True,
                        verbose_name="element pattern",
                    ),
                ),
                (
                    "strategy",
                    models.CharField(
                        choices=[
                            ("priority", "priority"),
                            ("vote", "vote"),
                            ("merge", "merge"),
                            ("negotiate", "negotiate"),
                            ("human", "human"),
                        ],
                        default="priority",
                        help_text="For requests that name none.",
                        max_length=9,
                    ),
                ),
                (
                    "threshold",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0.1"),
                        help_text="Confidences less than this far apart are a close call. At 0 only a tie is.",
                        max_digits=5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "conflict policies",
                "db_table": "conflict_policies",
                "ordering": ["pattern"],
            },
        ),
        migrations.CreateModel(
            name="Agent",
            fields=[
                ("id", models.CharField(max_length=200, primary_key=True, serialize=False)),
                (
                    "capabilities",
                    models.JSONField(blank=True, default=list, help_text="A list of names."),
                ),
                (
                    "endpoint",
                    models.CharField(help_text="Callboard POSTs its tasks here.", max_length=2000),
                ),
                (
                    "registered_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "db_table": "agents",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AgentEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event_id", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("event_type", models.CharField(db_index=True, max_length=200)),
                ("data", models.JSONField(default=dict)),
                ("task_id", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agent_events",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "event",
                "db_table": "agent_events",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("goal", models.JSONField()),
                (
                    "stages",
                    models.JSONField(default=list, help_text="Capabilities to use in this order."),
                ),
                (
                    "inline_tools",
                    models.JSONField(default=list, help_text="Kept until the search ends."),
                ),
                ("budget", models.FloatField(help_text="Seconds for each search.")),
                ("dry_run", models.BooleanField(default=False)),
                ("editor_id", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("planning", "Planning"),
                            ("running", "Running"),
                            ("awaiting_approval", "Waiting"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="planning",
                        max_length=17,
                    ),
                ),
                ("state", models.JSONField(default=dict)),
                ("facts", models.JSONField(default=list)),
                (
                    "plans",
                    models.PositiveIntegerField(
                        default=0, help_text="How many searches have ended."
                    ),
                ),
                (
                    "outcome",
                    models.CharField(blank=True, help_text="Of the latest search.", max_length=13),
                ),
                (
                    "missing",
                    models.JSONField(default=list, help_text="Facts that nothing provides."),
                ),
                ("message", models.TextField(blank=True)),
                (
                    "lease",
                    models.UUIDField(
                        blank=True, help_text="Names the worker that has it.", null=True
                    ),
                ),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "db_table": "runs",
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="RunStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="The idempotency key of every attempt."
                    ),
                ),
                ("plan", models.PositiveIntegerField()),
                ("definition", models.JSONField(help_text="The tool, as it was planned with.")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("running", "Running"),
                            ("awaiting_approval", "Waiting"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="planned",
                        max_length=17,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("errors", models.JSONField(default=list)),
                ("outputs", models.JSONField(default=dict)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="orchestration.run",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run_steps",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "verbose_name": "step",
                "db_table": "run_steps",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="StoredArtefact",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("media_type", models.CharField(max_length=100)),
                ("data", models.BinaryField()),
                (
                    "step",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="artefacts",
                        to="orchestration.runstep",
                    ),
                ),
            ],
            options={
                "verbose_name": "artefact",
                "db_table": "artefacts",
                "ordering": ["step_id", "name"],
            },
        ),
        migrations.CreateModel(
            name="StoredGoal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "facts",
                    models.JSONField(
                        help_text='What must hold at the end, such as ["lit", "baked"].'
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "goal",
                "db_table": "goals",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="StoredTool",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tool_id", models.CharField(max_length=200, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("capabilities", models.JSONField(blank=True, default=list)),
                (
                    "parameters",
                    models.JSONField(
                        blank=True, default=dict, help_text="Its inputs, name to type."
                    ),
                ),
                ("requires", models.JSONField(blank=True, default=list)),
                (
                    "provides",
                    models.JSONField(
                        blank=True, help_text="null means its capabilities.", null=True
                    ),
                ),
                ("removes", models.JSONField(blank=True, default=list)),
                ("cost", models.FloatField(default=1)),
                (
                    "actions",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Edits that it proposes. With no actions and no agent, only dry runs use it.",
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        blank=True,
                        help_text="Runs it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tools",
                        to="orchestration.agent",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "tool",
                "db_table": "tools",
                "ordering": ["tool_id"],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task_id", models.CharField(max_length=200)),
                (
                    "digest",
                    models.CharField(help_text="Of the body, to tell a repeat.", max_length=64),
                ),
                ("agent_id", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("processing", "Processing"),
                            ("success", "Success"),
                            ("failed", "Failed"),
                        ],
                        default="processing",
                        max_length=10,
                    ),
                ),
                ("result", models.JSONField(blank=True, null=True)),
                (
                    "error",
                    models.JSONField(blank=True, help_text="Its code and message.", null=True),
                ),
                (
                    "held_until",
                    models.DateTimeField(
                        blank=True,
                        db_index=True,
                        help_text="Renewed while a request works on it. Once past, that request has died.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agent_tasks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "db_table": "agent_tasks",
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="run",
            name="task",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="run",
                to="orchestration.task",
            ),
        ),
        migrations.CreateModel(
            name="ConflictReview",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("task_id", models.CharField(blank=True, max_length=200)),
                ("target_element_id", models.CharField(max_length=200, verbose_name="element")),
                ("editor_id", models.CharField(blank=True, max_length=200)),
                (
                    "strategy",
                    models.CharField(
                        choices=[
                            ("priority", "priority"),
                            ("vote", "vote"),
                            ("merge", "merge"),
                            ("negotiate", "negotiate"),
                            ("human", "human"),
                        ],
                        max_length=9,
                    ),
                ),
                ("explanation", models.TextField()),
                (
                    "options",
                    models.JSONField(help_text="What a person may choose from, the leader first."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("decided", "Decided"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="open",
                        max_length=9,
                    ),
                ),
                (
                    "chosen_id",
                    models.CharField(blank=True, max_length=200, verbose_name="chosen proposal"),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                (
                    "decided_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "session",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "verbose_name": "review",
                "db_table": "conflict_reviews",
                "ordering": ["-created_at", "id"],
                "indexes": [
                    models.Index(fields=["status", "-created_at"], name="reviews_by_status")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                fields=["status", "updated_at"], name="agent_tasks_status_06da61_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                models.F("owner"), models.F("task_id"), name="one_task_an_id"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["status"], name="runs_by_status"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["-created_at"], name="runs_by_age"),
        ),
    ]
