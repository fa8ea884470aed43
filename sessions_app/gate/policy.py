"""What a plan may do, and what a person must see first. Pure.

Spawn, delete and target limits count the whole plan, so splitting a request does not evade them.
Risk only ever goes up from what the plan's author claimed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from planner.modes import Mode
from planner.scene.commands import (
    Command,
    CreateActor,
    Delete,
    Duplicate,
    ModifyActor,
    Risk,
    Setting,
    Targeted,
)
from planner.scene.plan import Action
from planner.scene.scene import Scene
from planner.scene.vectors import show
from planner.scene.wording import listed, unchecked

RISK_NEEDING_APPROVAL: dict[Mode, frozenset[Risk]] = {
    Mode.CHAT: frozenset(Risk),
    Mode.AGENT: frozenset({Risk.MEDIUM, Risk.HIGH}),
}
SAFE_CLASSES = frozenset(
    {
        "Actor",
        "StaticMeshActor",
        "PointLight",
        "SpotLight",
        "DirectionalLight",
        "RectLight",
        "SkyLight",
        "ExponentialHeightFog",
        "PostProcessVolume",
        "CameraActor",
    }
)
SAFE_FOLDERS = ("/Game/", "/Engine/")


@dataclass(frozen=True)
class Limits:
    """Each is the setting of the same name, in capitals, after AGENT_POLICY_."""

    max_create_count: int
    max_duplicate_count: int
    max_target_names: int
    max_delete_by_name_count: int
    selection_target_estimate: int
    max_session_change_units: int


def setting_for(limit: str) -> str:
    return f"AGENT_POLICY_{limit.upper()}"


@dataclass(frozen=True)
class Judged:
    action: Action
    reasons: tuple[str, ...] = ()
    """Why its risk is what it is."""

    @property
    def command(self) -> Command:
        return self.action.params

    def raised(self, risk: Risk, reason: str) -> "Judged":
        action = Action.of(self.command, self.action.risk.at_least(risk))
        return Judged(action, (*self.reasons, reason))

    def becoming(self, command: Command) -> "Judged":
        return replace(self, action=Action.of(command, self.action.risk))


@dataclass(frozen=True)
class Ruling:
    judged: tuple[Judged, ...]
    caps: tuple[str, ...] = ()
    """What was cut down, and the setting that lifts each limit."""
    denial: str | None = None
    """Why none of the plan may run."""

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(judged.action for judged in self.judged)


def judge(actions: Sequence[Action], scene: Scene, limits: Limits) -> Ruling:
    plan = [Judged(Action.of(action.params, action.risk)) for action in actions]
    if denial := _forbidden_deletion(plan, limits):
        return Ruling(tuple(plan), denial=denial)
    caps = []
    for cap in _CAPS:
        plan, reasons = cap(plan, limits)
        caps += reasons
    if denial := _over_budget(plan, limits):
        return Ruling(tuple(plan), tuple(caps), denial)
    # A plan that was cut is no longer what was asked for, so all of it waits for a person.
    for reason in caps:
        plan = [judged.raised(Risk.MEDIUM, reason) for judged in plan]
    return Ruling(tuple(_assessed(judged, scene) for judged in plan), tuple(caps))


def needs_approval(action: Action, mode: Mode) -> bool:
    return action.risk in RISK_NEEDING_APPROVAL[mode]


def change_units(command: Command, limits: Limits) -> int:
    return command.units(len(command.names()) or limits.selection_target_estimate)


def _over(amount: int, what: str, limits: Limits, limit: str) -> str:
    return f"{amount} {what} is over the limit of {getattr(limits, limit)} ({setting_for(limit)})"


def _distinct(plan: Sequence[Judged]) -> list[str]:
    return list(dict.fromkeys(n.casefold() for judged in plan for n in judged.command.names()))


# Denials


def _forbidden_deletion(plan: list[Judged], limits: Limits) -> str | None:
    deletions = [judged for judged in plan if isinstance(judged.command, Delete)]
    if not all(judged.command.names() for judged in deletions):
        return "A delete must name its actors. Select them or name them, and ask again."
    doomed = len(_distinct(deletions))
    if doomed > limits.max_delete_by_name_count:
        return f"Deleting {_over(doomed, 'actors', limits, 'max_delete_by_name_count')}."
    return None


def _over_budget(plan: list[Judged], limits: Limits) -> str | None:
    units = sum(change_units(judged.command, limits) for judged in plan)
    if units > limits.max_session_change_units:
        return f"A plan of {_over(units, 'change units', limits, 'max_session_change_units')}."
    return None


# Caps

Capped = tuple[list[Judged], list[str]]


def _cap_spawns(plan: list[Judged], limits: Limits) -> Capped:
    wanted = sum(j.command.count for j in plan if isinstance(j.command, CreateActor))
    if wanted <= limits.max_create_count:
        return plan, []
    kept, room = [], limits.max_create_count
    for judged in plan:
        if not isinstance(judged.command, CreateActor):
            kept.append(judged)
        elif count := min(judged.command.count, room):
            kept.append(judged.becoming(judged.command.model_copy(update={"count": count})))
            room -= count
    return kept, [f"Creating {_over(wanted, 'actors', limits, 'max_create_count')}."]


def _cap_copies(plan: list[Judged], limits: Limits) -> Capped:
    limit = limits.max_duplicate_count
    wanted = max((j.command.count for j in plan if isinstance(j.command, Duplicate)), default=0)
    if wanted <= limit:
        return plan, []
    kept = [
        judged.becoming(judged.command.model_copy(update={"count": limit}))
        if isinstance(judged.command, Duplicate) and judged.command.count > limit
        else judged
        for judged in plan
    ]
    return kept, [f"Making {_over(wanted, 'copies', limits, 'max_duplicate_count')}."]


def _cap_targets(plan: list[Judged], limits: Limits) -> Capped:
    wanted = _distinct(plan)
    if len(wanted) <= limits.max_target_names:
        return plan, []
    kept, allowed = [], set(wanted[: limits.max_target_names])
    for judged in plan:
        command = judged.command
        if not isinstance(command, Targeted) or not command.names():
            kept.append(judged)
        elif names := [name for name in command.names() if name.casefold() in allowed]:
            kept.append(judged.becoming(command.aimed_at(names)))
    return kept, [f"Editing {_over(len(wanted), 'actors', limits, 'max_target_names')}."]


def _cap_settings(plan: list[Judged], limits: Limits) -> Capped:
    kept, reasons = [], []
    for judged in plan:
        command = judged.command
        if isinstance(command, Setting):
            low, high = command.bounds
            if not low <= command.value <= high:
                reasons.append(
                    f"The {command.noun} {show(command.value)} is outside the editor's range"
                    f" of {show(low)} to {show(high)}."
                )
                command = command.set_to(float(min(max(command.value, low), high)))
        kept.append(judged if command is judged.command else judged.becoming(command))
    return kept, reasons


_CAPS: tuple[Callable[[list[Judged], Limits], Capped], ...] = (
    _cap_spawns,
    _cap_copies,
    _cap_targets,
    _cap_settings,
)


# Risks


def _assessed(judged: Judged, scene: Scene) -> Judged:
    for risk, reason in _risks(judged.command, scene):
        judged = judged.raised(risk, reason)
    return judged


def _risks(command: Command, scene: Scene) -> Iterator[tuple[Risk, str]]:
    if isinstance(command, Delete):
        yield Risk.HIGH, "It deletes actors."
    elif command.risk() is not Risk.LOW:
        yield command.risk(), "It adds many actors at once."
    if isinstance(command, CreateActor) and not _is_safe_class(command.actor_class):
        yield Risk.HIGH, f"{command.actor_class} is not one of the engine's basic classes."
    for path in command.asset_paths():
        if not path.startswith(SAFE_FOLDERS) or ".." in path:
            yield Risk.HIGH, f"{path} is outside {' and '.join(SAFE_FOLDERS)}."
    may_stray = isinstance(command, ModifyActor) and scene.selection
    if may_stray and (names := listed(unchecked(command, scene.level))):
        yield Risk.MEDIUM, f"If nothing is called {names}, the plugin moves the selection instead."


def _is_safe_class(actor_class: str) -> bool:
    return actor_class.removeprefix("/Script/Engine.") in SAFE_CLASSES
