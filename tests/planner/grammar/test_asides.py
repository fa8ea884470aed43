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
    "apply M_Marble": ["change the material from oak to marble"],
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
