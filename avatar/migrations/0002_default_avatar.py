from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create_default(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    avatars = apps.get_model("avatar", "Avatar").objects.using(editor.connection.alias)
    avatars.get_or_create(id="default", defaults={"name": "Assistant"})


class Migration(migrations.Migration):
    dependencies = [("avatar", "0001_initial")]
    operations = [migrations.RunPython(create_default, migrations.RunPython.noop)]
