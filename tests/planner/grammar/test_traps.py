"""Sentences that name an edit, and that a careless reader would take for a request to make it."""

import pytest

from planner.grammar import Edit, Question
from tests.planner.grammar.designer import Designer

TRAPS = {
    "a statement": [
        "it's up 50",
        "its scale 2",
        "it moves up 50",
        "it uses M_Gold",
        "yaw 90 currently",
        "you put it at 0,0,0",
        "the Cover tag",
    ],
    "a bare place": ["at 100, 200, 300", "Crate_01 (X=1,Y=2,Z=3)"],
    "what cannot be done": ["can't delete it", "it won't move up 50"],
    "more than a reason": [
        "move it up 50 because I want it rotated 90",
        "delete it because I don't want you to",
        "delete them since Crate_02 stays",
        "delete it so long as it is unused",
    ],
    "a remark that narrows the edit": [
        "delete them, the ugly ones",
        "delete them, but Crate_02 looks better",
        "Crate_01 is fine, delete them",
        "this one is ugly, delete it",
    ],
    "a remark that adds to the edit": [
        "duplicate it, near Table",
        "add a point light at 0,0,0, very bright",
        "move it up 50, Table is too low too",
        "copy it so it fits behind the table",
    ],
    "a second thought": [
        "delete it, wrong actor",
        "up 50, too much",
        "scale 2, too big",
        "delete it, but I need it",
        "delete it, wait I need that",
        "delete it, it's not ugly",
        "up 50, left 20, forget it, down 10",
        "yeah right, delete it",
    ],
    "a part of the actor": [
        "the material is ugly, remove it",
        "the flame is too big, delete it",
        "strip it",
    ],
    "a limit that the edit would break": [
        "raise these 50 but not the ends",
        "delete these but keep the original",
        "move it up 50 leaving a copy",
        "duplicate it without the tags",
        "add a point light at 0,0,0 with no shadows",
    ],
    "a filler that is the object": [
        "delete the plane",
        "move the boss up 50",
        "kill me",
        "show me Crate_01",
    ],
    "an idiom": ["ok copy that", "scrap that", "continue", "extend it 50 on x"],
    "a doubtful number": [
        "scale by 1,250",
        "rotate 22,500 degrees",
        "move it up 1.500",
        "set size to 200",
        "adjust z -20",
        "move it by up to 50 on x",
        "duplicate it 3 up",
        "3 copies over 600 on x",
    ],
    "a place that is not the goal": [
        "move it 50 from the left",
        "copy it so z is 100",
        "put the copy 50 up",
        "rotate Table 90 around it",
        "take it out of the Props folder",
        "duplicate it and move the original up 50",
    ],
    "an unknown place": [
        "spawn a cube here",
        "it's dark here, add a point light",
        "add a point light above Crate_01",
    ],
    "an edit that is called off": [
        "don't bother tagging these Loot",
        "never mind tagging them Loot",
        "cancel delete",
        "never mind yaw 90",
        "don't bother with M_Gold",
        "tagging these Loot",
    ],
    "a statement that introduces an order": [
        "I typed this, move it up 50",
        "the tutorial goes like this. Move it up 50",
        "he shouted, move it up 50",
        "this is not a request, move it up 50",
        "I moved it up 50, move it back 50",
        "I added a tag, remove it",
        "the texture is stretched, scale it by 2",
    ],
    "an opinion or a plan": [
        "I think it would look better 50 higher",
        "I think we should delete it",
        "Sam says move it up 50, don't do it",
        "we'll delete it",
    ],
    "more than is known": [
        "delete all the crates in the level",
        "delete it and the asset",
        "move it 50 to my left",
    ],
    "a move with a word for a layout in it": [
        "move the stack up 100",
        "move them evenly 100 on x",
        "nudge them in steps of 10 on x",
    ],
    "a name of two words": ["put it in a folder called Old Stuff", "tag it with boss arena"],
    "two readings": [
        "rotate 30 left then 10 right",
        "ease 50 50",
        "raise Crate_01 10, rotate them 90",
        "tag it Loot instead of Cover",
        "move it up ten and left too",
    ],
    "a grid to form or to snap to": ["arrange them in a 50 grid"],
    "no name": ["tag them something", "add the usual tag"],
    "quoted or struck out": ["> delete it", "~~delete it~~"],
    "a question of ability": [
        "can you delete actors?",
        "can you duplicate?",
        "is it possible to delete it?",
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(k, text) for k in TRAPS for text in TRAPS[k]])
def test_a_trap_changes_nothing(kind, text):
    assert not isinstance(Designer("Crate_01", "Crate_02", "Crate_03").says(text), Edit)


@pytest.mark.parametrize("text", ["thanks again", "wrong again", "and back again"])
def test_not_every_again_repeats_the_last_edit(text):
    designer = Designer("Bench")
    designer.says("up 50")
    assert not isinstance(designer.says(text), Edit)


def test_off_the_ground_is_a_distance_only_for_what_stands_on_it():
    assert isinstance(Designer("Bench").says("put it 1 m off the ground"), Edit)
    assert isinstance(Designer("Statue").says("put it 1 m off the ground"), Question)


@pytest.mark.parametrize("text", ["whack it up to 0.1", "bump it up 2", "whack the fog up to 0.1"])
def test_a_small_bare_number_does_not_move_the_fog(text):
    designer = Designer("HeightFog")
    before = designer["HeightFog"].location
    designer.says(text)
    assert designer["HeightFog"].location == before


def test_killing_the_lights_does_not_delete_them():
    assert not isinstance(Designer("Sun").says("kill the lights"), Edit)


def test_a_negative_half_is_snapped_up_but_not_rounded_unasked():
    designer = Designer("Pillar_C")
    assert isinstance(designer.says("round its position to the nearest metre"), Question)
    designer.says("snap it to the nearest metre")
    assert designer["Pillar_C"].location.y == -100


@pytest.mark.parametrize("text", ["undo both", "undo everything", "undo the move"])
def test_only_the_last_edit_can_be_undone(text):
    designer = Designer("Bench")
    designer.says("up 50")
    designer.says("rotate 90")
    assert isinstance(designer.says(text), Question)
    assert isinstance(designer.says("undo the rotation"), Edit)


def test_after_a_copy_that_may_be_the_copy_and_is_not_deleted():
    designer = Designer("Bench")
    designer.says("copy it 100 right")
    assert isinstance(designer.says("delete that"), Question)


def test_a_setting_is_corrected_without_knowing_its_first_value():
    designer = Designer()
    designer.says("set Sun intensity to 14")
    designer.says("make it 12")
    assert designer["Sun"].intensity == 12
