from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CHARACTERS: dict[str, dict[str, Any]] = {
    "default": {"name": "Assistant", "focus": "keeping the level safe"},
    "mira": {
        "name": "Mira",
        "focus": "rebuilding the village",
        "identity": {
            "order_chaos": 0.2,
            "self_community": -0.6,
            "logic_emotion": 0.5,
            "power_harmony": 0.4,
            "tradition_innovation": 0.0,
        },
        "refuses": ["fight in this battle", "join the battle", "go to war"],
    },
}
# The assistant is a colleague: it grows firm, but never sends a designer away.
ASSISTANT_PHRASES = {
    "decline_2": [
        "The answer is no, and rewording the request won't change it.",
        "That limit is firm, however the request is put.",
    ],
    "decline_3": [
        "I will not do this. Stop asking for it as it stands.",
        "No. This is final for as long as that limit stands.",
        "Enough: I will refuse this every time. Ask for something else.",
    ],
    "courteous": [
        "I'm sorry, but this is final for as long as that limit stands.",
        "Thank you for your patience, but I will have to refuse this every time.",
    ],
}


def create_characters(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    alias = editor.connection.alias
    avatars = apps.get_model("avatar", "Avatar").objects.using(alias)
    characters = apps.get_model("social", "Character").objects.using(alias)
    phrases = apps.get_model("social", "Phrase").objects.using(alias)
    for name, fields in CHARACTERS.items():
        face, _ = avatars.get_or_create(id=name, defaults={"name": fields["name"]})
        characters.get_or_create(id=name, defaults={**fields, "avatar": face})
    for situation, lines in ASSISTANT_PHRASES.items():
        for text in lines:
            phrases.get_or_create(character_id="default", situation=situation, text=text)


class Migration(migrations.Migration):
    dependencies = [("avatar", "0002_default_avatar"), ("social", "0001_initial")]
    operations = [migrations.RunPython(create_characters, migrations.RunPython.noop)]
