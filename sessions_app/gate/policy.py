"""What a plan may do, and what a person must see first. Pure.

Limits count the whole plan, so splitting a request into steps does not evade them. Risk only ever
goes up from what the plan's author claimed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

from planner.modes import Mode
from planner.scene.commands import Effects, Risk
from planner.scene.commands.population import ADDS_MANY, MANY_SPAWNS
from planner.scene.level import is_new_actor
from planner.scene.plan import Action, Step
from planner.scene.scene import Scene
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
FAR_CENTIMETRES = 100_000


class OverLimit(StrEnum):
    """What becomes of a plan that passes a limit."""

    CUT = "cut"  # it is cut down, or denied where cutting makes no sense
    ASK = "ask"  # it is kept whole and waits for a person, unless an admin set that limit
    DENY = "deny"  # for a plan that holds an undo: half an undo is no undo
    WAIVE = "waive"  # for an undo: whatever was allowed can be undone, once a person agrees


@dataclass(frozen=True)
class Limits:
    """Each number is the setting of the same name, in capitals, after AGENT_POLICY_."""

    max_create_count: int
    max_duplicate_count: int
    max_target_names: int
    max_delete_by_name_count: int
    selection_target_estimate: int
    max_session_change_units: int
    max_approved_actors: int = 0
    hard: frozenset[str] = frozenset()
    """The limits that an admin has set, which no approval lifts."""
    level_size: int | None = None


def setting_for(limit: str) -> str:
    return f"AGENT_POLICY_{limit.upper()}"


@dataclass(frozen=True)
class Ruling:
    steps: tuple[Step, ...]
    caps: tuple[str, ...] = ()
    """What was cut down, and the setting that lifts each limit."""
    denial: str | None = None
    """Why none of the plan may run."""

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step.action for step in self.steps)


def judge(
    steps: Sequence[Step],
    scene: Scene,
    limits: Limits,
    over_limit: OverLimit = OverLimit.CUT,
    done: int = 0,
) -> Ruling:
    """The first `done` steps have run. They count against the limits, and are left out."""
    plan, caps, passed = list(steps), list[str](), list[str]()
    if any(each.destroys and each.on_selection for each in _effects(plan)):
        return _denied("A delete must name its actors. Select them or name them, and ask again.")
    for limit in _LIMITS:
        allowed = getattr(limits, limit.name)
        if (amount := limit.count(_effects(plan), limits)) <= allowed:
            continue
        over = f"{limit.wording.format(amount)} is over the limit of {allowed:,}"
        over += f" ({setting_for(limit.name)})."
        if _may_ask(limit.name, limits, over_limit):
            passed.append(over)
        elif limit.cut is None or over_limit is OverLimit.DENY:
            return _denied(over)
        else:
            plan = list(limit.cut(plan, allowed))
            caps.append(over)
    if denial := _too_large(
        plan, scene, limits, done, bool(passed) and over_limit is OverLimit.ASK
    ):
        return _denied(denial)
    if caps and _numbers_shift(steps, plan):
        return _denied(f"{' '.join(caps)} It cannot be cut, since it edits its new actors.")
    plan = plan[done:]
    if over_limit is not OverLimit.WAIVE:
        plan, caps = _within_range(plan, caps)
    # A plan that was cut is no longer what was asked for, so all of it waits for a person.
    overall = [*((Risk.MEDIUM, cap) for cap in caps), *((Risk.HIGH, over) for over in passed)]
    overall += _risks_of_the_whole(plan, scene)
    return Ruling(tuple(_assessed(step, scene, overall) for step in plan), tuple(caps))


def needs_approval(action: Action, mode: Mode) -> bool:
    return not action.params.harmless and action.risk in RISK_NEEDING_APPROVAL[mode]


def change_units(effects: Effects, limits: Limits) -> int:
    targets = limits.selection_target_estimate if effects.on_selection else len(_targets(effects))
    return len(effects.creates) + len(effects.restores) + targets * (effects.copies or 1)


def breadth(steps: Sequence[Step]) -> int:
    """What a plan adds to its client's running total. Edits of a few actors add nothing."""
    effects = _effects(steps)
    edited = len(_distinct(effects))
    return sum(each.added for each in effects) + (edited if edited > MANY_SPAWNS else 0)


def _denied(reason: str) -> Ruling:
    return Ruling((), denial=reason)


def _effects(plan: Sequence[Step]) -> list[Effects]:
    return [step.command.effects() for step in plan]


def _targets(effects: Effects) -> tuple[str, ...]:
    return (*effects.writes, *effects.deletes, *(effects.reads if effects.copies else ()))


def _distinct(effects: Sequence[Effects]) -> list[str]:
    names = (name.casefold() for each in effects for name in _targets(each))
    return list(dict.fromkeys(name for name in names if not is_new_actor(name)))


# Limits


def _may_ask(limit: str, limits: Limits, over_limit: OverLimit) -> bool:
    asks = over_limit is OverLimit.ASK and limits.max_approved_actors > 0
    return over_limit is OverLimit.WAIVE or (asks and limit not in limits.hard)


