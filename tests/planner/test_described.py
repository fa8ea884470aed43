from planner.wire.shapes import Wire


class Lamp(Wire):
    light_level: int = 0
    """In lumens."""
    colour: str = ""
    """Any colour."""


class RedLamp(Lamp):
    colour: str = "red"


def descriptions(model, **options):
    properties = model.model_json_schema(**options)["properties"]
    return {name: each.get("description") for name, each in properties.items()}


def test_a_fields_docstring_describes_it_under_either_name():
    assert descriptions(Lamp) == {"lightLevel": "In lumens.", "colour": "Any colour."}
    assert descriptions(Lamp, by_alias=False)["light_level"] == "In lumens."


def test_a_description_is_inherited_unless_the_field_is_declared_again():
    assert descriptions(RedLamp) == {"lightLevel": "In lumens.", "colour": None}
