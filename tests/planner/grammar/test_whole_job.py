"""A request is done in full and to what was meant, or not at all."""

import pytest

from planner.grammar import Edit
from tests.planner.grammar.designer import Designer, after

RESET_ALL = "move to 0, 0, 0 // reset rotation // reset scale"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("reset rot, z=0", "reset rotation // set z to 0"),
        ("set rotation to 0 and z to 0", "reset rotation // set z to 0"),
        ("reset location and rotation", "move to 0, 0, 0 // reset rotation"),
        ("set location and rotation to 0, 0, 0", "move to 0, 0, 0 // reset rotation"),
        ("reset the rotation and the scale", "reset rotation // reset scale"),
        ("reset its location, rotation and scale", RESET_ALL),
        ("reset transform", RESET_ALL),
        ("reset rotation, keep position and scale", "reset rotation"),
        ("move it up 50 and again", "up 100"),
    ],
)
def test_every_listed_property_is_changed(text, plain):
    assert list(after(text, "Rock_Large")) == list(after(plain, "Rock_Large"))


@pytest.mark.parametrize(
    ("conversation", "selection"),
    [
        ("reset scale and height", "Rock_Large"),
        ("reset rotation and z", "Rock_Large"),
        ("set rotation and location to 0", "Rock_Large"),
        ("scale 2, z=3", "Bench"),
        ("rotate it 90 and around", "Bench"),
        ("make it bigger and higher by 20%", "Bench"),
        ("halve its elevation", "Statue"),
        ("add a point light and a spot light at 0, 0, 100", ""),
        ("show only the Frame", "BP_Door"),
        ("make only the Frame visible", "BP_Door"),
        ("hide the Frame and raise it 10", "BP_Door"),
        ("hide the Frame // delete it", "BP_Door"),
        ("remove Bench from my selection", "Bench Table"),
        ("delete the crates in Props", "Crate_01 Bench"),
        ("delete the props", "Crate_01 Torch_01"),
        ("delete Crate_01/Crate_02", "Bench"),
        ("raise Bench 50 // rotate it 90", "Bench Table"),
        ("raise the crates 50 // delete them", "Bench Crate_01 Crate_02"),
        ("tag it Loot // remove it", "Bench"),
        ("apply M_Gold // no, get rid of it", "Bench"),
        ("set scale to 2 // bump it up to 3", "Bench"),
        ("set yaw to 45 // raise it to 90", "Bench"),
        ("replace M_Canvas with M_Gold", "Bench"),
        ("set the sky light intensity to 2", "Sun"),
    ],
)
def test_what_could_be_half_done_or_done_to_the_wrong_thing_is_not_done(conversation, selection):
    designer = Designer(*selection.split())
    *earlier, last = conversation.split(" // ")
    assert all(isinstance(designer.says(text), Edit) for text in earlier)
    assert not isinstance(designer.says(last), Edit)


def test_after_an_edit_to_a_component_it_is_that_component():
    (lamp,) = after("show the Lantern // hide it again", "BP_StreetLamp").find("BP_StreetLamp")
    assert (lamp.component("Pole").visible, lamp.component("Lantern").visible) == (True, False)


def test_a_named_old_material_is_replaced_in_the_slot_that_has_it():
    designer = Designer("Market Stall", whole=True)
    assert not isinstance(designer.says("change the material from concrete to gold"), Edit)
    designer.says("change the material from canvas to gold")
    materials = designer["Market Stall"].components[0].materials
    assert [path.rpartition(".")[2] for path in materials] == ["M_Wood_Oak", "M_Gold"]
