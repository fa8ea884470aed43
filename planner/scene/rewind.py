"""Takes many edits back at once, and says which values cannot go back.

The edits are walked newest first. A value goes back while it holds what the edit left. Once it
does not, somebody else has changed it, and it stays.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from planner.scene import compare, hierarchy
from planner.scene.actors import Actor
from planner.scene.changes import Change, having
from planner.scene.level import Level
from planner.wire.shapes import Wire


class LeftOut(Wire):
    """Something that a rollback would leave as it is."""

    name: str
    label: str
    reason: str

    def __str__(self) -> str:
        return f"{self.label}: {self.reason}."


@dataclass(frozen=True)
class Rewound:
    changes: list[Change]
    """What the edits come to: each actor as it would be without them, and as it is."""
    revertible: list[Change]
    """The same, without what this editor cannot take back."""
    left_out: list[LeftOut]


def rewind(changes: Sequence[Change], level: Level, *, can_restore: bool) -> Rewound:
    """`changes` are oldest first. Those that one edit made may be in any order."""
    by_actor: dict[str, list[Change]] = {}
    for change in changes:
        key = change.actor.name.casefold()
        # Deleted actors come back in the order in which they went.
        earlier = by_actor.pop(key, []) if change.after is None else by_actor.get(key, [])
        earlier.append(change)
        by_actor[key] = earlier
    net, left_out = {}, list[LeftOut]()
    for key, own in by_actor.items():
        now = level.get(key)
        was, reasons = _without(own, now)
        left_out += (_left(now or own[-1].actor, reason) for reason in reasons)
        if was != now:
            net[key] = Change(was, now)
    revertible = dict(net)
    for key, change in net.items():
        if change.before and not can_restore and (not change.after or is_replaced(change)):
            del revertible[key]
            left_out.append(_left(change.actor, "only the editor can bring a deleted actor back"))
    left_out += _keep_parents(revertible, level)
    left_out += _forget_lost_parents(revertible, level)
    return Rewound(list(net.values()), list(revertible.values()), left_out)


def is_replaced(change: Change) -> bool:
    """Whether another actor has taken the name, so that no values could turn one into the other."""
    old, new = change.before, change.after
    if old is None or new is None:
        return False
    return old.actor_class != new.actor_class or not compare.same_actor(old, new)


def is_rebuilt(change: Change) -> bool:
    """As `is_replaced`, and also if it has other parts, as after an import."""
    old, new = change.before, change.after
    return bool(old and new and (is_replaced(change) or _build(old) != _build(new)))


def _build(actor: Actor) -> object:
    parts = [
        (part.name, part.component_class, len(part.materials or ()))
        for part in actor.components or ()
    ]
    numbers = (actor.intensity, actor.density, actor.exposure_compensation)
    has = [number is not None for number in numbers]
    return actor.name, actor.guid, actor.bounds, actor.base_classes, parts, has


def _without(changes: Sequence[Change], now: Actor | None) -> tuple[Actor | None, list[str]]:
    """One actor before these edits of it, and why any of them stay."""
    actor, kept = now, dict[str, None]()
    is_new = changes[0].before is None
    for change in reversed(changes):
        old, new = change.before, change.after
        if new is None:
            if actor and old and not compare.alike(old, actor):
                return now, ["its name is in use again"]
            actor = old
        elif actor is None or not compare.same_actor(new, actor):
            if now and actor is None:
                continue
            return now, [] if is_new else ["someone else has deleted it since"]
        else:
            theirs = [row.field for row in compare.differences(new, actor)]
            if old is None or is_replaced(change):
                if theirs or kept:
                    return now, [_changed_since([*kept, *theirs])]
                actor = old
            elif is_rebuilt(change) and not (theirs or kept):
                actor = old
            else:
                kept |= dict.fromkeys(str(k) for k in change.changed() if str(k) in theirs)
                actor = having(actor, old, (k for k in change.changed() if str(k) not in kept))
    return actor, [_changed_since(kept)] if kept else []


def _keep_parents(net: dict[str, Change], level: Level) -> list[LeftOut]:
    """A new actor stays if something that stays hangs from it."""
    left_out = []
    made = [change.after for change in net.values() if change.after and not change.before]
    for actor in reversed(hierarchy.parents_first(level, made)):
        for child in hierarchy.children(level, actor):
            change = net.get(child.name.casefold())
            if change is None or (change.before and change.before.parent == child.parent):
                del net[actor.name.casefold()]
                left_out.append(_left(actor, f"{child.title} has been attached to it since"))
                break
    return left_out


def _forget_lost_parents(net: dict[str, Change], level: Level) -> list[LeftOut]:
    def will_exist(name: str) -> bool:
        change = net.get(name.casefold())
        return bool(change.before if change else level.get(name))

    left_out = []
    for key, change in list(net.items()):
        if (was := change.before) and was.parent and not will_exist(was.parent):
            left_out.append(_left(was, "what it was attached to is gone"))
            net[key] = Change(replace(was, parent=None), change.after)
    return left_out


def _changed_since(fields: Iterable[str]) -> str:
    return f"someone else has changed its {', '.join(dict.fromkeys(fields))} since"


def _left(actor: Actor, reason: str) -> LeftOut:
    return LeftOut(name=actor.name, label=actor.title, reason=reason)
