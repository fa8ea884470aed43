import json
from pathlib import Path

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

RELEASED_REFUSES = ["fight in this battle", "join the battle", "go to war"]


def add_villagers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A character or a face that someone has made, changed or deleted is left as it is."""
    alias = editor.connection.alias
    avatars = apps.get_model("avatar", "Avatar").objects.using(alias)
    characters = apps.get_model("social", "Character").objects.using(alias)
    village = json.loads(Path(__file__).with_name("village.json").read_text("utf-8"))

    mira = village.pop("mira")
    as_released = characters.filter(id="mira", name="Mira", refuses=RELEASED_REFUSES)
    if as_released.update(topics=mira["topics"], backstory=mira["backstory"]):
        avatars.filter(id="mira").update(chosen_look=mira["look"])
    # A game that already talks to her counts on her accepting what she does not refuse.
    as_released.filter(relationships=None).update(requests=mira["requests"])

    for name, fields in village.items():
        if not characters.filter(id=name).exists():
            defaults = {"name": fields["name"], "chosen_look": fields.pop("look")}
            face, _ = avatars.get_or_create(id=name, defaults=defaults)
            characters.create(id=name, avatar=face, **fields)


class Migration(migrations.Migration):
    dependencies = [("avatar", "0003_looks_and_speech"), ("social", "0004_requests_and_topics")]
    operations = [migrations.RunPython(add_villagers, migrations.RunPython.noop)]
