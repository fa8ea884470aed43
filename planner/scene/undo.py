"""The one undo. The button, the route, MCP and the typed word all plan it here."""

from planner.scene.commands import Command, Irreversible, Restore, Revert
from planner.scene.level import CannotApply
from planner.scene.preview import preview
from planner.scene.rehearsal import CannotRun
from planner.scene.scene import Scene, Turn

OWN_UNDO = "Use the editor's own undo (Ctrl+Z)."


def undoing(turn: Turn, scene: Scene) -> list[Command]:
    """The commands that take back all that an earlier request did, and never only a part.

    Raises Irreversible if only the editor could, and CannotApply if it is the wrong moment.
    """
    if turn.obstacle:
        raise CannotApply(turn.obstacle)
    actions = turn.actions[: turn.ran]
    if any(action.params.effects().opaque for action in actions):
        raise Irreversible("what that tool changed is not known")
    if sum(action.params.effects().added for action in actions) > len(turn.created):
        raise Irreversible("the editor did not say what it named the new actors")
    if not scene.level.complete:
        return _opposites(turn)
    changes = preview(actions, turn.before) if turn.changes is None else turn.changes
    if Restore.name not in scene.commands and any(change.after is None for change in changes):
        raise Irreversible("only the editor can bring a deleted actor back")
    return [Revert.of(changes, rebuilds=Restore.name in scene.commands)]


def why_not(reason: Irreversible | CannotRun) -> str:
    """Ends a sentence that says that an edit cannot be undone here."""
    text = str(reason).rstrip(".")
    return f"{text[0].lower()}{text[1:]}. {OWN_UNDO}"


def _opposites(turn: Turn) -> list[Command]:
    """The stock plugin shows no level to check against, so each action is simply reversed."""
    level, commands = turn.before.copy(), list[Command]()
    for action in turn.actions[: turn.ran]:
        commands[:0] = action.params.inverse(level)
        action.params.apply(level)
    return commands
