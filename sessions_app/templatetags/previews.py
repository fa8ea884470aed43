"""Tags that show a level, and what a plan does to it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django import template

from planner.scene.preview import Change, Difference
from planner.scene.vectors import ONE, UNROTATED
from sessions_app.pages.map.marks import Kind, kind_of
from sessions_app.pages.map.sketch import SIGNS, sketch

if TYPE_CHECKING:
    from sessions_app.gate.overview import Overview
    from sessions_app.levels.models import Editor

register = template.Library()

_SHOWN = 8
_LISTED = 100
# Deletions come first, so that a long list cannot hide them.
_ORDER: tuple[Kind, ...] = ("deleted", "new", "moved", "turned", "changed")
# The only mesh of a plain mesh actor, whose name tells people nothing.
_ROOT_MESH = "StaticMeshComponent0 "
_UNREMARKABLE = {
    ("rotation", str(UNROTATED)),
    ("scale", str(ONE)),
    ("tags", "none"),
    ("folder", "root"),
}


@dataclass(frozen=True, slots=True)
class _Entry:
    title: str
    kind: Kind
    sign: str
    differences: list[Difference]


def _entry(change: Change) -> _Entry:
    kind, differences = kind_of(change), change.differences()
    if kind == "deleted":
        differences = [row for row in differences if row.field in ("class", "location")]
    elif kind == "new":
        differences = [
            row
            for row in differences
            if row.field != "label"
            and not row.field.endswith(" visibility")
            and (row.field, row.after) not in _UNREMARKABLE
        ]
    differences = [replace(row, field=row.field.removeprefix(_ROOT_MESH)) for row in differences]
    return _Entry(change.actor.title, kind, SIGNS[kind], differences)


def _tally(changes: list[Change]) -> str:
    counts = Counter(map(kind_of, changes))
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in _ORDER if counts[kind])


@register.inclusion_tag("map/change_table.html")
def change_table(overview: "Overview") -> dict[str, object]:
    """Each value before and after: a few actors at once, more on request, the rest counted."""
    changes = sorted(overview.changes, key=lambda change: _ORDER.index(kind_of(change)))
    entries = [_entry(change) for change in changes[:_LISTED]]
    return {
        "session": overview.session,
        "tally": _tally(changes),
        "shown": entries[:_SHOWN],
        "folded": entries[_SHOWN:],
        "unlisted": _tally(changes[_LISTED:]),
    }


@register.inclusion_tag("map/sketch.html")
def plan_sketch(overview: "Overview") -> dict[str, object]:
    """A small still drawing of the changes, or nothing if their places are unknown."""
    changes = list(overview.changes)
    return {"sketch": sketch(changes), "tally": _tally(changes), "total": len(changes)}


@register.inclusion_tag("map/level_map.html")
def level_map(editor: "Editor") -> dict[str, object]:
    """The interactive map. It fills its parent, and fetches the level by itself."""
    return {"editor": editor, "signs": SIGNS}
