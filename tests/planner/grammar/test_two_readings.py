"""Requests that nearly read as an edit, each beside the wording that really is one."""

import pytest

from planner.grammar import Edit
from tests.level import sample_level
from tests.planner.grammar.designer import Designer, after

CRATES = "Crate_01 Crate_02 Crate_03"
# A kind: the selection, what changes nothing, and its near twin that edits.
TWINS = {
    "a limit covers its whole list": [
        ("Table", "I want that it stays at X=120, Y=-340, Z=15", "put it at X=120, Y=-340, Z=15"),
        ("Table", "don't set pitch=0, yaw=90", "don't set pitch=0, set yaw=90"),
        ("Table", "don't set x to 100; y to 200", "don't set x to 100. y to 200"),
        ("Table", "I don't want it 50 higher, 20 left", "don't delete it, 20 left"),
    ],
    "a kept value must be the present one": [
        ("Bench", "right 50 and keep it at z 100", "right 50 and keep it at z 0"),
        ("Crate_02", "up 5, keep the yaw at 90", "up 5, keep the yaw at 15"),
        ("Sun", "sun to 5, keep exposure at 1", "sun to 5, keep exposure at 0.5"),
    ],
    "a limit that asks for more": [
        ("Bench", "scale 2x, no shadows", "scale 2x, don't touch the shadows"),
        ("Bench", "up 20 and lock the rotation", "up 20 and keep the rotation"),
        ("Bench", "forward 300 without overlapping Table", "forward 300 without moving Table"),
    ],
    "a deletion keeps no part": [
        ("Bench", "delete it but keep the collision", "raise it 5 but keep the collision"),
        ("Bench", "delete it, leave the mesh", "raise it 5, leave the mesh"),
    ],
    "what is spared must be there": [
        (CRATES, "delete these but keep Crate_9", "delete these but keep Crate_02"),
        (
            CRATES,
            "raise everything in the level 5, not Crate_01",
            "raise everything 5, not Crate_01",
        ),
    ],
    "an actor picked by place or number": [
        (CRATES, "move the right one up 50", "move them right 1, up 50"),
        (CRATES, "move the lower one 50 left", "move them 50 lower"),
        (CRATES, "raise both 50", "raise all three 50"),
        ("Bench", "move me up 100", "move it up 100 for me"),
    ],
    "an edit that is put off or refused": [
        ("Bench", "no need delete", "no, I need it deleted"),
        ("Bench", "wait to raise it 20", "wait, raise it 20"),
        ("Bench", "last thing I need is to move it up 50", "one last thing, move it up 50"),
        ("Bench", "raise it 20 while it clips", "raise it 20, it clips"),
    ],
    "an aside that asks for a look": [
        ("Bench", "up 50 so it's gold", "up 50 so it's cosy"),
        ("Bench", "make it gold, very shiny", "make it gold, it's very dull"),
    ],
    "a count that is no measure": [
        ("Bench", "up 6 inches and left 2", "up 6 inches and left 2 inches"),
        ("Bench", "move it up 2 places", "move it up 2"),
        ("Bench", "multiply it 3 times", "multiply its scale by 3"),
    ],
    "a name that may belong to the next or the last clause": [
        (CRATES, "up 5 and turn 90, except Crate_01", "except Crate_01, raise them 5 and turn 90"),
        (CRATES, "raise 10 and rotate 90 Crate_01", "raise 10 and rotate Crate_01 90"),
        (CRATES, "up 5 except Crate_01, delete that", "up 5 except Crate_01, delete Crate_01"),
        (CRATES, "keep Crate_01, Crate_02 delete", "keep Crate_01, Crate_02 and delete the rest"),
    ],
    "a question with no mark": [
        ("Bench", "ok to delete this", "ok delete this"),
        ("Bench", "way to rotate it 90", "please to rotate it 90"),
    ],
    "a statement that is cut in two": [
        ("Bench", "Table 50 higher than this looks odd", "Table 50 higher, it looks odd"),
        ("Bench", "find tag Loot", "tag Loot"),
        ("Bench", "max scale 2", "scale 2"),
        ("Bench", "I want Tom to move it up 50", "I want it to move up 50"),
    ],
    "a value that may be new or a change": [
        ("Statue", "raise it, z = 150", "raise it, z +150"),
        ("Crate_02", "rotate it, yaw should be 45", "yaw should be 45"),
        ("Pillar_A", "make it taller, z scale 3", "make it taller, 3x"),
        ("HeightFog", "less fog, 0.005", "reduce the fog by 0.005"),
        ("Bench", "I want it on x 100", "I want it at x 100"),
        ("Statue", "hang it 3 m up", "move it 3 m up"),
    ],
    "copies that each have a place": [
        ("Bench", "a copy on each side, 100 on y", "a copy, 100 on y"),
        ("Bench", "one copy 100 up, one 100 right", "one copy 100 up, 100 right"),
    ],
    "another thing of that name": [
        ("Bench Table", "replace Bench with Table", "replace the mesh of Bench with SM_Table"),
        ("Bench", "new folder Old", "put it in a new folder Old"),
        ("Bench", "move folder Props to Old", "move it to folder Old"),
        ("Bench", "tag it like Table", "tag it Table"),
        ("Bench", "lose the selection", "delete the selection"),
        ("Bench", "set both materials to M_Gold", "set the material to M_Gold"),
        ("Crate_02", "snap its size to the 100 grid", "snap it to grid size 100"),
        (CRATES, "stack them 10 high", "stack them 10 cm apart"),
    ],
}
# A selection: other words, and the plain request that they come to.
SAME = {
    "Bench": {
        "give it a 90 to the left": "turn it 90 left",
        "so Bench goes up 50": "up 50",
        "it should end up at 0, 0, 500": "move to 0, 0, 500",
        "I would be grateful if you could raise it 15": "up 15",
        "as for Table, raise it 10": "raise Table 10",
        "select Table and raise it 10": "raise Table 10",
        "tag it Loot, Thanks": "tag it Loot",
        "make it look like marble": "apply M_Marble",
        "the material should be marble": "apply M_Marble",
        "3 more, every 2 m along x": "duplicate 3 times, 200 apart on X",
        "a copy, 300 further on x": "copy it 300 forward",
        "up 40 // nice, do that one more time": "up 80",
        "up 40 // too much, up 20 instead": "up 20",
        "up 40 // too much, down 10": "up 30",
        "up 40 // wrong one, I meant Table": "raise Table 40",
        "up 40 // same on x": "up 40 and forward 40",
        "up 40 // up 5 // undo what you just did": "up 40",
        "left 40 // sorry, I wanted the other direction": "right 40",
        "raise it // 25 cm I guess": "up 25",
    },
    "Tree_Oak": {"someone messed with the scale, just reset it": "set scale to 1"},
    "GlobalPPV": {"the exposure is too high, take it down by 1": "set exposure to -0.5"},
    "HeightFog": {"I want density of the fog be 0,05": "set fog density to 0.05"},
    "Bench Table": {
        "I want the bench and the table to trade places": "swap Bench and Table",
        "raise them 20, the bench can stay": "raise Table 20",
        "the bench is fine, raise the rest by 20": "raise Table 20",
        "raise the lot by 20 (not the bench tho)": "raise Table 20",
    },
    CRATES: {
        "raise this 3 crates by 10": "up 10",
        "raise the crate 10 // the Crate_02 one": "raise Crate_02 10",
        "delete them except Crate_02, I still need that one": "delete Crate_01 and Crate_03",
    },
}


@pytest.mark.parametrize(
    ("kind", "selection", "doubtful", "clear"), [(k, *row) for k in TWINS for row in TWINS[k]]
)
def test_only_the_clear_one_of_two_requests_edits(kind, selection, doubtful, clear):
    assert not isinstance(Designer(*selection.split()).says(doubtful), Edit)
    assert isinstance(Designer(*selection.split()).says(clear), Edit)


@pytest.mark.parametrize(
    ("selection", "text", "plain"), [(s, *row) for s in SAME for row in SAME[s].items()]
)
def test_loose_wording_does_what_the_plain_request_does(selection, text, plain):
    actors = selection.split()
    assert after(text, *actors) == after(plain, *actors) != sample_level()


@pytest.mark.parametrize(
    "text", ["not 50, 20 up", "not up, left 50", "two more", "too much, up 20", "too high, up 20"]
)
def test_an_unclear_word_on_the_last_edit_adds_nothing_to_it(text):
    assert after(f"up 50 // {text}", "Bench") == after("up 50", "Bench")
