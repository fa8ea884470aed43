"""Which editors there are, and what is in their levels."""

import re
import threading
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone

from planner.scene.actors import Actor, loaded_actors, stored_actors
from planner.scene.commands import COMMANDS
from planner.scene.level import Assets, Level
from planner.scene.level_file import LevelFile
from sessions_app import callers, live
from sessions_app.callers import Caller
from sessions_app.levels.models import SANDBOX, Editor, EditorActor
from sessions_app.levels.wire import EditorAssets, LevelUpload, Registration

__all__ = [
    "SANDBOX",
    "change_assets",
    "change_level",
    "export_level",
    "find",
    "import_level",
    "level_of",
    "locked",
    "owned",
    "previewed",
    "register",
    "replaceable",
    "reset_sandbox",
    "select",
    "selected",
    "visible_to",
]

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_LEVELS_KEPT = 8
_LONGEST_KEY = 500

_levels: dict[str, tuple[UUID, Level]] = {}
_levels_lock = threading.Lock()


def visible_to(caller: Caller) -> QuerySet[Editor]:
    if not Editor.objects.filter(pk=SANDBOX).exists():
        reset_sandbox(only_if_missing=True)
    return _within_reach(caller)


def find(editor_id: str, by: Caller) -> Editor:
    editor = _within_reach(by).filter(pk=editor_id).first()
    if editor is None and editor_id == SANDBOX:
        return reset_sandbox(only_if_missing=True)
    if editor is None:
        raise Http404(f"There is no editor {editor_id[:100]}; GET /v1/editors lists yours.")
    return _current(editor)


def owned(editor_id: str, by: Caller) -> Editor:
    """The editor that the caller may speak for. Seeing one is not enough."""
    editor = find(editor_id, by)
    callers.require_person(by, "speak for an editor")
    if editor.owner_id != by.pk:
        raise PermissionDenied(f"Only the account that registered {editor} may speak for it.")
    return editor


def replaceable(editor_id: str, by: Caller) -> Editor:
    """The editor whose whole level the caller may replace, which passes no gate."""
    if editor_id != SANDBOX:
        return owned(editor_id, by)
    callers.require_person(by, "replace the sandbox's level")
    return find(SANDBOX, by)


def previewed(editor_id: str, by: Caller) -> Editor:
    """As `find`, but an approver also sees the level behind any session."""
    shown = Editor.objects.filter(pk=editor_id, sessions__isnull=False)
    editor = shown.first() if callers.decides(by) else None
    return _current(editor) if editor else find(editor_id, by)


def locked(editor_id: str) -> Editor:
    """The editor, held until the transaction ends. Lock a session, its editor, then its chat."""
    # no_key: a new plan that names the editor must not wait for it, since it holds its chat.
    return _current(Editor.objects.select_for_update(no_key=True).get(pk=editor_id))


def register(editor_id: str, registration: Registration, *, by: Caller) -> Editor:
    callers.require_person(by, "register an editor")
    if not _ID.fullmatch(editor_id):
        raise ValidationError("An editor's id is up to 100 letters, digits, dots, _ and -.")
    if editor_id == SANDBOX:
        raise ValidationError(
            "The sandbox is built in. PUT /v1/editors/sandbox/level gives it another level."
        )
    with transaction.atomic():
        Editor.objects.get_or_create(pk=editor_id, defaults={"owner_id": by.pk})
        editor = locked(editor_id)
        if editor.owner_id != by.pk:
            raise PermissionDenied(f"The id {editor_id} belongs to someone else. Choose another.")
        editor.project, editor.commands = registration.project, list(registration.commands)
        level = registration.level.to_level() if registration.level else level_of(editor).copy()
        if registration.assets:
            level.assets = _merged(level.assets, registration.assets)
        editor.last_seen_at = timezone.now()
        _replace_level(editor, level)
        if registration.level or registration.selection is not None:
            select(editor, registration.selection or ())
    return editor


def import_level(editor: Editor, data: object) -> Editor:
    """Nothing is stored unless the whole file is sound."""
    level = LevelUpload.model_validate(data).to_level()
    with transaction.atomic():
        editor = locked(editor.id)
        _replace_level(editor, level)
    return editor


def export_level(editor: Editor) -> dict[str, Any]:
    header = LevelFile.of(_level(editor, ())).dump()
    return header | {"actors": _stored(editor)}


