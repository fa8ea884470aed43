"""One row for each kind of wording: it does what a plain request does, or nothing at all."""

import pytest

from tests.level import sample_level
from tests.planner.grammar.designer import after

CRATES = ("Crate_01", "Crate_02", "Crate_03")
ON_THE_BENCH = {
    "move +150 on z": [
        "UP 1,5 M PLS",
        "kindly shift the same by 1.5 mtrs in upward direction",
        "the bench is to be raised by 150",
        "Hallo, the bench needs 2 go up 150",
        "raise it fifty, er, one fifty",
        "spawn feels cramped. up 150",
        "raise it 150 so it doesnt look plopped on",
        "walk it up 150, it looks too tidy",
        "I placed this in a hurry, raise it 150",
        "we're blocking out the plaza. Lift the bench 150",
        "the legs vanish into the floor, so raise it 150",
        "the camera keeps hitting the bench, raise it 150",
        "I dropped it by accident, raise it 75 // again",
        "I think it would look better 150 higher, so do that",
        "Sam says to raise it 150, go ahead",
        "I think it needs to go up 150",
        "apply an offset of 0, 0, 150",
        "make a translation of 150 in Z",
        "move move it uuuup 150 plsss",
        "raise it 150, ok?",
        "rather than lowering it, raise it 150",
        "the rotation is fine, just raise it 150",
        "raise it 150, X and Y stay as they are",
        "up 100 // not enough, another 50",
        "up 200 // that's 50 too much, ease it back",
        "up 200, actually go with 150",
        "(X=500,Y=-400,Z=150) move it there",
        "um raise it one and a half meters",
        "hike it up one fifty",
        "mvoe it up 150",
        "dz 150",
        "give it another 150 cm on Z",
        "lift it 150 to clear the gap",
        "the shot's a bit low. Raise it 150",
        "that corner is murky, so ease it up 150",
        "have Bench go 150 up",
        "take z from 0 to 150",
        "up 150, it's clipping the sill",
        "up 150 its blocking the path",
        "it's sunk by 150cm, fix it",
        "please to lift this actor 150",
        "make it go up 1m50",
        "raise it by 20, I mean to 150",
        "raise it // 150",
        "can this come up by 150?",
        "to break up the wall, raise it 150",
        "up 75 // same 4 this one",
        "raise it 150 to stop it clipping",
        "players keep getting stuck on this, set z too 150",
        "raise it so that Z is 150",
        "up 50 // two more times",
        "up 100 // another 50",
        "up 200 // too far, back 50",
        "up 100 // actually make that 150",
        "up 75 // good, again",
        "up 150 // undo // redo",
        "position: 500 / -400 / 150",
        "move to (X=500.000000,Y=-400.000000,Z=150.000000)",
    ],
    "move +167.64 on z": ["raise 5'6\"", "up five foot six", "up 5 ft 6 in"],
    "move +50 on z and +30 on y": ["move it up 50 and right 20, no, right 30"],
    "move +40 on x then rotate yaw +10": [
        "1) x +40\n2) yaw +10",
        "x+40 / yaw+10",
        "x +40 + yaw 10",
    ],
    "set y to 200": ["set the why to 200"],
    "delete it": ["get this out of the level"],
    "set the intensity of Sun to 8": [
        "take a fifth off the Sun intensity",
        "Sun from 10 down to 8",
    ],
    "set the exposure of GlobalPPV to 0": ["zero the exposure of GlobalPPV"],
    "set scale to 0.7": ["trim 30% off its size", "put scale at 0,7"],
    "apply M_Gold": ["throw M_Gold on it"],
    "move down 20": ["reduce it down 20"],
    "roll 180": ["flip it upside down // roll"],
    "move -50 on x": [
        "take 50 from x",
        "x -= 50",
        "shift the same by 50 in backward direction",
        "move it 50 back on x",
    ],
    "duplicate it 3 times, 150 apart on y": [
        "clone it twice, no three times, 150 apart on y",
        "copy it every 150 on y until there are 4",
    ],
    "put M_Marble on Statue": ["put M_Gold on Statue, actually make that M_Marble"],
    "add a spot light at 0,0,300 with pitch -90": ["add a spotlight at 0,0,300 pointing down"],
    "tag it Loot": ["tag it // Loot", "add Loot to its tags", 'it needs a tag, "Loot"'],
    "delete Bench": ["I want this gone", "lose the bench, just delete it", "get it deleted"],
    "move these and Table up 10": ["move Bench and Table up 10"],
    "move +1500 on z": ["move it up 1,500"],
    "rotate yaw 180": ["spin it round", "do a 180 with the bench", "rotate one eighty"],
    "rotate yaw -90": [
        "give it a 90 degree turn to the left",
        "rotate 90 right // no, 90 left instead",
        "rotation (Pitch=0.000000,Yaw=-90.000000,Roll=0.000000)",
        "take 90 degrees off the yaw",
    ],
    "set scale to 1.2": ["make it twenty percent bigger than it is now", "multiply scale by 1.2"],
    "set scale to 1, 1, 2": [
        "twice as tall same width",
        "stretch it so it is twice as tall",
        "set scael 1 1 2",
        "scale 2x but keep the footprint",
    ],
    "delete Table": ["we dont need Table anymore, get rid of it", "Table has to go"],
    "move Table down 20": ["don't delete Table, just move it down 20"],
    "tag it Sittable": ["give Bench a Sittable tag so the AI finds it", "it gets the tag Sittable"],
    "apply M_Brick_Red": ["red brick on this", "use the red brick material"],
}
ON_THE_CRATES = {
    "rotate Crate_02 by 15": ["only Crate_02: yaw +15", "turn crate zero two right 15"],
    "delete Crate_01; raise Crate_02 50": ["delete Crate_01 and Crate_02 goes up 50"],
    "delete Crate_01": [
        "delete Crate_01, Crate_02 stays",
        "delete Crate_01 and Crate_02, actually keep Crate_02",
    ],
    "move these up 50": [
        "Crate_02 is ugly but raise them all 50",
        "crates 1 to 3 up by 50",
        "move them a distance of 50 on z",
    ],
    "stack these on Crate_01, 90 apart": [
        "pile the other two onto Crate_01, each crate is 90 high"
    ],
    "move Crate_01 to x 250 and move Crate_03 to x 450": [
        "space them 100 apart on x, keep Crate_02 where it is"
    ],
    "move Crate_02 to 500,100,0 and move Crate_03 to 800,100,0": [
        "put them in a row along X, 300 apart, starting at Crate_01"
    ],
    "tag Crate_02 and Crate_03 Loot": ["tag all except Crate_01 as Loot"],
    "align on Y with Crate_01": [
        "line these up on Y using Crate_01 as the reference",
        "Crate_01 is the anchor, align the rest on Y",
        "give the other two the same Y as Crate_01",
    ],
    "distribute along X": ["spread evenly on X between Crate_01 and Crate_03"],
    "ring of radius 400 around the origin": ["put them in a circle 4 m from the origin"],
    "2x2 grid, 150 apart, starting at 0,0,0": ["lay them out 2 by 2, 150 apart, origin at 0,0,0"],
    "snap them to 50": ["get them onto the 50 unit grid"],
    "arrange them in a grid, 200 apart": ["put them on a grid 200 apart"],
    "set x to 620": ["align to the largest X", "give them the same X as Crate_03"],
}
NO_CHANGE = [
    "align them by 250 forward",
    "move them the same 250 forward",
    "spread evenly on X between Crate_01 and Crate_02",
    "the lead said to move it up 50",
    "if it clips, move it up 50",
    "I moved it up 50",
    "moved it up 50",
    "should I delete these",
    "delete these. just kidding",
    "no delete",
    "don't move it up 50 and rotate it 90",
    "move it up 50, actually don't move it",
    "move it up 50 and bake the lighting",
    "move it up 50 so it glows red",
    "it looks good up 50",
    "it's 50 cm above the table",
    "move it up by more than 50",
    "move it from x 500",
    "move 50 up from the floor",
    "move up 1.000 cm",
    "move it left -50",
    "raise a few of them 50",
    "raise the ones at z 0, by 10",
    "raise Crate_01 and Crate_02 by 10 and 30 respectively",
    "move them up 50 but Crate_02 only 20",
    "move it 100 on x and 50 on y, sorry, 50 on z",
    "lower it // by 15, and Table too, thanks a million",
    "delete the fence and move Bench up 50",
    "copy its location",
    "lower the sun by 2",
    "set the sun to 45 degrees",
    "double the size and you cant see anything",
    "(X=2.000000,Y=2.000000,Z=2.000000)",
    "current: (Pitch=0,Yaw=45,Roll=0)",
    "twice as tall as the default",
    "that put it 30 up",
    "2 copies along +x with the last one 6m away",
    "make it half the size, sorry, wrong actor",
    "the ticket reads: move it up 50",
    "sparkle it, so move it up 50",
    "no moving it, so up 50 is out",
    "movie up 50",
]


def rows(table, selection):
    return [(text, plain, selection) for plain, texts in table.items() for text in texts]


@pytest.mark.parametrize(
    ("text", "plain", "selection"), rows(ON_THE_BENCH, ["Bench"]) + rows(ON_THE_CRATES, CRATES)
)
def test_other_words_do_the_same(text, plain, selection):
    assert after(text, *selection) == after(plain, *selection) != sample_level()


@pytest.mark.parametrize("text", NO_CHANGE)
def test_what_is_not_plainly_asked_for_is_not_done(text):
    assert after(text, *CRATES) == sample_level()
