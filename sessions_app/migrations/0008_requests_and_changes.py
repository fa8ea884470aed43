import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0007_log_entries"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="RunningTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("client", models.CharField(blank=True, max_length=200)),
                ("actors", models.PositiveIntegerField(default=0)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "db_table": "running_totals",
            },
        ),
        migrations.AddField(
            model_name="editor",
            name="assets_version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="editor",
            name="next_number",
            field=models.PositiveBigIntegerField(
                default=0,
                help_text="For the sandbox's next new actor, so that no name is used twice.",
            ),
        ),
        migrations.AddField(
            model_name="editor",
            name="selection_stamp",
            field=models.UUIDField(default=uuid.uuid4),
        ),
        migrations.AddField(
            model_name="editor",
            name="trail",
            field=models.TextField(
                blank=True, help_text="Its recent revisions. A copy at one of them can catch up."
            ),
        ),
        migrations.AddField(
            model_name="editor",
            name="version",
            field=models.PositiveBigIntegerField(default=0, help_text="Counts those changes."),
        ),
        migrations.AddField(
            model_name="editoractor",
            name="version",
            field=models.PositiveBigIntegerField(
                default=0, help_text="Its editor's, when written."
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="last_index",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="If it is about several actions in a row, the last.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="accepted",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="Its actors, as sessions approved with it leave them.",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="changes",
            field=models.JSONField(
                blank=True, default=dict, help_text="The actors that it changed, before and after."
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="kept_until",
            field=models.DateTimeField(
                blank=True, help_text="It does not expire before this, however idle.", null=True
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="level_revision",
            field=models.UUIDField(
                blank=True,
                help_text="The level that its actions were last checked against.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="over_limit",
            field=models.CharField(
                choices=[("cut", "cut"), ("ask", "ask"), ("deny", "deny"), ("waive", "waive")],
                default="cut",
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="read_by",
            field=models.JSONField(
                blank=True, default=list, help_text="Who has read this revision."
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="undone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="sessionaction",
            name="source",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="The last of the request's commands that it carries out.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="storedplan",
            name="request",
            field=models.JSONField(
                blank=True,
                help_text="The commands as they were asked for, and their notes.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="editoractor",
            index=models.Index(fields=["editor", "version"], name="actors_by_version"),
        ),
        migrations.AddField(
            model_name="runningtotal",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="runningtotal",
            constraint=models.UniqueConstraint(
                models.F("user"), models.F("client"), name="one_total_a_client"
            ),
        ),
    ]