def reset_sandbox(*, only_if_missing: bool = False) -> Editor:
    sample = files(__package__).joinpath("sandbox_level.json").read_bytes()
    with transaction.atomic():
        _, created = Editor.objects.get_or_create(pk=SANDBOX, defaults={"project": "Sandbox"})
        editor = locked(SANDBOX)
        if created or not only_if_missing:
            _replace_level(editor, LevelFile.model_validate_json(sample).to_level())
    return editor


def level_of(editor: Editor) -> Level:
    """Shared between requests, so copy it before applying anything."""
    revision, level = _levels.get(editor.id, (None, None))
    if level is None or revision != editor.revision:
        level = _level(editor, loaded_actors(_stored(editor)))
        _keep(editor, level)
    return level


def change_level(editor: Editor, actors: Iterable[Actor], removed: Iterable[str] = ()) -> Level:
    """Add or replace some actors and remove others, in the level of an editor that is `locked`."""
    level, actors = level_of(editor).copy(), list(actors)
    gone = list(filter(None, map(level.get, removed)))
    for actor in gone:
        level.remove(actor)
    for actor in actors:
        level.put(actor)
    rows = {_key(actor.name): None for actor in gone} | _rows(actors)
    EditorActor.objects.bulk_create(
        (EditorActor(editor=editor, key=key, data=data) for key, data in rows.items()),
        update_conflicts=True,
        unique_fields=["editor", "key"],
        update_fields=["data"],
    )
    _revise(editor, level)
    return level


def change_assets(editor: Editor, lists: EditorAssets) -> None:
    """Replace the lists that are given, for an editor that is `locked`."""
    level = level_of(editor).copy()
    level.assets = _merged(level.assets, lists)
    editor.assets = asdict(level.assets)
    editor.save(update_fields=["assets"])
    _revise(editor, level)


def select(editor: Editor, names: Iterable[str]) -> None:
    editor.selection = list(dict.fromkeys(names))
    editor.save(update_fields=["selection"])
    transaction.on_commit(partial(live.publish, "selection"))


def selected(editor: Editor) -> list[Actor]:
    """A selection may name actors that have since gone, or have not been sent yet."""
    if not editor.selection:
        return []
    return list(filter(None, map(level_of(editor).get, editor.selection)))


def _merged(assets: Assets, lists: EditorAssets) -> Assets:
    return replace(assets, **lists.model_dump(by_alias=False, exclude_unset=True))


def _within_reach(caller: Caller) -> QuerySet[Editor]:
    editors = Editor.objects.all()
    return editors if caller.is_superuser else editors.filter(Q(owner=caller.pk) | Q(pk=SANDBOX))


def _current(editor: Editor) -> Editor:
    """The sandbox runs every command of this release, whichever release stored it."""
    if editor.is_sandbox:
        editor.commands = list(COMMANDS)
    return editor


def _replace_level(editor: Editor, level: Level) -> None:
    editor.actors.all().delete()
    EditorActor.objects.bulk_create(
        EditorActor(editor=editor, key=key, data=data) for key, data in _rows(level).items()
    )
    editor.map_name, editor.level_name = level.map_name or "", level.level_name or ""
    editor.assets = asdict(level.assets)
    editor.save()
    _revise(editor, level)


def _revise(editor: Editor, level: Level) -> None:
    editor.revision, editor.updated_at = uuid4(), timezone.now()
    editor.save(update_fields=["revision", "updated_at"])
    _keep(editor, level)
    transaction.on_commit(partial(live.publish, "editors"))


def _keep(editor: Editor, level: Level) -> None:
    with _levels_lock:
        _levels.pop(editor.id, None)
        _levels[editor.id] = editor.revision, level
        if len(_levels) > _LEVELS_KEPT:
            del _levels[next(iter(_levels))]


def _rows(actors: Iterable[Actor]) -> dict[str, dict[str, Any] | None]:
    return {_key(data["name"]): data for data in stored_actors(actors)}


def _key(name: str) -> str:
    """PostgreSQL cannot index a text of more than about 2,700 bytes."""
    key = name.casefold()
    return key if len(key) <= _LONGEST_KEY else sha256(key.encode()).hexdigest()


def _stored(editor: Editor) -> list[dict[str, Any]]:
    return list(filter(None, editor.actors.values_list("data", flat=True)))


def _level(editor: Editor, actors: Iterable[Actor]) -> Level:
    return Level(
        actors,
        complete=True,
        assets=Assets(**{kind: tuple(paths) for kind, paths in editor.assets.items()}),
        map_name=editor.map_name or None,
        level_name=editor.level_name or None,
    )
