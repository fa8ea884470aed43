from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Count, Max


def name_deputies(apps: Apps, _: object) -> None:
    """Who began a chat was not recorded. An agent keeps those in which only it has planned."""
    chats = apps.get_model("sessions_app", "Chat").objects
    askers = chats.annotate(count=Count("plans__client", distinct=True), name=Max("plans__client"))
    for pk, name in askers.filter(count=1).exclude(name="").values_list("pk", "name"):
        chats.filter(pk=pk).update(deputy=name)


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0014_date_changes")]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="deputy",
            field=models.TextField(blank=True, db_default="", default="", editable=False),
        ),
        migrations.RunPython(name_deputies, migrations.RunPython.noop),
    ]
