import json
import math
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avatar.face import blinks, moving_shapes, scene
from avatar.mood import Feeling, Mood

MOVING = ["left_brow", "right_brow", "left_eye", "right_eye", "mouth"]
PROPS = {
    "circle": {"radius"},
    "ellipse": {"rx", "ry"},
    "rect": {"width", "height"},
    "arc": {"width", "height", "startAngle", "sweepAngle"},
}
feelings = st.builds(Feeling, st.sampled_from(Mood), st.floats() | st.floats(0, 1))


def outline(shape, points=24):
    """Points along the shape, where a display would put them."""
    props, at = shape["props"], shape["transform"]
    rx = props.get("radius") or props.get("rx") or props["width"] / 2
    ry = props.get("radius") or props.get("ry") or props["height"] / 2
    start, sweep = props.get("startAngle", 0), props.get("sweepAngle", 360)
    angles = [math.radians(start + sweep * n / points) for n in range(points + 1)]
    centre, turn = complex(at["x"], at["y"]), 1j ** (at["rotation"] / 90)
    return [centre + turn * complex(rx * math.cos(a), ry * math.sin(a)) for a in angles]


def look(mood, intensity, now=0):
    return moving_shapes(Feeling(mood, intensity), now, "default", blinking=False)


def extent(shape):
    xs, ys = zip(*((point.real, point.imag) for point in outline(shape)), strict=True)
    return min(xs), max(xs), min(ys), max(ys)


def difference(one, other):
    """How far the furthest edge of any feature has moved."""
    pairs = zip(map(extent, one), map(extent, other), strict=True)
    return max(abs(a - b) for first, second in pairs for a, b in zip(first, second, strict=True))


@given(feelings, st.floats(), st.text())
def test_any_face_is_in_bounds_and_in_the_display_format(feeling, now, seed):
    shapes = scene(feeling, now, seed)
    json.dumps(shapes, allow_nan=False)
    assert len(shapes) <= 20
    for shape in shapes:
        assert set(shape["props"]) == PROPS[shape["type"]]
        assert all(size > 0 for size in shape["props"].values())
        assert max(map(abs, extent(shape))) <= 100


@given(feelings, st.floats())
def test_only_numbers_change_so_that_displays_can_ease_them(feeling, now):
    def fixed(shapes):
        return [(s["id"], s["type"], s["style"]["fill"], s["style"]["stroke"]) for s in shapes]

    assert fixed(moving_shapes(feeling, now, "default")) == fixed(look(Mood.NEUTRAL, 0))


def test_a_scene_starts_with_the_backdrop_and_ends_with_the_features():
    ids = [shape["id"] for shape in scene(Feeling(Mood.SAD, 1), 0, "default")]
    assert (ids[:2], ids[-5:]) == (["background", "face_base"], MOVING)


def test_every_two_moods_differ_by_more_than_a_brows_thickness_when_faint():
    for one, other in combinations(Mood, 2):
        assert difference(look(one, 0.3), look(other, 0.3)) > 5, (one, other)


@pytest.mark.parametrize("mood", Mood)
def test_a_fading_mood_never_jumps(mood):
    ticks = [look(mood, step / 375) for step in range(376)]
    assert max(difference(a, b) for a, b in pairwise(ticks)) < 1


@pytest.mark.parametrize("mood", Mood)
def test_the_hand_over_to_calm_and_neutral_cannot_be_seen(mood):
    assert look(mood, 0.05) == look(Mood.CALM, 0.05) == look(Mood.NEUTRAL, 0)


def test_breathing_moves_the_features_without_resizing_them():
    mouths = [look(Mood.NERVOUS, 1, now)[-1] for now in range(0, 5600, 50)]
    heights = [mouth["transform"]["y"] for mouth in mouths]
    assert max(heights) - min(heights) == pytest.approx(5, abs=0.05)
    assert all(mouth["props"] == mouths[0]["props"] for mouth in mouths)


@given(st.integers(0, 2**42), st.text())
def test_blinks_come_every_few_seconds(start, seed):
    times = blinks(start, start + 60_000, seed)
    assert len(times) >= 10
    assert all(2500 <= b - a <= 5500 for a, b in pairwise(times))


def test_each_blink_shuts_the_eyes_for_exactly_one_frame():
    frames = [moving_shapes(Feeling(Mood.HAPPY, 1), now, "a") for now in range(200, 60_001, 200)]
    shut = [frame for frame in frames if frame[2]["props"]["ry"] == 1.2]
    assert len(shut) == len(blinks(1, 60_001, "a"))
