from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from sessions_app.legacy import import_rows


def import_original(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    import_rows(apps, schema_editor.connection)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("planner", "0001_initial"),
        ("sessions_app", "0001_initial"),
    ]

    operations = [migrations.RunPython(import_original, migrations.RunPython.noop)]