def _cut_spawns(plan: list[Step], room: int) -> Iterator[Step]:
    for step in plan:
        if not (wanted := len(step.command.effects().creates)):
            yield step
        elif count := min(wanted, room):
            yield step.becoming(step.command.making(count))
            room -= count


def _cut_copies(plan: list[Step], most: int) -> Iterator[Step]:
    for step in plan:
        too_many = step.command.effects().copies > most
        yield step.becoming(step.command.making(most)) if too_many else step


def _cut_targets(plan: list[Step], most: int) -> Iterator[Step]:
    dropped = set(_distinct(_effects(plan))[most:])
    for step in plan:
        if command := step.command.renamed(lambda n: [] if n.casefold() in dropped else [n]):
            yield step.becoming(command)


@dataclass(frozen=True)
class _Limit:
    name: str
    wording: str
    count: Callable[[list[Effects], Limits], int]
    cut: Callable[[list[Step], int], Iterator[Step]] | None = None


_LIMITS = (
    _Limit(
        "max_delete_by_name_count",
        "Deleting {:,} actors",
        lambda effects, _: len({name.casefold() for each in effects for name in each.deletes}),
    ),
    _Limit(
        "max_create_count",
        "Creating {:,} actors",
        lambda effects, _: sum(len(each.creates) for each in effects),
        _cut_spawns,
    ),
    _Limit(
        "max_duplicate_count",
        "Making {} copies",
        lambda effects, _: max((each.copies for each in effects), default=0),
        _cut_copies,
    ),
    _Limit(
        "max_target_names",
        "Editing {:,} actors",
        lambda effects, _: len(_distinct(effects)),
        _cut_targets,
    ),
    _Limit(
        "max_session_change_units",
        "A plan of {:,} change units",
        lambda effects, limits: sum(change_units(each, limits) for each in effects),
    ),
)


def _too_large(plan: list[Step], scene: Scene, limits: Limits, done: int, asks: bool) -> str:
    effects = _effects(plan)
    actors = len(_distinct(effects)) + sum(each.added for each in effects)
    if asks and actors > limits.max_approved_actors:
        return (
            f"A plan for {actors} actors is over the limit of {limits.max_approved_actors} that a"
            f" person can approve ({setting_for('max_approved_actors')})."
        )
    growth = (each.added + len(each.restores) - len(each.deletes) for each in effects[done:])
    peak = max(accumulate(growth), default=0)
    if peak > 0 and limits.level_size and (size := len(scene.level) + peak) > limits.level_size:
        return (
            f"The level would have {size:,} actors, and the limit is {limits.level_size:,}"
            " (AGENT_MAX_LEVEL_ACTORS)."
        )
    return ""


def _numbers_shift(whole: Sequence[Step], cut: Sequence[Step]) -> bool:
    """With fewer new actors, "new:3" would mean another one, or none."""
    added = [sum(each.added for each in _effects(plan)) for plan in (whole, cut)]
    return added[0] != added[1] and any(is_new_actor(n) for s in whole for n in s.command.names())


def _within_range(plan: list[Step], caps: list[str]) -> tuple[list[Step], list[str]]:
    clamped = [step.command.clamped() for step in plan]
    steps = [s.becoming(c) if why else s for s, (c, why) in zip(plan, clamped, strict=True)]
    return steps, [*caps, *(why for _, why in clamped if why)]


# Risks


def _assessed(step: Step, scene: Scene, overall: list[tuple[Risk, str]]) -> Step:
    for risk, reason in (*overall, *_risks(step, scene)):
        step = step.raised(risk, reason)
    return step


def _risks_of_the_whole(plan: list[Step], scene: Scene) -> Iterator[tuple[Risk, str]]:
    if sum(each.added for each in _effects(plan)) > MANY_SPAWNS:
        yield Risk.MEDIUM, ADDS_MANY
    travelled: dict[str, float] = defaultdict(float)
    for step in plan:
        for name, distance in step.command.distances(scene.level).items():
            travelled[name] += distance
    if (farthest := max(travelled.values(), default=0)) > FAR_CENTIMETRES:
        yield Risk.MEDIUM, f"It moves an actor {farthest / 100_000:,.1f} km."


def _risks(step: Step, scene: Scene) -> Iterator[tuple[Risk, str]]:
    command, effects = step.command, step.command.effects()
    yield from command.risks()
    for actor_class in dict.fromkeys(effects.creates):
        if actor_class.removeprefix("/Script/Engine.") not in SAFE_CLASSES:
            yield Risk.HIGH, f"{actor_class} is not one of the engine's basic classes."
    for path in effects.assets:
        if not path.startswith(SAFE_FOLDERS) or ".." in path:
            yield Risk.HIGH, f"{path} is outside {' and '.join(SAFE_FOLDERS)}."
    if command.strays and scene.selection and (names := listed(unchecked(command, scene.level))):
        yield Risk.MEDIUM, f"If nothing is called {names}, the plugin moves the selection instead."
