"""The MCP tool that shows a level."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self
from uuid import UUID

from django.core.exceptions import ValidationError
from pydantic import Field, model_validator

from planner.scene import lookups
from planner.scene.changes import Change
from planner.scene.level import Level
from planner.scene.preview import preview
from planner.scene.selectors import Area
from planner.wire.shapes import Flag, Integer, Number
from sessions_app.callers import Caller
from sessions_app.delivery import viewport
from sessions_app.gate import proposals, steps
from sessions_app.gate.locking import visible_to
from sessions_app.gate.overview import overviews
from sessions_app.gate.policy import OverLimit
from sessions_app.levels import access, store
from sessions_app.mcp import wire


class ViewQuery(wire.InEditor):
    view: Literal["top", "side", "angle", "viewport"] | None = None
    """The default suits the subject. viewport is a screenshot from a connected Unreal editor."""
    heading: Number | None = None
    """The way the camera faces, in degrees: 0 is north and 90 east."""
    where: lookups.Where | None = None
    """A selector, as in find_actors. Frames and marks those actors."""
    area: Area | None = None
    """Draws only this: min and max, or center and radius. A low max z takes a roof off."""
    session_id: UUID | None = None
    """Shows what that plan changes."""
    actions: wire.BareActions | None = None
    """Shows what these would change, as in propose_actions. Nothing is stored."""
    labels: Flag = True
    width: Annotated[Integer, Field(ge=300, le=1600)] = 900
    """Pixels, from 300 to 1600."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        subjects = sum(map(bool, (self.where, self.session_id, self.actions)))
        if subjects > 1:
            raise ValueError("send at most one of where, sessionId and actions")
        if self.view == "viewport" and (subjects or self.area or self.heading is not None):
            raise ValueError("the viewport shows what the editor shows; aim it with editor.focus")
        return self


def view_level(arguments: ViewQuery, *, by: Caller, client: str) -> wire.Picture:
    """Get a labelled picture of the level, an area, some actors or a plan: from the top (with
    coordinates), the side or an angle. Actors are drawn as their real boxes."""
    if arguments.view == "viewport":
        return _viewport(arguments, by)
    from planner.scene.picture import prints, staging

    width = arguments.width
    shot = staging.Shot(width, width * 2 // 3, arguments.view, arguments.heading, arguments.area)
    if arguments.session_id or arguments.actions:
        changes, level = _plan(arguments, by, client)
        stage = staging.of_changes(changes, level, shot)
    else:
        scene = store.scene_of(access.find(arguments.editor_id, by))
        chosen = lookups.matching(arguments.where, scene) if arguments.where else None
        if chosen == []:
            raise ValidationError("No actor fits that description. find_actors says what is near.")
        stage = staging.of_level(scene.level, shot, chosen)
    picture = prints.labelled(stage, with_labels=arguments.labels)
    return wire.Picture(picture.png, picture.caption)


def _plan(arguments: ViewQuery, by: Caller, client: str) -> tuple[Sequence[Change], Level]:
    if arguments.session_id:
        reason = steps.resume(arguments.session_id, by=by, as_reader=False).message
        (overview,) = overviews(visible_to(by).filter(pk=arguments.session_id))
        editor = overview.session.editor
        changes, level = overview.changes, store.level_of(editor) if editor else Level()
    else:
        request = proposals.consider(
            arguments.actions or (),
            by=by,
            client=client,
            title="Picture",
            editor_id=arguments.editor_id,
            over_limit=OverLimit.ASK,
        )
        plan, level = request.proposal.plan, request.scene.level
        changes, reason = preview(plan.actions, level), request.proposal.denial or plan.summary
    if not changes:
        raise ValidationError(f"That changes no actor, so there is nothing to draw. {reason}")
    return changes, level


def _viewport(arguments: ViewQuery, by: Caller) -> wire.Picture:
    width = arguments.width
    try:
        png = viewport.screenshot(arguments.editor_id, by=by, width=width, height=width * 9 // 16)
    except viewport.NoAnswer as reason:
        raise ValidationError(f"{reason} The views top, side and angle need no editor.") from None
    return wire.Picture(png, "The editor's viewport.")


READING = (view_level,)
CHANGING = ()
