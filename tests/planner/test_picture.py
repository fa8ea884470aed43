from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from planner.scene.actors import Actor, Bounds
from planner.scene.changes import Change
from planner.scene.level import CannotApply, Level
from planner.scene.picture import prints, staging
from planner.scene.picture.camera import Camera, Layer
from planner.scene.picture.staging import Shot
from planner.scene.selectors import Area
from planner.scene.vectors import ONE, Rot, Vec


def block(label, at, size, yaw=0):
    bounds = Bounds(Vec(-size[0] / 2, -size[1] / 2, 0), Vec(size[0] / 2, size[1] / 2, size[2]))
    return Actor(f"A_{at}", label, "Actor", Vec(*at), Rot(0, yaw, 0), ONE, (), bounds=bounds)


FLOOR = block("Floor", (0, 0, -10), (2000, 2000, 10))
WALL = block("Wall", (0, 0, 0), (20, 1000, 300))
BEHIND, BEFORE = (
    block("Behind", (200, 400, 0), (50,) * 3),
    block("Before", (-200, 400, 0), (50,) * 3),
)
LEVEL = Level([FLOOR, WALL, BEHIND, BEFORE], complete=True)


def named(stage):
    return {label.text for label in prints.labelled(stage).labels}


def colour_at(stage, point):
    return Image.open(BytesIO(prints.labelled(stage, with_labels=False).png)).getpixel(
        tuple(map(int, stage.camera.place(point)))
    )


@pytest.mark.parametrize(("view", "area"), [("top", 400 * 100), ("side", 200 * 286.6)])
def test_a_turned_box_covers_its_real_area(view, area):
    box = LEVEL.box(block("Box", (0, 0, 0), (400, 100, 200), yaw=30))
    camera = Camera.framing([box], view, 0, 300, 200)
    covered = (Layer(camera, [(0, box)]).faces >= 0).sum() / camera.zoom**2
    assert covered == pytest.approx(area, rel=0.02)


def test_from_above_north_is_up_and_east_is_right():
    camera = staging.of_level(LEVEL, Shot(300, 200)).camera
    assert camera.place((1000, 500, 0)) == pytest.approx((190, 20))


@pytest.mark.parametrize(("heading", "seen"), [(0, "Before"), (180, "Behind")])
def test_only_what_can_be_seen_is_labelled(heading, seen):
    stage = staging.of_level(LEVEL, Shot(450, 300, "side", heading))
    assert named(stage) == {"Floor", "Wall", seen}


def test_a_plan_shows_in_its_colours_even_behind_a_wall():
    new = block("New", (200, -300, 0), (100,) * 3)
    changes = [Change(None, new), Change(replace(BEFORE, bounds=new.bounds), None)]
    stage = staging.of_changes(changes, LEVEL, Shot(450, 300, "side"))
    red, green, blue = colour_at(stage, (200, -300, 50))
    assert green > max(red, blue) + 25
    red, green, blue = colour_at(stage, (-200, 435, 50))
    assert red > max(green, blue) + 25


def test_an_area_can_take_a_roof_off():
    level = Level([*LEVEL, block("Roof", (0, 0, 300), (1200, 1200, 20))], complete=True)
    area = Area.model_validate({"min": [-500, -500], "max": [500, 500, 250]})
    assert "Behind" not in named(staging.of_level(level, Shot(450, 300)))
    assert "Behind" in named(staging.of_level(level, Shot(450, 300, area=area)))


def test_a_stray_does_not_shrink_the_level_and_is_mentioned():
    level = Level([*LEVEL, block("Lost", (9e8, 0, 0), (50,) * 3)], complete=True)
    stage = staging.of_level(level, Shot(300, 200))
    assert stage.camera == staging.of_level(LEVEL, Shot(300, 200)).camera
    assert "1 stray" in prints.labelled(stage).caption


def test_boxes_past_the_budget_become_dots_and_the_caption_says_so():
    slabs = [block("Slab", (0, 0, 20 * n), (1500, 1000, 10)) for n in range(200)]
    assert "only dots" in prints.labelled(staging.of_level(Level(slabs), Shot(120, 80))).caption


def test_an_empty_level_is_refused():
    with pytest.raises(CannotApply, match="nothing to draw"):
        staging.of_level(Level(complete=True), Shot(300, 200))
