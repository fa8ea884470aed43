"""A designer's jobs on the yard, as commands. CI also holds their results against the scorer."""

import json
from pathlib import Path

import pytest

from planner.scene import problems
from planner.scene.commands import COMMANDS, LAYOUTS
from planner.scene.commands.layouts import BY_PIVOT
from planner.scene.level import CannotApply
from planner.scene.plan import Action
from planner.scene.preview import applied
from planner.scene.rehearsal import rehearse
from planner.scene.scene import Scene
from tests.level import sample_level
from tests.planner.scene.yard import YARD, done, layout, stored, undone

LINES = (Path(__file__).parents[2] / "data" / "job-commands.jsonl").read_text("utf-8").splitlines()
JOBS = {job["id"]: job for job in map(json.loads, LINES)}
OTHERS = {
    "stand": layout("stand", "Crate_05", at={"x": 0, "y": 700}),
    "turn": layout("turnGroup", "Bench", "Table", yaw=90, around="Table"),
    "scale": layout("scaleGroup", "Plinth", "Statue", factor=2, pivot={"x": 0, "y": -1200, "z": 0}),
    "look": layout("setLook", look="night"),
}
EDITS = {
    **{k: j["actions"] for k, j in JOBS.items() if "refused" not in j and "editor." not in str(j)},
    **{name: [action] for name, action in OTHERS.items()},
}


def at(level, label):
    return level.find(label)[0]


def test_every_command_that_needs_shapes_is_tried():
    tried = {action["command"] for actions in EDITS.values() for action in actions}
    assert LAYOUTS.keys() - {layout.name for layout in BY_PIVOT} <= tried


@pytest.mark.parametrize("job", EDITS)
def test_a_job_is_worked_out_the_same_from_what_is_stored_and_can_be_undone(job):
    scene = Scene(YARD, commands=frozenset(COMMANDS))
    first = rehearse(map(Action.model_validate, EDITS[job]), scene)
    actions = stored(step.action for step in first.steps)
    assert stored(step.action for step in rehearse(stored(first.requested), scene).steps) == actions
    after = applied(actions, YARD)
    assert after != YARD
    assert undone(YARD, after) == YARD


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (layout("scatter", meshPath="SM_Crate", count=40, on="Table"), "no room for all 40"),
        (layout("attach", "Table", parent="Mug"), "attached to Mug, which hangs from it"),
        (layout("attach", "Table", parent="Table"), "attached to itself"),
        (layout("putOn", "Table", on="Mug"), "would move with it"),
        (layout("setProperty", "Crate_01", property="fov", value=60), "no field of view"),
        (layout("setProperty", "Spot_01", property="cone", value=120), "from 1 to 89"),
        (layout("setProperty", "BP_Door", property="IsLocked", value=3), "is on or off"),
        (layout("setProperty", "Torch_01", property="intensity", value=5, unit="lux"), "candelas"),
        (layout("between", "Market Stall", first="Bench", second="Table"), "no room"),
        (layout("setSize", "Torch_01", height=200), "not solid"),
        (layout("drop", "Floor"), "nothing solid under Floor"),
        (
            layout(
                "addGrid",
                meshPath="SM_Crate",
                start={"x": 0, "y": 0},
                countX=200,
                countY=200,
                spacingX=1,
            ),
            "most is 20,000",
        ),
        (
            layout("addPanels", meshPath="SM_Fence", points=[{"x": 0, "y": 0}, {"x": 400, "y": 0}]),
            "whole number",
        ),
        (
            layout(
                "room", center={"x": 0, "y": 0}, sizeX=80, sizeY=80, openings=[{"side": "east"}]
            ),
            "does not fit",
        ),
    ],
)
def test_what_cannot_be_done_whole_is_refused_with_the_reason(action, cause):
    with pytest.raises(CannotApply, match=cause):
        done(YARD, action)


