"""Holds what an editor did against the preview, and flags the session where they differ."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from planner import prepared
from planner.scene import compare as likeness
from planner.scene.actors import Actor, loaded_actors
from planner.scene.compare import Mismatch
from planner.scene.level import CannotApply, Level
from planner.scene.preview import Change, applied, compare, preview
from sessions_app.chats.models import Chat
from sessions_app.gate import freshness, machine
from sessions_app.gate.decisions import differing
from sessions_app.gate.locking import Kind, LockedSession, lock_session
from sessions_app.gate.machine import State
from sessions_app.gate.models import StoredPlan
from sessions_app.levels import store
from sessions_app.levels.models import Editor

MAX_DIFFERENCES = 100

_SELECTION_ROUTE = "/v1/session/next"


def read_back(
    locked: LockedSession, indexes: Sequence[int], actors: Sequence[Actor], removed: Sequence[str]
) -> list[Mismatch]:
    """Take in the values that an editor read after a batch. An actor left out has not changed."""
    seen, level = Level(loaded_actors(locked.session.expected)), _level(locked)
    changes = _previewed(locked, indexes)
    wanted = {change.actor.name: change.after for change in changes if change.before}
    reported, gone = Level(actors), {name.casefold() for name in removed}
    found = []
    for old in seen:
        now = None if old.name.casefold() in gone else reported.get(old.name) or old
        found += likeness.mismatches(wanted.get(old.name, old), now)
    others = Level(actor for actor in actors if not seen.get(actor.name))
    new = (change.actor for change in changes if not change.before)
    for expected, actual in likeness.paired(new, list(others)):
        found += likeness.new_mismatches(expected, actual)
        if actual:
            others.remove(actual)
    for actor in others:
        found += likeness.mismatches(level.get(actor.name), actor)
    for name in removed:
        if not seen.get(name):
            found += likeness.mismatches(level.get(name), None)
    # They stay out of the session's own actors, or an undo would take them for new and delete them.
    bystanders = Level(actor for actor in others if level.get(actor.name))
    freshness.absorb(locked, [actor for actor in actors if not bystanders.get(actor.name)], removed)
    freshness.observe(locked, list(bystanders), ())
    return found


def assume(locked: LockedSession, indexes: Sequence[int]) -> None:
    """Success came with no values, so take it that the preview came true until a level says.

    New actors are left out: only the editor knows their names, and its next level will have them.
    """
    changes = [change for change in _previewed(locked, indexes) if change.before]
    kept = [change.after for change in changes if change.after]
    freshness.absorb(locked, kept, [change.actor.name for change in changes if not change.after])
    await_values(locked, [*locked.session.assumed, *(change.actor.name for change in changes)])


def take_on_trust(locked: LockedSession, indexes: Sequence[int]) -> list[Mismatch]:
    """A person says that a batch ran. What the editor has sent since outranks the preview."""
    editor = _editor(locked)
    level = store.level_of(editor)
    changes = [change for change in _previewed(locked, indexes) if change.before]
    now = {change.actor.name: level.get(change.actor.name) for change in changes}
    heard = any(not likeness.alike(change.before, now[change.actor.name]) for change in changes)
    if freshness.elsewhere(locked.session.plan, editor) or not (heard or editor.connected):
        assume(locked, indexes)
        return []
    gone = [name for name, actor in now.items() if actor is None]
    freshness.absorb(locked, list(filter(None, now.values())), gone)
    return [m for c in changes for m in likeness.mismatches(c.after, now[c.actor.name])]


def verify(locked: LockedSession, held: Level, sent: Level, names: Sequence[str] | None) -> None:
    """Check assumed values against a snapshot of `names`, or of the whole level.

    `held` is the level before the snapshot. Where it has moved on, a later session answers for it.
    """
    session = locked.session
    before, seen = session.plan.level_before(), Level(loaded_actors(session.expected))
    covered = {name.casefold() for name in (session.assumed if names is None else names)}
    due = [name for name in session.assumed if name.casefold() in covered]
    found, wrong = [], []
    for name in due:
        expected = seen.get(name)
        ours = {m.field for m in likeness.mismatches(before.get(name), expected)}
        ours -= {m.field for m in likeness.mismatches(expected, held.get(name))}
        if rows := [m for m in likeness.mismatches(expected, sent.get(name)) if m.field in ours]:
            found += rows
            wrong.append(name)
    await_values(locked, [name for name in session.assumed if name not in due])
    # With steps still to run, the difference must stay, to send those back for approval.
    if wrong and machine.verdict(locked.run).ended:
        freshness.expect(locked, seen, sent.excerpt(wrong))
    flag(locked, found)


def check_selection(chat: Chat, selection: Sequence[Actor]) -> None:
    """The stock plugin's only snapshot is the selection that comes with its next request.

    People edit in between, so only a value that is still just as it was counts as a difference.
    """
    if not any(actor.location is not None for actor in selection):
        return
    last = next(iter(_last_plan(chat.pk)), None)
    if not last or not last[0] or last[1] or last[2] != StoredPlan.Outcome.APPLIED:
        return
    with lock_session(last[0], by=None, route=_SELECTION_ROUTE) as locked:
        plan, now, found = locked.session.plan, Level(selection), []
        try:
            changes = preview(plan.all_actions(), plan.level_before())
        except CannotApply:
            return
        for change in changes:
            if change.before and change.after and (actor := now.get(change.actor.name)):
                unmoved = {(row.field, row.before) for row in change.differences()}
                rows = likeness.mismatches(change.after, actor)
                found += [row for row in rows if (row.field, row.actual) in unmoved]
        flag(locked, found)


@prepared.select
def _last_plan(chat_id: UUID) -> QuerySet[StoredPlan, Any]:
    plans = StoredPlan.objects.filter(chat=chat_id).order_by("-id")
    return plans.values_list("session", "editor", "outcome")[:1]


def flag(locked: LockedSession, found: Sequence[Mismatch]) -> None:
    """Put differences into the decision, the record and the chat."""
    if not found:
        return
    session, text = locked.session, differing(found)
    session.differences = [*session.differences, *(m.dump() for m in found)][:MAX_DIFFERENCES]
    session.save(update_fields=["differences"])
    ran = sum(step.state is State.SUCCEEDED for step in locked.run.steps)
    locked.record(Kind.DIFFERED, max(ran - 1, 0), " ".join(map(str, found[:MAX_DIFFERENCES])))
    locked.tell(locked.advance(locked.run, always=True), text)


def _editor(locked: LockedSession) -> Editor:
    assert locked.session.editor_id is not None
    return store.locked(locked.session.editor_id)


def _level(locked: LockedSession) -> Level:
    return store.level_of(_editor(locked))


def _previewed(locked: LockedSession, indexes: Sequence[int]) -> list[Change]:
    seen = Level(loaded_actors(locked.session.expected), assets=_level(locked).assets)
    try:
        return compare(seen, applied(map(locked.session.plan.action, indexes), seen))
    except CannotApply:
        return []


def await_values(locked: LockedSession, names: Sequence[str]) -> None:
    session = locked.session
    session.assumed = list(dict.fromkeys(names))
    session.unverified = bool(names)
    session.save(update_fields=["assumed", "unverified"])
