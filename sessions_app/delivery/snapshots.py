"""What an editor says about its level: all of it, or what has changed."""

from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction

from planner.scene.level import Level
from sessions_app.callers import Caller
from sessions_app.gate import freshness, outcomes
from sessions_app.gate.locking import lock_session
from sessions_app.gate.models import Session
from sessions_app.gate.steps import Conflict
from sessions_app.levels import store
from sessions_app.levels.models import Editor
from sessions_app.levels.wire import LevelChanges, Registration

LEVEL_ROUTE = "/v1/editors/level"


def register(editor_id: str, registration: Registration, *, by: Caller) -> Editor:
    held = _held(editor_id) if registration.level else None
    editor = store.register(editor_id, registration, by=by)
    _verify(editor, held)
    return editor


def replace(editor: Editor, data: object) -> Editor:
    held = _held(editor.id)
    editor = store.import_level(editor, data)
    _verify(editor, held)
    return editor


def change(editor: Editor, changes: LevelChanges) -> Editor:
    names = [*(actor.name for actor in changes.actors), *changes.removed]
    held = _held(editor.id) if names else None
    with transaction.atomic():
        editor = store.locked(editor.id)
        if (changes.map_name or "") != editor.map_name:
            raise Conflict(
                f"The changes are for {changes.map_name or 'an unnamed map'}, but {editor}"
                f" registered {editor.map_name or 'an unnamed map'}. Register again."
            )
        if names:
            _check_the_size(store.change_level(editor, changes.actors, changes.removed))
        if changes.assets:
            store.change_assets(editor, changes.assets)
        if changes.selection is not None:
            store.select(editor, changes.selection)
    _verify(editor, held, names)
    return editor


def _check_the_size(level: Level) -> None:
    if len(level) > (limit := settings.AGENT_MAX_LEVEL_ACTORS):
        raise ValidationError(
            f"The level would have {len(level):,} actors, and the limit is {limit:,}"
            " (AGENT_MAX_LEVEL_ACTORS)."
        )


def _held(editor_id: str) -> Level | None:
    """The level as it stands, if any of it rests on an editor's word alone."""
    if not Session.objects.filter(editor=editor_id, unverified=True).exists():
        return None
    return store.level_of(Editor.objects.get(pk=editor_id))


def _verify(editor: Editor, held: Level | None, names: Sequence[str] | None = None) -> None:
    """Apart from the snapshot's transaction, since a session is locked before its editor."""
    if held is None:
        return
    sent = store.level_of(editor)
    waiting = Session.objects.filter(editor=editor, unverified=True)
    for session_id in waiting.values_list("id", flat=True):
        with lock_session(session_id, by=None, route=LEVEL_ROUTE) as locked:
            if freshness.elsewhere(locked.session.plan, editor):
                outcomes.await_values(locked, ())
            else:
                outcomes.verify(locked, held, sent, names)
