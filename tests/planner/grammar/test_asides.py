"""Chatty and clipped wording does what the plain request does. Its look-alikes do nothing."""

import pytest

from planner.grammar import Edit
from tests.level import sample_level
from tests.planner.grammar.designer import Designer, after

SAME_AS = {
    "up 50": [
        "for the ambush, raise it 50",
        "so that we can see it later, raise it 50",
        "to keep things readable, raise it 50",
        "while I work on this, can you raise Bench 50?",
        "it's sinking in, which looks silly. Raise it 50",
        "raise it 50 because I'm not sure about it",
        "raise it 50 so that it matches the mockup",
        "raise it 50, I'll rotate it myself later",
        "design wants a 2 m gap, so raise this 50",
        "the renders came out murky, could you raise it 50?",
        "it ended up 50 too low",
        "move it up // oh sorry, by 50",
        "for a moody feel, raise it 50",
        "as a test, raise it 50, nothing fancy",
        "to make a lookout, raise it 50",
        "to line up with the jetty, it should go up 50",
        "ignore my selection, raise Bench 50",
        "raise it 50 because the boat needs to pass there",
        "raise it 50, to emphasise it",
        "raise it 50. It was added in a rush",
        "raise it 50 after all",
        "we're short on headroom, so raise it 50",
        "the walkthrough is tomorrow, so raise it 50",
        "it floods at high tide, which means it should go up 50",
        "up 80 // that should have been 50",
        "we need the bench at 500, -400, 50",
        "raise Bench and Table 50, but not Table, since that one is already right",
        "raise it 50 ok?",
        "up 20 thn up 30",
    ],
    "move Table up 50": [
        "QA noticed that Table is buried, so raise Table 50",
        "move Crate_01, sorry, StaticMeshActor_19, up 50",
    ],
    "down 20": ["sink it 20 into the ground", "dn 20"],
    "set scale to 3": ["scale x3", "scale *3", "scl 3"],
    "up 30": ["up 10 // again x2"],
    "forward 10 // turn it 30": ["x+10 yaw+30"],
    "raise Pillar_A through Pillar_C by 5": ["Pillar_A-C up 5"],
    "apply M_Metal_Rusty": [
        "make it rusty",
        "it should be rusted",
        "I'd like this to use the rusty material",
    ],
    "apply M_Marble": ["switch it to marble", "don't use M_Gold, use M_Marble"],
    "forward 50": ["+50x", "Bench +50x"],
    "set yaw to 45": ["the yaw is 0, make it 45"],
    "turn it 10": ["turn it 10 degrees more than it does now"],
    "delete it": ["all of these can be deleted"],
    "up 50 // tag it Loot": ["after you raise it 50, tag it Loot"],
    "tag it Loot // put it in the Old folder": ["tag Loot + folder Old"],
    "add a point light 150 above it": ["add pt light 150 above"],
    "add a camera at 0, 0, 90": ["add a camera at 0, 0, 90, I'll position it myself later"],
    "tag it Loot": ["tag it w/ Loot"],
    'tag it "Chief"': ["give it the Chief tag"],
}
LOOK_ALIKES = [
    "for the backlog, move Bench up 50",
    "for instance, move this up 50",
    "for the gazebo, raise it 50",
    "for the ambush, delete it",
    "move it up 50 so we can delete it later",
    "move it up 50 so it matches the table",
    "rotate it 90, I'll rotate it myself",
    "raise it 50 because I'm not sure",
    "we need the bench, so delete it",
    "Tom wants it gold, can you raise it 50",
    "the client emails, can you move it up 50",
    "grass covers everything, so delete it",
    "I need a cube, so move it up 50",
    "it ended up 50 higher",
    "scale x 3",
    "scale x2 only",
    "make it red",
    "make it less rusty",
    "change the material from Statue to marble",
    "scale 2 ok?",
    "rotate 90 okay?",
    "after you raise it 50, it clips",
    "raise it 50 after all that",
    "to make the gazebo fit, raise it 50",
    "to make a copy, raise it 50",
    "raise it 50 because Table needs to go up",
    "raise it 50, to delete it",
    "raise it 50. It was put there on purpose",
    "ignore my selection, raise it 50",
    "it goes away next week, so delete it",
    "the demo is tomorrow, so raise it 50 then",
    "raise it 50, I'll move it myself",
    "+2x",
    "this gets marble, raise it 50",
    "ignore my selection, raise the bench 50",
    "spawn a cube instead of Bench",
    "apply M_Gold, not M_Gold",
    "the yaw is 15",
]


@pytest.mark.parametrize(
    ("text", "plain"), [(text, plain) for plain, texts in SAME_AS.items() for text in texts]
)
def test_it_does_what_the_plain_request_does(text, plain):
    assert list(after(text, "Bench")) == list(after(plain, "Bench")) != list(sample_level())


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_a_look_alike_changes_nothing(text):
    assert not isinstance(Designer("Bench").says(text), Edit)


def test_the_plan_says_what_was_set_aside():
    reading = Designer("Bench").says("For the ambush, raise it 50")
    assert reading.notes == ('I took "For the ambush" as a reason, not as a further edit.',)


def test_a_multiple_beside_the_fog_is_about_its_density():
    assert after("fog x2", "HeightFog").find("HeightFog")[0].density == pytest.approx(0.04)
