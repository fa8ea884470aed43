"""The Workspace's editor picker: who is connected, what waits for them, and what is selected."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import F

from planner.scene.wording import listed
from sessions_app.callers import Caller
from sessions_app.gate.locking import visible_to
from sessions_app.gate.machine import Status
from sessions_app.levels import access, store
from sessions_app.levels.models import Editor

_LISTED = 50


@dataclass(frozen=True)
class Option:
    editor: Editor
    stranded: int
    """Approved sessions that wait for it to connect."""


def picker(editor: Editor, by: Caller) -> dict[str, Any]:
    recent = access.visible_to(by).defer("assets", "selection", "commands")
    editors = list(recent.order_by(F("last_seen_at").desc(nulls_first=True))[:_LISTED])
    editors.sort(key=lambda other: (not other.is_sandbox, other.project.casefold(), other.id))
    away = [other.id for other in (editor, *editors) if not other.connected]
    ready = visible_to(by).filter(status=Status.READY, claimed_until=None, editor__in=away)
    stranded = Counter(ready.values_list("editor", flat=True))
    selected = [actor.title for actor in store.selected(editor)]
    return {
        "chosen": Option(editor, stranded[editor.id]),
        "editors": [Option(other, stranded[other.id]) for other in editors],
        "selected_there": listed(selected) if selected else "",
    }
