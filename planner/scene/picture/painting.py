"""Paints a stage: shaded boxes with outlines, then markers, arrows and room for labels."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from planner.scene.picture.camera import Camera, Layer
from planner.scene.picture.staging import IN_FOCUS, Piece, Role, Stage
from planner.scene.shapes import Box
from planner.scene.vectors import dot

Colour = tuple[int, int, int, int]
Spot = tuple[float, float]

MOST_BOXES = 5000
_MOST_FRAMES = 40
"""All boxes together may cover the frame so many times. The rest are dots."""
_MOST_GHOSTS = 100
_MOST_TRIED = 400
_CROWD = 150
_OUTLINE = 0.62
"""How bright an edge is, against its face."""
_LONGEST_LABEL = 24
_SUN = (-0.45, -0.2, 0.87)
# Mid tones, and grey that is partly clear, can be read on a light page and on a dark one.
_COLOURS: dict[Role, Colour] = {
    "ground": (110, 160, 110, 70),
    "floor": (136, 145, 168, 45),
    "other": (140, 149, 172, 150),
    "light": (226, 170, 40, 255),
    "chosen": (104, 128, 245, 255),
    "changed": (104, 128, 245, 255),
    "new": (62, 184, 120, 255),
    "deleted": (236, 92, 92, 255),
}
_KINDS = (
    *((214, 168, 116), (140, 178, 214), (156, 192, 140), (206, 148, 164)),
    *((176, 160, 212), (212, 198, 122), (124, 190, 186), (178, 182, 194)),
)


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    x: float
    y: float
    """With x, the middle of the text."""
    points_to: Spot


class Painting:
    """On a clear background. Whatever is in focus shows through what stands before it."""

    def __init__(self, stage: Stage, line: int) -> None:
        self._camera, self._pieces, self._line = stage.camera, stage.pieces, line
        self._is_plain = not any(piece.role in IN_FOCUS for piece in stage.pieces)
        self._boxed = dict(self._affordable())
        front, back = (
            Layer(
                self._camera,
                (
                    (n, b)
                    for n, b in self._boxed.items()
                    if (stage.pieces[n].role in IN_FOCUS) == on
                ),
            )
            for on in (True, False)
        )
        self._faces = np.where(front.faces >= 0, front.faces, back.faces)
        self.image = self._shaded(front, back)
        self.dots = sum(
            piece.solid and n not in self._boxed and self._camera.shows(*self._place(piece))
            for n, piece in enumerate(stage.pieces)
        )
        """How many boxes there was no time to draw."""
        self._mark(ImageDraw.Draw(self.image))

    def labels(self, most: int, letter: float, *, for_a_page: bool = False) -> list[Label]:
        """For what can be seen, the subject and the largest first. None covers another.

        A page letters only the subject, in its own font. Pillow's has little more than ASCII, so
        there other labels give way to names.
        """
        camera, placed, stems = self._camera, list[Label](), Counter[str]()
        areas = np.bincount(self._faces.ravel() // 3 + 1, minlength=len(self._pieces) + 1)[1:]
        seen = [
            (piece.role not in IN_FOCUS, piece.role == "floor", -int(areas[n]), n)
            for n, piece in enumerate(self._pieces)
            if piece.label and (piece.role in IN_FOCUS or not for_a_page)
            if (areas[n] or (not piece.solid and camera.shows(*self._place(piece))))
        ]
        tried = 0
        for *_, n in sorted(seen):
            piece = self._pieces[n]
            text = piece.label if for_a_page or piece.label.isascii() else piece.name
            # In a crowd, one label of each kind says more than many of one.
            if len(seen) > most and stems[_stem(piece.label)] >= 2:
                continue
            if len(placed) == most or (tried := tried + 1) > _MOST_TRIED:
                break
            text = "".join(c if c.isprintable() else " " for c in text[: _LONGEST_LABEL + 1])
            text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
            if label := _fitted(text, self._spot(n), placed, letter, camera):
                placed.append(label)
                stems[_stem(piece.label)] += 1
        return placed

    def _place(self, piece: Piece) -> Spot:
        return self._camera.place(piece.box.centre)

    def _affordable(self) -> Iterator[tuple[int, Box]]:
        camera, sized = self._camera, []
        for n, piece in enumerate(self._pieces):
            rows, columns = camera.window(piece.box)
            if piece.solid and (area := (rows.stop - rows.start) * (columns.stop - columns.start)):
                sized.append((piece.role not in IN_FOCUS, -area, n))
        left = _MOST_FRAMES * camera.width * camera.height
        for _, less, n in sorted(sized)[:MOST_BOXES]:
            if left + less >= 0:
                left += less
                yield n, self._pieces[n].box

    def _colour(self, piece: Piece) -> Colour:
        if self._is_plain and piece.role == "other":
            return (*_KINDS[crc32(_stem(piece.label).encode()) % len(_KINDS)], 255)
        return _COLOURS[piece.role]

    def _shaded(self, front: Layer, back: Layer) -> Image.Image:
        table = np.zeros((len(self._pieces) * 3 + 1, 4), np.float32)  # the last row is for -1
        for n, box in self._boxed.items():
            *rgb, alpha = self._colour(self._pieces[n])
            for index, axis in enumerate(box.axes):
                lit = dot(axis, _SUN) * (-1 if dot(axis, self._camera.forward) > 0 else 1)
                table[n * 3 + index] = (*(value * (0.74 + 0.3 * lit) for value in rgb), alpha)
        fills = _packed(table)
        pixels = fills[self._faces]
        hidden = (front.faces >= 0) & (back.depth < front.depth - 1)
        pixels[hidden] = _packed(table * (1, 1, 1, 0.55))[self._faces[hidden]]
        # Faint things get faint lines, which on uneven ground make a grid that shows its shape.
        lines = _packed(table * (_OUTLINE, _OUTLINE, _OUTLINE, 1.4) + (0, 0, 0, 20))
        owners = self._outlines(np.minimum(front.depth, back.depth))
        pixels[owners >= 0] = lines[owners[owners >= 0]]
        return Image.fromarray(pixels.view(np.uint8).reshape(*pixels.shape, 4)).copy()

    def _outlines(self, depth: NDArray[np.float32]) -> NDArray[np.int32]:
        """Where two faces meet, the nearer of them. Elsewhere -1."""
        faces, step = self._faces, self._line
        owners = np.full_like(faces, -1)
        for one, other in ((np.s_[:-step], np.s_[step:]), (np.s_[:, :-step], np.s_[:, step:])):
            meet = np.nonzero(faces[one] != faces[other])
            a, b = faces[one][meet], faces[other][meet]
            owners[one][meet] = np.where(depth[one][meet] <= depth[other][meet], a, b)
        return owners

    def _mark(self, pen: ImageDraw.ImageDraw) -> None:
        camera, line = self._camera, self._line
        for piece in islice((each for each in self._pieces if each.was), _MOST_GHOSTS):
            assert piece.was
            self._ghost(pen, piece.was, self._place(piece), solid=piece.solid)
        marker = line * (3 if sum(not piece.solid for piece in self._pieces) > _CROWD else 6)
        for n, piece in reversed(list(enumerate(self._pieces))):
            x, y = self._place(piece)
            if not camera.shows(x, y):
                continue
            if not piece.solid:
                pen.regular_polygon((x, y, marker), 4, 45, self._colour(piece), (70, 78, 98, 255))
            elif n not in self._boxed:
                shade = tuple(int(value * _OUTLINE) for value in self._colour(piece)[:3])
                pen.circle((x, y), line, shade)
            if piece.role == "deleted":  # not by colour alone
                for r in (5 * line, -5 * line):
                    pen.line((x - r, y - abs(r), x + r, y + abs(r)), (130, 16, 22, 255), 2 * line)

    def _ghost(self, pen: ImageDraw.ImageDraw, was: Box, end: Spot, *, solid: bool) -> None:
        """The outline of where an actor was, and an arrow from there."""
        camera, line, colour = self._camera, self._line, (124, 134, 160, 255)
        start, corners = camera.place(was.centre), list(map(camera.place, was.corners()))
        limit = 10 * camera.width
        if any(abs(value) > limit for spot in (*corners, end) for value in spot):
            return
        if not solid:
            pen.circle(start, 4 * line, outline=colour, width=line)
        for one, other in combinations(range(8), 2):
            if (one ^ other).bit_count() == 1:
                pen.line((corners[one], corners[other]), colour, line)
        if (length := math.dist(start, end)) > 8 * line:
            x, y = ((b - a) / length * 4 * line for a, b in zip(start, end, strict=True))
            tip, orange = (
                end if solid else (end[0] - 1.5 * x, end[1] - 1.5 * y),
                (232, 140, 30, 255),
            )
            base = (tip[0] - 2 * x, tip[1] - 2 * y)
            pen.line((start, base), orange, 2 * line)
            pen.polygon((tip, (base[0] + y, base[1] - x), (base[0] - y, base[1] + x)), orange)

    def _spot(self, n: int) -> Spot:
        """A pixel of it that can be seen, near the top."""
        piece = self._pieces[n]
        if not piece.solid:
            return self._place(piece)
        window = self._camera.window(piece.box)
        rows, columns = np.nonzero(self._faces[window] // 3 == n)
        row = rows[len(rows) // 8]
        own = columns[rows == row]
        return float(own[len(own) // 2] + window[1].start), float(row + window[0].start)


def _packed(table: NDArray[np.floating]) -> NDArray[np.uint32]:
    """Each colour as one number, which is four times quicker to look up."""
    channels: NDArray[np.uint8] = np.clip(table, 0, 255).astype(np.uint8)
    return channels.view(np.uint32).ravel()


def _stem(label: str) -> str:
    """Crate_01 and Crate_B are of one kind."""
    return re.sub(r"[_ -][A-Z]?$", "", label.rstrip("0123456789"))


def _fitted(
    text: str, spot: Spot, placed: Sequence[Label], letter: float, camera: Camera
) -> Label | None:
    half, tall = (len(text) + 1) * letter / 2, 2.2 * letter
    x = min(max(spot[0], half), camera.width - half)
    for y in (spot[1] - tall * lines for lines in (0.9, 2, -1.4, 3.1)):
        is_free = all(
            abs(other.y - y) >= tall or abs(other.x - x) >= half + len(other.text) * letter / 2
            for other in placed
        )
        if is_free and tall / 2 <= y <= camera.height - 1.8 * tall:
            return Label(text, x, y, spot)
    return None
