"""Chooses what a picture holds, and from where it is seen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from planner.scene import measures, problems
from planner.scene.actors import LIGHT_CLASSES, Actor
from planner.scene.changes import Change
from planner.scene.level import CannotApply, Level
from planner.scene.picture.camera import Camera, View
from planner.scene.selectors import Area
from planner.scene.shapes import Box
from planner.scene.vectors import Rot, Triple

Role = Literal["ground", "floor", "other", "light", "chosen", "changed", "new", "deleted"]
IN_FOCUS: tuple[Role, ...] = ("deleted", "new", "changed", "chosen")

_ANGLE_HEADING = 30
_SURROUNDINGS = 250
"""Centimetres around the subject, at least."""
_GROUND_CELLS = 16
_FAR = 1e13


@dataclass(frozen=True, slots=True)
class Piece:
    role: Role
    box: Box
    label: str = ""
    name: str = ""
    solid: bool = True
    """If not, or if its size is not known, it is marked at its pivot. No size is guessed."""
    was: Box | None = None
    """Where a plan takes it from."""


@dataclass(frozen=True, slots=True)
class Stage:
    view: View
    camera: Camera
    pieces: tuple[Piece, ...]
    left_out: int = 0
    """Actors that are too far away to share a frame with the rest."""


@dataclass(frozen=True, slots=True)
class Shot:
    width: int
    height: int
    view: View | None = None
    """The default suits the subject."""
    heading: float | None = None
    area: Area | None = None
    """Frames this, and leaves out what lies beyond it."""


def of_level(level: Level, shot: Shot, chosen: Sequence[Actor] | None = None) -> Stage:
    """The whole level, or some of its actors among their surroundings."""
    view = shot.view or "top"
    if chosen is not None:
        return _around(_pieces(chosen, level, "chosen"), level, shot, view)
    if shot.area:
        return _around([], level, shot, view)
    strays = {each.actor.name for each in problems.find(level, kinds={problems.Kind.STRAY})}
    pieces = _pieces([actor for actor in level if actor.name not in strays], level)
    # The sun and the fog stand anywhere, so they do not stretch the frame.
    boxes = [each.box for each in pieces if each.solid] or [each.box for each in pieces]
    camera = _camera(boxes, shot, view)
    ground = _ground(level, *_block(boxes, camera, view))
    return Stage(view, camera, (*pieces, *ground), len(strays))


def of_changes(
    changes: Sequence[Change], level: Level, shot: Shot, *, alone: bool = False
) -> Stage:
    """What a plan does. The level gives sizes and, unless it is to stand `alone`, surroundings."""
    pieces = [piece for change in changes if (piece := _changed(change, level))]
    moves = [(each.was.centre, each.box.centre) for each in pieces if each.was]
    climb = sum(abs(new[2] - old[2]) for old, new in moves)
    is_a_lift = climb > sum(math.dist(old[:2], new[:2]) for old, new in moves)
    usual: View = "side" if is_a_lift else "angle" if any(p.solid for p in pieces) else "top"
    return _around(pieces, Level() if alone else level, shot, shot.view or usual)


def sampled(changes: Sequence[Change], most: int) -> list[Change]:
    """An even spread of each kind, so that no number of moves can hide a deletion."""
    kinds: dict[Role, list[Change]] = {}
    for change in changes:
        kinds.setdefault(_role(change), []).append(change)
    kept: list[Change] = []
    for done, group in enumerate(sorted(kinds.values(), key=len)):
        share = min(len(group), (most - len(kept)) // (len(kinds) - done))
        kept += (group[n * (len(group) - 1) // max(share - 1, 1)] for n in range(share))
    return kept


def thinned(stage: Stage, most: int) -> Stage:
    """Without the smallest of the surroundings, if there are too many."""
    others = sorted((p for p in stage.pieces if p.role == "other"), key=lambda p: -p.box.area)
    return replace(stage, pieces=(*(p for p in stage.pieces if p.role != "other"), *others[:most]))


def _around(subject: list[Piece], level: Level, shot: Shot, view: View) -> Stage:
    boxes = [box for piece in subject for box in (piece.box, piece.was) if box]
    names = {piece.name for piece in subject}
    if shot.area:
        low, high = shot.area.corners
        subject = [piece for piece in subject if _reaches(piece.box, low, high)]
        near = [each.actor for each in level.within(low, high) if each.actor.name not in names]
        others = _pieces(near, level)
        ground = list(_ground(level, low, high))
        camera = _camera([_filled(low, high, (*subject, *others, *ground))], shot, view)
        return Stage(view, camera, (*subject, *others, *ground))
    camera = _camera(boxes, shot, view)
    low, high = _block(boxes, camera, view)
    near = [each.actor for each in level.within(low, high) if each.actor.name not in names]
    return Stage(view, camera, (*subject, *_pieces(near, level), *_ground(level, low, high)))


def _camera(boxes: Sequence[Box], shot: Shot, view: View) -> Camera:
    if not boxes:
        raise CannotApply("There is nothing to draw: no actor in it has a known place.")
    heading = (_ANGLE_HEADING if view == "angle" else 0) if shot.heading is None else shot.heading
    return Camera.framing(boxes, view, heading, shot.width, shot.height)


def _block(boxes: Sequence[Box], camera: Camera, view: View) -> tuple[Triple, Triple]:
    """Where the surroundings are. From the side, anything more would stand in the way."""
    frame = camera.width / camera.zoom
    reach = max(_SURROUNDINGS, frame / 4) if view == "angle" else frame / 2
    x, y = (
        reach * abs(camera.right[n]) + _SURROUNDINGS / 2 if view == "side" else reach
        for n in (0, 1)
    )
    low = (min(b.low[0] for b in boxes) - x, min(b.low[1] for b in boxes) - y, -_FAR)
    return low, (max(b.high[0] for b in boxes) + x, max(b.high[1] for b in boxes) + y, _FAR)


def _reaches(box: Box, low: Triple, high: Triple) -> bool:
    return all(box.low[n] <= high[n] and box.high[n] >= low[n] for n in range(3))


def _filled(low: Triple, high: Triple, pieces: Sequence[Piece]) -> Box:
    """The area, only as high as what stands in it."""
    bottom = max(low[2], min((each.box.low[2] for each in pieces), default=0))
    top = min(high[2], max((each.box.high[2] for each in pieces), default=0))
    centre = ((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (bottom + top) / 2)
    return Box.around(centre, (high[0] - centre[0], high[1] - centre[1], abs(top - bottom) / 2))


def _pieces(actors: Sequence[Actor], level: Level, role: Role | None = None) -> list[Piece]:
    return [piece for actor in actors if (piece := _piece(actor, level, role))]


def _piece(
    actor: Actor | None, level: Level, role: Role | None, was: Box | None = None
) -> Piece | None:
    if actor is None or actor.location is None:
        return None
    if box := level.box(actor):
        role = role or ("floor" if measures.is_flat(box) and min(box.half[:2]) > 150 else "other")
        return Piece(role, box, actor.title, actor.name, was=was)
    role = role or ("light" if actor.actor_class in LIGHT_CLASSES else "other")
    return Piece(role, Box.around(actor.location.triple), actor.title, actor.name, False, was)


def _role(change: Change) -> Role:
    return "new" if change.before is None else "changed" if change.after else "deleted"


def _changed(change: Change, level: Level) -> Piece | None:
    old, new = (_piece(actor, level, _role(change)) for actor in (change.before, change.after))
    if old and new and old.box != new.box:
        return _piece(change.after, level, "changed", old.box)
    return new or old


def _ground(level: Level, low: Triple, high: Triple) -> Iterator[Piece]:
    """Measured ground, as tilted tiles."""
    areas = [
        area
        for area in level.assets.ground
        if area.heights and all(area.min[n] < high[n] and area.max[n] > low[n] for n in (0, 1))
    ]
    if not areas:
        return
    x, y = (max(low[n], min(area.min[n] for area in areas)) for n in (0, 1))
    far_x, far_y = (min(high[n], max(area.max[n] for area in areas)) for n in (0, 1))
    step = max(far_x - x, far_y - y, 1) / _GROUND_CELLS
    rows, columns = max(round((far_x - x) / step), 1), max(round((far_y - y) / step), 1)
    along, across = (far_x - x) / rows, (far_y - y) / columns
    heights = {
        (i, j): level.ground_at(min(x + i * along, far_x), min(y + j * across, far_y))
        for i, j in product(range(rows + 1), range(columns + 1))
    }
    for i, j in product(range(rows), range(columns)):
        a, b, c, d = (heights[i + m, j + n] for m, n in product((0, 1), repeat=2))
        if a is None or b is None or c is None or d is None:
            continue
        rise, lean = (c + d - a - b) / 2, (b + d - a - c) / 2
        pitch, roll = math.atan2(rise, along), -math.atan2(lean, across)
        centre = (x + (i + 0.5) * along, y + (j + 0.5) * across, (a + b + c + d) / 4)
        # A little too large, since the tiles of a twisted slope do not quite meet.
        half = (math.hypot(along, rise) * 0.56, math.hypot(across, lean) * 0.56, 0.0)
        turn = Rot(math.degrees(pitch), 0, math.degrees(roll))
        yield Piece("ground", Box.around(centre, half, turn.axes()))
