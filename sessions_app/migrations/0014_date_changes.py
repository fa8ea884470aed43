from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F


def date_changes(apps: Apps, _: object) -> None:
    """Sessions that ran before there were checkpoints come before all of them."""
    sessions = apps.get_model("sessions_app", "Session").objects
    ran = sessions.filter(editor__isnull=False, plan__outcome__in=("applied", "partly applied"))
    ran.update(changed_from=0, changed_at=F("updated_at"))


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0013_history")]

    operations = [migrations.RunPython(date_changes, migrations.RunPython.noop)]
