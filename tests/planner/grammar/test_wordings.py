"""Other ways to ask for the same job, and near misses that must change nothing."""

import pytest

from tests.planner.grammar.designer import in_the_yard


def effect_of(request):
    designer = in_the_yard()
    designer.says(request)
    return designer.effect


@pytest.mark.parametrize(
    ("request_", "changed"),
    [
        ("delete all the rocks except the biggest", "Rock_Small"),
        ("delete the barrels except the two highest", "Barrel_01 Barrel_04 Barrel_05"),
        (
            "delete every crate but the closest to the bench",
            "Crate_01 Crate_02 Crate_04 Crate_05 Crate_06",
        ),
        ("delete the farthest crate from the bench", "Crate_05"),
        ("delete the crates in a 7 m radius of the bench", "Crate_01 Crate_02 Crate_03"),
        ("delete what's on the table", "Mug"),
        ("delete the table's children", "Mug"),
        ("nothing should be floating", "Barrel_02 Barrel_03 Crate_05"),
        ("delete all loose crates", ""),
        ("delete the crates but the tagged Cover", ""),
        ("build a wall 9 m long from 200, 800 to 800, 800", ""),
        ("build a wall from 200, 800", ""),
        ("hang 3 lanterns 1 m above the table", ""),
    ],
)
def test_just_these_actors_change(request_, changed):
    assert sorted(effect_of(request_)) == changed.split()


@pytest.mark.parametrize(
    ("request_", "plain"),
    [
        ("on top of Crate_04, put the lantern", "put the lantern on Crate_04"),
        ("every pillar gets a lantern on top", "put a lantern on each pillar"),
        ("pile Crate_01 and Crate_02 on top of each other", "stack Crate_01 and Crate_02"),
        ("erect a wall 6 m long going north from 200, 800", "wall from 200, 800 to 800, 800"),
        ("build a wall 6 m long from 200, 800 to 800, 800", "wall from 200, 800 to 800, 800"),
        ("let the player walk through the trees", "turn off collision on the trees"),
        ("make the table the lantern's parent", "attach the lantern to the table"),
        ("rename the crates to Box_## from west to east", "number the crates Box_01 west to east"),
    ],
)
def test_it_does_what_the_plain_wording_does(request_, plain):
    assert effect_of(request_) == effect_of(plain) != {}


def test_a_new_actor_hangs_clear_of_the_top():
    designer = in_the_yard()
    designer.says("hang a point light 2 m above the table")
    assert designer.level.resolve(designer.history[0].created)[0].location.z == 280


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("anything floating?", "3 actors: Barrel_02, Barrel_03, Crate_05."),
        ("is Barrel_03 on the ground?", "Barrel_03: 45 cm above Floor."),
        ("does Crate_06 intersect anything", "Yes. 1 actor: Crate_06."),
        ("is the mug attached to anything", "Mug: attached to Table."),
    ],
)
def test_a_question_is_answered(question, answer):
    assert in_the_yard().says(question).reply == answer
