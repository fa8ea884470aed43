"""Keeps a session's preview true to its editor's level.

`Session.expected` holds the session's actors as it last saw them. Its own edits update that, so
any other difference from the level is somebody else's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from planner.scene.actors import Actor, loaded_actors, stored_actors
from planner.scene.compare import alike
from planner.scene.level import Level
from planner.scene.preview import addressed
from planner.scene.wording import listed
from sessions_app.gate import machine
from sessions_app.gate.locking import LockedSession
from sessions_app.gate.machine import State
from sessions_app.gate.models import StoredPlan
from sessions_app.gate.wire import Decision
from sessions_app.levels import store
from sessions_app.levels.models import Editor


def refresh(locked: LockedSession, doubted: Sequence[int] = ()) -> Decision:
    """Send actions whose actors have changed back for approval, with a new preview.

    `doubted` actions go back in any case: their editor saw a change, and would refuse them again.
    """
    session, run = locked.session, locked.run
    running = any(step.state in (State.CLAIMED, State.UNKNOWN) for step in run.steps)
    if session.editor_id is None or running or machine.verdict(run).ended:
        return locked.decision()
    plan, editor = session.plan, store.locked(session.editor_id)
    if reason := elsewhere(plan, editor):
        return fail(locked, reason)
    level = store.level_of(editor)
    left = {i: plan.action(i) for i, step in enumerate(run.steps) if step.state is State.PENDING}
    seen = Level(loaded_actors(session.expected))
    changed = [n for n in addressed(left.values()) if not alike(seen.get(n), level.get(n))]
    changed = changed or addressed(left[index] for index in doubted)
    if not changed and not doubted:
        return locked.decision()
    if gone := [name for name in changed if not level.get(name)]:
        return fail(locked, f"{_titles(gone, seen)} is no longer in the level.")
    _look_again(locked, seen, list(level.excerpt(changed)))
    affected = [
        i for i, action in left.items() if not set(changed).isdisjoint(action.params.names())
    ]
    subject = _titles(changed, level) if changed else "The level"
    reason = f"{subject} changed after the preview was made."
    return locked.advance(
        machine.withdraw_approval(run, [*affected, *doubted]), reason, always=True
    )


def absorb(locked: LockedSession, actors: Sequence[Actor], removed: Sequence[str]) -> None:
    """Take in what the session's own actions did to the level."""
    session, plan = locked.session, locked.session.plan
    seen = Level(loaded_actors(session.expected))
    if any(action.params.spawned() for action in plan.all_actions()):
        restored = {name for action in plan.all_actions() for name in action.params.restored()}
        older = restored | {actor.name for actor in seen} | set(plan.created_actors)
        plan.created_actors += [actor.name for actor in actors if actor.name not in older]
        plan.save(update_fields=["created_actors"])
    observe(locked, actors, removed)
    for actor in filter(None, map(seen.get, removed)):
        seen.remove(actor)
    expect(locked, seen, actors)


def observe(locked: LockedSession, actors: Sequence[Actor], removed: Sequence[str]) -> None:
    """Take in what came with a session's result, unless the editor has left that level since."""
    assert locked.session.editor_id is not None
    editor = store.locked(locked.session.editor_id)
    if (actors or removed) and not elsewhere(locked.session.plan, editor):
        store.change_level(editor, actors, removed)


def elsewhere(plan: StoredPlan, editor: Editor) -> str:
    """Why the editor's level is not the plan's, if it is not."""
    places = [(plan.project or editor.project, editor.project), (plan.map_name, editor.map_name)]
    for kind, (planned, opened) in zip(("project", "map"), places, strict=True):
        if planned != opened:
            unnamed = f"an unnamed {kind}"
            both = f"{planned or unnamed}, but the editor has {opened or unnamed}"
            return f"The plan is for {both} open."
    return ""


def _look_again(locked: LockedSession, seen: Level, actors: Sequence[Actor]) -> None:
    plan = locked.session.plan
    before = plan.level_before()
    for actor in actors:
        # An undo goes back to the state before the session first touched the actor.
        if before.get(actor.name) == seen.get(actor.name):
            before.put(actor)
    plan.before = stored_actors(before)
    plan.save(update_fields=["before"])
    locked.session.revision += 1
    expect(locked, seen, actors)


def expect(locked: LockedSession, seen: Level, actors: Iterable[Actor]) -> None:
    for actor in actors:
        seen.put(actor)
    locked.session.expected = stored_actors(seen)
    locked.session.save(update_fields=["expected"])


def fail(locked: LockedSession, reason: str) -> Decision:
    locked.session.denial = reason
    locked.session.save(update_fields=["denial"])
    return locked.advance(replace(locked.run, denial=reason))


def _titles(names: Sequence[str], level: Level) -> str:
    return listed([actor.title if (actor := level.get(name)) else name for name in names])
