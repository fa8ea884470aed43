"""A tag can say which actors are meant, and an old material which slot."""

import pytest

from planner.grammar import Edit, Question
from planner.scene.commands import COMMANDS
from tests.level import sample_level
from tests.planner.grammar.designer import Designer, after

KNOWN = {"whole": True, "commands": COMMANDS}
CRATES = "Crate_01 through Crate_04"
GOLD_FOR_CANVAS = [
    "use M_Gold instead of M_Canvas",
    "instead of M_Canvas use M_Gold",
    "make it gold rather than canvas",
    "use the gold material instead of the canvas material",
    "replace M_Canvas with M_Gold",
    "change the material from canvas to gold",
]


def materials(level):
    (stall,) = level.find("Market Stall")
    return [path.rpartition(".")[2] for path in stall.components[0].materials]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("move everything tagged cover up 20", f"raise {CRATES} by 20"),
        ("everything that has a Cover tag up 20", f"raise {CRATES} by 20"),
        ("delete all actors with the tag Cover", f"delete {CRATES}"),
        ("tag the crates tagged Cover as Loot", f"tag {CRATES} as Loot"),
        ("raise the actor that is tagged Landmark by 20", "raise Statue by 20"),
        ("raise the selected actors tagged Cover by 20", "raise Crate_01 by 20"),
        ("raise these 20 except the ones tagged Cover", "raise Bench by 20"),
        ("tag all the crates with the tag Loot", f"tag {CRATES} as Loot"),
    ],
)
def test_a_tag_chooses_actors_in_a_known_level(text, plain):
    got, wanted = (list(after(said, "Bench", "Crate_01", **KNOWN)) for said in (text, plain))
    assert got == wanted != list(sample_level())


@pytest.mark.parametrize(
    "text",
    [
        "move everything tagged Loot up 20",
        "move everything not tagged Cover up 20",
        "delete the crate tagged Cover",
        "delete everything tagged Cover or Physics",
        "everything is tagged Cover",
        "spawn a cube with the tag Cover at 0, 0, 0",
    ],
)
def test_a_tag_that_singles_out_nothing_changes_nothing(text):
    assert not isinstance(Designer("Bench", **KNOWN).says(text), Edit)


def test_with_only_the_selection_to_go_on_it_says_that_the_level_is_unknown():
    reading = Designer("Crate_01").says("move everything tagged Cover up 20")
    assert isinstance(reading, Question)
    assert "level's contents are unknown" in reading.reply


@pytest.mark.parametrize("text", [*GOLD_FOR_CANVAS, "apply M_Gold, not M_Canvas"])
def test_an_old_material_is_replaced_in_the_slot_that_has_it(text):
    assert materials(after(text, "Market Stall", whole=True)) == ["M_Wood_Oak", "M_Gold"]


@pytest.mark.parametrize("text", [*GOLD_FOR_CANVAS, "apply M_Gold but keep M_Wood_Oak"])
def test_where_the_slots_cannot_be_seen_it_asks_which(text):
    designer = Designer("Market Stall")
    assert "Which slot" in designer.says(text).reply
    designer.says("slot 1")
    assert materials(designer.level) == ["M_Wood_Oak", "M_Gold"]


@pytest.mark.parametrize("whole", [False, True])
def test_an_old_mesh_is_not_replaced_on_an_actor_that_lacks_it(whole):
    text = "use SM_Rock instead of SM_Crate"
    assert isinstance(Designer("Crate_01", whole=whole).says(text), Edit)
    assert isinstance(Designer("Crate_01", "Bench", whole=whole).says(text), Question)


def test_a_remark_about_the_old_material_says_which_slot():
    text = "it has M_Canvas, make it M_Gold"
    assert materials(after(text, "Market Stall", whole=True)) == ["M_Wood_Oak", "M_Gold"]
    assert not isinstance(Designer("Market Stall").says(text), Edit)
