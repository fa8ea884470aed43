import pytest

from planner.scene import wording
from planner.scene.plan import Step
from tests.level import plugin_scene, sample_level
from tests.planner.asking import UP, action

LEVEL = sample_level()
TURN = {"pitch": 0, "yaw": 90, "roll": 0}


@pytest.mark.parametrize(
    ("actions", "summary"),
    [
        (
            [action("modifyActor", "Bench", "Table", "Statue", deltaLocation=UP)],
            "Move 3 actors 50 cm up (world +Z).",
        ),
        ([action("modifyActor", deltaRotation=TURN)], "Turn the selection by yaw +90°."),
        ([action("deleteActor", "Bench", "Table")], "Delete 2 actors (Bench, Table)."),
        ([action("createActor", actorClass="PointLight", count=2)] * 2, "Create 4 actors."),
        (
            [action("deleteActor", "Bench"), action("deleteActor")],
            "Delete Bench and the selection, in 2 steps.",
        ),
    ],
)
def test_a_summary_says_what_the_actions_do(actions, summary):
    assert wording.summary([*map(Step, actions)], LEVEL) == summary


@pytest.mark.parametrize(
    ("deletions", "start"),
    [
        ([action("deleteActor", "Statue")], "Delete Statue."),
        ([action("deleteActor", "Statue"), action("deleteActor")], "Delete Statue and the sel"),
    ],
)
def test_a_deletion_is_never_left_out_of_a_summary_that_is_cut(deletions, start):
    busy = [action("addActorTag", "Bench", tag="A\n" * 40), action("duplicateActors", "Bench")] * 9
    summary = wording.summary([*map(Step, busy + deletions)], LEVEL)
    assert summary.startswith(start)
    assert len(summary) <= 500
    assert "\n" not in summary


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        (action("createActor", actorClass="StaticMeshActor"), "is empty"),
        (action("createActor", actorClass="PointLight", count=3), "stacked on one spot"),
        (action("duplicateActors", "Bench"), "stacked on the original"),
        (action("modifyActor", "Ghost", deltaLocation=UP), "moves the selection instead"),
    ],
)
def test_what_would_surprise_is_warned_about(edit, warning):
    [note] = wording.warnings([edit], plugin_scene("Bench").level)
    assert warning in note
