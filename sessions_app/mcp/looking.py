"""The MCP tools that look at an editor's level."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from planner.scene import lookups
from planner.scene.ground import Unmeasured
from planner.scene.scene import Scene
from planner.scene.vectors import Point
from planner.wire.tools import fitting
from sessions_app.callers import Caller
from sessions_app.levels import access, measuring, store
from sessions_app.levels.models import Editor
from sessions_app.mcp import wire

_Tool = TypeVar("_Tool", bound=Callable[..., object])


def _described_as(lookup: Callable[..., object]) -> Callable[[_Tool], _Tool]:
    def describe(tool: _Tool) -> _Tool:
        tool.__doc__ = lookup.__doc__
        return tool

    return describe


def list_editors(arguments: lookups.Page, *, by: Caller) -> wire.EditorPage:
    """List the editors that you can work in: each one's id, project, open map and commands, and
    whether it is connected. Call this first."""
    editors, start = access.visible_to(by), arguments.offset
    window = editors[start : start + min(arguments.limit, lookups.MAX_PAGE)]
    page = tuple(fitting(map(wire.ListedEditor.of, window), arguments.size))
    end = start + len(page)
    more = editors.count() > end
    return wire.EditorPage(
        count=len(page), editors=page, has_more=more, next_offset=end if more else None
    )


@_described_as(lookups.describe_commands)
def describe_commands(arguments: wire.CommandQuery, *, by: Caller) -> lookups.Commands:
    return lookups.describe_commands(arguments, _scene(arguments, by))


@_described_as(lookups.find_actors)
def find_actors(arguments: wire.ActorQuery, *, by: Caller) -> dict[str, object]:
    editor = access.find(arguments.editor_id, by)
    return _in(editor) | lookups.find_actors(arguments, store.scene_of(editor)).dump()


@_described_as(lookups.find_assets)
def find_assets(arguments: wire.AssetQuery, *, by: Caller) -> dict[str, object]:
    editor = access.find(arguments.editor_id, by)
    return _in(editor) | lookups.find_assets(arguments, store.scene_of(editor)).dump()


@_described_as(lookups.measure)
def measure(arguments: wire.MeasureQuery, *, by: Caller) -> lookups.Measured:
    editor = access.find(arguments.editor_id, by)
    with suppress(measuring.CannotMeasure):  # the answer then says which points are not known
        needs = partial(_need_the_ground, arguments.points)
        measuring.planned(editor, partial(store.scene_of, editor), needs)
    return lookups.measure(arguments, store.scene_of(editor))


@_described_as(lookups.check_level)
def check_level(arguments: wire.CheckQuery, *, by: Caller) -> lookups.Checked:
    return lookups.check_level(arguments, _scene(arguments, by))


def _scene(arguments: wire.InEditor, by: Caller) -> Scene:
    return store.scene_of(access.find(arguments.editor_id, by))


def _need_the_ground(points: Iterable[Point], scene: Scene) -> None:
    level = scene.level.copy()
    level.unmeasured = set()
    for point in points:
        level.ground_at(point.x, point.y)
    if level.unmeasured:
        raise Unmeasured(level.unmeasured)


def _in(editor: Editor) -> dict[str, object]:
    return {"editorId": editor.id} | ({"mapName": editor.map_name} if editor.map_name else {})


READING = (list_editors, describe_commands, find_actors, find_assets, measure, check_level)
CHANGING = ()
