"""Gives the sessions of release 0.1.0 what undo and expiry now read."""

from datetime import timedelta
from typing import Any

from django.db import migrations
from django.utils import timezone

_TRANSFORMS = {
    "deltaLocation": "location",
    "deltaRotation": "rotation",
    "deltaScale": "scale",
    "scale": "scale",
}
_WRITES = {
    "scene.modifyComponent": ("components",),
    "scene.setComponentMaterial": ("components",),
    "scene.setComponentStaticMesh": ("components",),
    "scene.addActorTag": ("tags",),
    "scene.removeActorTag": ("tags",),
    "scene.setActorFolder": ("folder",),
    "scene.addActorLabelPrefix": ("label",),
    "scene.renameActor": ("label",),
    "scene.setDirectionalLightIntensity": ("intensity",),
    "scene.setFogDensity": ("density",),
    "scene.setPostProcessExposureCompensation": ("exposureCompensation",),
}


def _written(actions: list[dict[str, Any]]) -> dict[str, set[str]]:
    """The fields that these actions write, by actor."""
    written: dict[str, set[str]] = {}
    for action in actions:
        params, fields = action["params"], set(_WRITES.get(action["command"], ()))
        if action["command"] in ("scene.modifyActor", "scene.modifyComponent"):
            fields |= {field for key, field in _TRANSFORMS.items() if key in params}
        if action["command"] == "scene.setLight":
            fields |= {"color", "intensity"} & params.keys()
        for name in params.get("actorNames", ()):
            written.setdefault(name, set()).update(fields)
    return written


def _changes(session: Any, ran: int) -> dict[str, Any]:
    """That release kept whole actors, with other people's edits in them. Those are left out."""
    written = _written(session.plan.actions[:ran])
    old = {actor["name"]: actor for actor in session.plan.before}
    new = {actor["name"]: actor for actor in session.expected}
    for name in old.keys() & new.keys():
        ours = written.get(name, set())
        old[name] = {key: value for key, value in old[name].items() if key in ours} | {
            key: value for key, value in new[name].items() if key not in ours
        }
    return {
        "before": [actor for name, actor in old.items() if actor != new.get(name)],
        "after": [actor for name, actor in new.items() if actor != old.get(name)],
    }


def fill_in(apps: Any, schema_editor: Any) -> None:
    sessions = apps.get_model("sessions_app", "Session").objects.all()
    begun = sessions.exclude(editor=None).exclude(plan__outcome="not applied")
    for session_id in list(begun.values_list("id", flat=True)):
        session = sessions.select_related("plan").get(pk=session_id)
        ran = session.actions.filter(state="succeeded").count()
        sessions.filter(pk=session_id).update(changes=_changes(session, ran))

    undone = set()
    undos = sessions.exclude(undoes=None).filter(plan__outcome="applied").order_by("-created_at")
    for undo, target in undos.values_list("id", "undoes"):
        if undo not in undone:
            undone.add(target)
    for session_id in undone:
        sessions.filter(pk=session_id).update(undone=True)

    # Nothing expired before, so whatever is open gets time to be decided after the upgrade.
    still_open = sessions.filter(status__in=("awaiting_approval", "ready_to_execute"), editor=None)
    still_open.update(kept_until=timezone.now() + timedelta(days=7))


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0008_requests_and_changes")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
