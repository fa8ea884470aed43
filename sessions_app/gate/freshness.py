"""Keeps a session's preview true to its editor's level.

`Session.expected` holds the session's actors as it last saw them. Its own edits update that, so
any other difference from the level is somebody else's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from planner.scene.actors import Actor, loaded_actors, stored_actors
from planner.scene.level import Level
from planner.scene.preview import addressed
from planner.scene.wording import listed
from sessions_app.editors import registry
from sessions_app.editors.models import Editor
from sessions_app.gate import machine
from sessions_app.gate.ledger import Ledger
from sessions_app.gate.likeness import alike
from sessions_app.gate.machine import State
from sessions_app.gate.models import StoredPlan
from sessions_app.gate.wire import Decision


def refresh(ledger: Ledger, doubted: Sequence[int] = ()) -> Decision:
    """Send actions whose actors have changed back for approval, with a new preview.

    `doubted` actions go back in any case: their editor saw a change, and would refuse them again.
    """
    session, run = ledger.session, ledger.run
    running = any(step.state in (State.CLAIMED, State.UNKNOWN) for step in run.steps)
    if session.editor_id is None or running or machine.verdict(run).ended:
        return ledger.decision()
    plan, editor = session.plan, registry.locked(session.editor_id)
    if reason := elsewhere(plan, editor):
        return fail(ledger, reason)
    level = registry.level_of(editor)
    left = {i: plan.action(i) for i, step in enumerate(run.steps) if step.state is State.PENDING}
    seen = Level(loaded_actors(session.expected))
    changed = [n for n in addressed(left.values()) if not alike(seen.get(n), level.get(n))]
    changed = changed or addressed(left[index] for index in doubted)
    if not changed and not doubted:
        return ledger.decision()
    if gone := [name for name in changed if not level.get(name)]:
        return fail(ledger, f"{_titles(gone, seen)} is no longer in the level.")
    _look_again(ledger, seen, list(level.excerpt(changed)))
    affected = [
        i for i, action in left.items() if not set(changed).isdisjoint(action.params.names())
    ]
    subject = _titles(changed, level) if changed else "The level"
    reason = f"{subject} changed after the preview was made."
    return ledger.advance(
        machine.withdraw_approval(run, [*affected, *doubted]), reason, always=True
    )


def absorb(ledger: Ledger, actors: Sequence[Actor], removed: Sequence[str]) -> None:
    """Take in what the session's own actions did to the level."""
    session, plan = ledger.session, ledger.session.plan
    seen = Level(loaded_actors(session.expected))
    if any(action.params.spawned() for action in plan.all_actions()):
        restored = {name for action in plan.all_actions() for name in action.params.restored()}
        older = restored | {actor.name for actor in seen} | set(plan.created_actors)
        plan.created_actors += [actor.name for actor in actors if actor.name not in older]
        plan.save(update_fields=["created_actors"])
    observe(ledger, actors, removed)
    for actor in filter(None, map(seen.get, removed)):
        seen.remove(actor)
    expect(ledger, seen, actors)


def observe(ledger: Ledger, actors: Sequence[Actor], removed: Sequence[str]) -> None:
    """Take in what came with a session's result, unless the editor has left that level since."""
    assert ledger.session.editor_id is not None
    editor = registry.locked(ledger.session.editor_id)
    if (actors or removed) and not elsewhere(ledger.session.plan, editor):
        registry.change_level(editor, actors, removed)


def elsewhere(plan: StoredPlan, editor: Editor) -> str:
    """Why the editor's level is not the plan's, if it is not."""
    places = [(plan.project or editor.project, editor.project), (plan.map_name, editor.map_name)]
    for kind, (planned, opened) in zip(("project", "map"), places, strict=True):
        if planned != opened:
            unnamed = f"an unnamed {kind}"
            both = f"{planned or unnamed}, but the editor has {opened or unnamed}"
            return f"The plan is for {both} open."
    return ""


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
    expect(ledger, seen, actors)


def expect(ledger: Ledger, seen: Level, actors: Iterable[Actor]) -> None:
    for actor in actors:
        seen.put(actor)
    ledger.session.expected = stored_actors(seen)
    ledger.session.save(update_fields=["expected"])


def fail(ledger: Ledger, reason: str) -> Decision:
    ledger.session.denial = reason
    ledger.session.save(update_fields=["denial"])
    return ledger.advance(replace(ledger.run, denial=reason))


def _titles(names: Sequence[str], level: Level) -> str:
    return listed([actor.title if (actor := level.get(name)) else name for name in names])