def test_a_group_turns_about_one_pivot_and_carries_its_children():
    after = done(YARD, OTHERS["turn"])
    assert (tuple(at(after, "Bench").location), at(after, "Bench").rotation.yaw) == (
        (360, -580, 0),
        90,
    )
    assert tuple(at(after, "Mug").location) == (565, -535, 80)


def test_a_child_among_the_targets_is_scaled_once():
    statue = at(done(YARD, OTHERS["scale"]), "Statue")
    assert (statue.location.z, tuple(statue.scale)) == (200, (2, 2, 2))


def test_a_child_that_is_in_place_is_not_carried_off_by_its_parent():
    after = done(YARD, layout("placeAt", "Table", "Mug", x=545))
    assert [at(after, label).location.x for label in ("Table", "Mug")] == [545, 545]
    assert undone(YARD, after) == YARD


def test_a_look_sets_the_sun_the_sky_the_fog_and_the_exposure():
    changes = done(YARD, OTHERS["look"]).changes_from(YARD)
    assert {
        change.actor.label: [row.field for row in change.differences()] for change in changes
    } == {
        "Sun": ["rotation", "intensity", "colour"],
        "SkyLight": ["intensity"],
        "HeightFog": ["fog density"],
        "GlobalPPV": ["exposure"],
    }


@pytest.mark.parametrize(
    ("amount", "unit"), [(20, "candelas"), (251.327412, "lumens"), (12_500, "unitless")]
)
def test_an_intensity_is_converted_to_the_lights_own_units(amount, unit):
    edit = layout("setProperty", "Torch_01", property="intensity", value=amount, unit=unit)
    assert at(done(YARD, edit), "Torch_01").intensity == pytest.approx(20)


def test_a_prop_under_the_floor_is_what_is_wrong_and_not_the_floor():
    buried = done(YARD, layout("placeAt", "Crate_01", z=-200))
    fixed = done(buried, layout("fix", "Floor", "Crate_01"))
    assert [str(p) for p in problems.find(buried, buried.resolve(["Floor", "Crate_01"]))] == [
        "Crate_01 is sunk 200 cm into Floor"
    ]
    assert fixed == YARD


def test_a_ramp_is_not_sunk_for_meeting_the_floor():
    after = done(YARD, layout("ramp", start=[0, 700, 0], end=[600, 700, 200]))
    assert problems.added(YARD, after, after.changes_from(YARD)) == []


def test_a_mirrored_child_is_reflected_too_and_its_copy_follows_the_copied_parent():
    moved = done(YARD, layout("mirror", "Mug", "Table", axis="y", copies=False))
    copied = done(YARD, layout("mirror", "Mug", "Table", axis="y"))
    assert at(moved, "Mug").location.y == at(copied, "Mug_01").location.y == 605
    assert at(copied, "Mug_01").parent == at(copied, "Table_01").name


@pytest.mark.parametrize("yaw", [-60, 45, 0])
def test_a_gap_on_a_side_is_the_true_gap_from_a_turned_actor(yaw):
    turn = layout("rotateTo", "Fence_01", yaw=yaw)
    after = done(YARD, turn, layout("beside", "Bench", of="Fence_01", side="east", gap=20))
    bench, fence = (after.box(at(after, label)) for label in ("Bench", "Fence_01"))
    assert bench.gap(fence) == pytest.approx(20, abs=0.1)


def test_a_wall_on_a_slope_reaches_the_ground_or_is_refused():
    """Along y = 0 the sample's hill is 220 cm high at x = 3000, and 700 at 5000."""
    level = sample_level()
    after = done(level, layout("wall", points=[[5000, 0], [3000, 0]], label="Dyke"))
    box = after.box(at(after, "Dyke"))
    assert (box.low[2], box.high[2]) == pytest.approx((220, 1000), abs=1)
    with pytest.raises(CannotApply, match="ground rises above its top"):
        done(level, layout("wall", points=[[3000, 0], [5000, 0]]))
