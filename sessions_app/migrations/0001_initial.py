import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Chat",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(default="New chat", max_length=120)),
                (
                    "title_auto",
                    models.BooleanField(default=True, verbose_name="title is automatic"),
                ),
                ("archived", models.BooleanField(default=False)),
                ("provider", models.TextField(blank=True, editable=False)),
                ("model", models.TextField(blank=True, editable=False)),
                ("chat_type", models.TextField(blank=True, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "last_activity_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "db_table": "chats",
                "ordering": ["archived", "-last_activity_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "kind",
                    models.CharField(choices=[("asked", "Asked"), ("done", "Done")], max_length=5),
                ),
                ("route", models.CharField(max_length=120)),
                ("summary", models.TextField()),
                ("provider", models.TextField(blank=True)),
                ("model", models.TextField(blank=True)),
                ("chat_type", models.TextField(blank=True)),
                ("payload", models.JSONField(blank=True, null=True)),
                (
                    "damaged_payload",
                    models.TextField(
                        blank=True,
                        help_text="An imported payload that was not a sound JSON object, as it was.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="sessions_app.chat",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "db_table": "chat_details",
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="chat",
            index=models.Index(
                fields=["owner", "archived", "-last_activity_at"], name="chats_by_owner"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["chat", "id"], name="chat_details_in_order"),
        ),
    ]
