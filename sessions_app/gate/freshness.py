"""Keeps a session's preview true to its editor's level.

`Session.expected` holds the session's actors as it last saw them. Its own edits update that, so
any other difference from the level is somebody else's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from planner.scene.actors import Actor, loaded_actors, stored_actors
from planner.scene.level import CannotApply, Level
from planner.scene.preview import addressed, applied, compare
from planner.scene.wording import listed
from sessions_app.editors import registry
from sessions_app.gate import machine
from sessions_app.gate.ledger import Ledger
from sessions_app.gate.machine import State
from sessions_app.gate.wire import Decision


def refresh(ledger: Ledger) -> Decision:
    """Send actions whose actors have changed back for approval, with a new preview."""
    session, run = ledger.session, ledger.run
    running = any(step.state in (State.CLAIMED, State.UNKNOWN) for step in run.steps)
    if session.editor_id is None or running or machine.verdict(run).ended:
        return ledger.decision()
    plan, level = session.plan, registry.level_of(registry.locked(session.editor_id))
    if plan.map_name != (level.map_name or ""):
        maps = f"is for {plan.map_name or 'another map'}, but the editor has {level.map_name}"
        return _fail(ledger, f"The plan {maps} open.")
    left = {i: plan.action(i) for i, step in enumerate(run.steps) if step.state is State.PENDING}
    seen = Level(loaded_actors(session.expected))
    changed = [name for name in addressed(left.values()) if seen.get(name) != level.get(name)]
    if not changed:
        return ledger.decision()
    if gone := [name for name in changed if not level.get(name)]:
        return _fail(ledger, f"{_titles(gone, seen)} is no longer in the level.")
    _look_again(ledger, seen, list(level.excerpt(changed)))
    affected = [
        i for i, action in left.items() if not set(changed).isdisjoint(action.params.names())
    ]
    reason = f"{_titles(changed, level)} changed after the preview was made."
    return ledger.advance(machine.withdraw_approval(run, affected), reason, always=True)


def absorb(ledger: Ledger, actors: Sequence[Actor], removed: Sequence[str]) -> None:
    """Take in what the session's own actions did to the level."""
    session, plan = ledger.session, ledger.session.plan
    assert session.editor_id is not None
    seen = Level(loaded_actors(session.expected))
    if any(action.params.spawned() for action in plan.all_actions()):
        restored = {name for action in plan.all_actions() for name in action.params.restored()}
        older = restored | {actor.name for actor in seen} | set(plan.created_actors)
        plan.created_actors += [actor.name for actor in actors if actor.name not in older]
        plan.save(update_fields=["created_actors"])
    level = registry.change_level(registry.locked(session.editor_id), actors, removed)
    for actor in filter(None, map(seen.get, removed)):
        seen.remove(actor)
    _expect(ledger, seen, level.excerpt(actor.name for actor in actors))


def assume(ledger: Ledger, index: int) -> None:
    """An editor reported success but no values, so take it that the preview came true.

    New actors are left out: only the editor knows their names, and its next level will have them.
    """
    seen = Level(loaded_actors(ledger.session.expected))
    try:
        changes = compare(seen, applied([ledger.session.plan.action(index)], seen))
    except CannotApply:
        return
    kept = [change.after for change in changes if change.before and change.after]
    absorb(ledger, kept, [change.actor.name for change in changes if not change.after])


def _look_again(ledger: Ledger, seen: Level, actors: Sequence[Actor]) -> None:
    plan = ledger.session.plan
    before = plan.level_before()
    for actor in actors:
        # An undo goes back to the state before the session first touched the actor.
        if before.get(actor.name) == seen.get(actor.name):
            before.put(actor)
    plan.before = stored_actors(before)
    plan.save(update_fields=["before"])
    ledger.session.revision += 1
    _expect(ledger, seen, actors)


def _expect(ledger: Ledger, seen: Level, actors: Iterable[Actor]) -> None:
    for actor in actors:
        seen.put(actor)
    ledger.session.expected = stored_actors(seen)
    ledger.session.save(update_fields=["expected"])


def _fail(ledger: Ledger, reason: str) -> Decision:
    ledger.session.denial = reason
    ledger.session.save(update_fields=["denial"])
    return ledger.advance(replace(ledger.run, denial=reason))


def _titles(names: Sequence[str], level: Level) -> str:
    return listed([actor.title if (actor := level.get(name)) else name for name in names])
