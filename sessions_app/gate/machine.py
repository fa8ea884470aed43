"""The life of a session. Pure: each call takes a Run and gives the next one.

Two rules hold for any order of calls:

1. An action is ready only when it is approved, is at no uncleared checkpoint, and every action
   before it has succeeded.
2. Repeating a call changes nothing, and an ended session stays ended.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from planner.scene.commands import Risk
from planner.scene.plan import (
    AllChecksPassed,
    Check,
    CheckStatus,
    ManualStop,
    MaxIterations,
    NoProgress,
    RiskThreshold,
    StopCondition,
    UserDenied,
)


class Status(StrEnum):
    READY = "ready_to_execute"
    WAITING = "awaiting_approval"
    COMPLETED = "completed"
    FAILED = "failed"


class State(StrEnum):
    PENDING = "pending"
    CLAIMED = "claimed"  # an editor has taken it and not yet reported
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"  # the claim expired, so a person must look at the level


class Refused(Exception):
    """The call does not fit the session as it stands. The message says why."""


@dataclass(frozen=True, slots=True)
class Step:
    risk: Risk
    approved: bool = False
    checkpoint: bool = False
    """It opens an iteration, and nobody has approved it since the one before ended."""
    state: State = State.PENDING
    rejected: bool = False
    attempts: int = 0
    failures: tuple[int, ...] = ()
    """The attempt numbers that came with its failure reports."""
    message: str = ""

    @property
    def cleared(self) -> bool:
        return self.approved and not self.checkpoint


@dataclass(frozen=True, slots=True)
class Run:
    steps: tuple[Step, ...]
    stops: tuple[StopCondition, ...] = ()
    checks: tuple[Check, ...] = ()
    max_retries: int = 2
    manual_stop: bool = False
    denial: str = ""

    @property
    def max_iterations(self) -> int:
        return next((stop.value for stop in self.stops if isinstance(stop, MaxIterations)), 1)

    @property
    def window(self) -> int:
        """Actions in each iteration. Rounding up means that iterations never run out."""
        return max(1, math.ceil(len(self.steps) / self.max_iterations))

    @property
    def current(self) -> int | None:
        """The first action that has not succeeded."""
        return next((i for i, s in enumerate(self.steps) if s.state is not State.SUCCEEDED), None)

    @property
    def iteration(self) -> int:
        position = len(self.steps) - 1 if self.current is None else self.current
        return max(position, 0) // self.window + 1


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    index: int | None = None
    """The action that is offered, or that failed."""
    stop: StopCondition | None = None

    @property
    def ended(self) -> bool:
        return self.status in (Status.COMPLETED, Status.FAILED)


def begin(run: Run) -> Run:
    """Put a checkpoint at the start of every iteration but the first."""
    steps = (
        replace(step, checkpoint=True) if index and index % run.window == 0 else step
        for index, step in enumerate(run.steps)
    )
    return replace(run, steps=tuple(steps))


def verdict(run: Run) -> Verdict:
    if run.denial:
        return Verdict(Status.FAILED)
    if run.manual_stop:
        return Verdict(Status.FAILED, stop=ManualStop())
    failed = next((i for i, step in enumerate(run.steps) if step.state is State.FAILED), None)
    for stop in run.stops:
        if stopped := _stopped_by(stop, run, failed):
            return stopped
    if failed is not None:
        return Verdict(Status.FAILED, failed)
    if (index := run.current) is None:
        return Verdict(Status.COMPLETED)
    step = run.steps[index]
    ready = step.cleared and step.state is not State.UNKNOWN
    return Verdict(Status.READY if ready else Status.WAITING, index)


def _stopped_by(stop: StopCondition, run: Run, failed: int | None) -> Verdict | None:
    match stop:
        case AllChecksPassed() if run.checks and run.current is None:
            return Verdict(Status.COMPLETED, stop=stop)
        case UserDenied() if any(step.rejected for step in run.steps):
            return Verdict(Status.FAILED, failed, stop)
        case NoProgress() if run.current == 0 and run.steps[0].attempts >= stop.iterations:
            return Verdict(Status.FAILED, 0, stop)
        case RiskThreshold() if failed is None:
            risky = (i for i, s in enumerate(run.steps) if s.risk.rank > stop.max_risk.rank)
            index = next((i for i in risky if not run.steps[i].approved), None)
            return None if index is None else Verdict(Status.WAITING, index, stop)
    return None


def check_status(check: Check, run: Run) -> CheckStatus:
    steps = [s for s in run.steps if check.type != "safety" or s.risk is Risk.HIGH]
    if run.denial or any(step.state is State.FAILED for step in steps):
        return "failed"
    unmet = {
        "constraint": False,
        "success": run.current is not None,
        "safety": not all(step.approved for step in steps),
    }
    return "pending" if unmet[check.type] else "passed"


# What people do


def approve(run: Run, index: int) -> Run:
    """Approving an action whose outcome is unknown offers its batch again."""
    if verdict(run).ended:
        return run
    step = _step(run, index)
    if step.state in (State.CLAIMED, State.SUCCEEDED):
        return run
    if step.state is State.UNKNOWN:
        return release(run)
    # A checkpoint is for looking at the work so far, so it cannot be cleared in advance.
    checkpoint = step.checkpoint and index != run.current
    return _changed(run, index, approved=True, checkpoint=checkpoint)


def approve_all(run: Run) -> Run:
    """Approve up to the next checkpoint, and whatever is being asked about ahead of its turn."""
    asked = verdict(run)
    if asked.ended or asked.index is None:
        return run
    for index in sorted({asked.index, *_iteration(run)}):
        if run.steps[index].state is State.PENDING:
            run = approve(run, index)
    return run


def reject(run: Run, index: int) -> Run:
    if verdict(run).ended:
        return run
    if (state := _step(run, index).state) in (State.CLAIMED, State.SUCCEEDED):
        done = "has already run" if state is State.SUCCEEDED else "is running in the editor"
        raise Refused(f"Action {index} {done}, so it is too late to reject it.")
    return _changed(run, index, state=State.FAILED, rejected=True, approved=False, checkpoint=False)


def in_doubt(run: Run) -> list[int]:
    """The batch that a person is being asked about."""
    unknown = [index for index, step in enumerate(run.steps) if step.state is State.UNKNOWN]
    return [] if verdict(run).ended else unknown


def confirm(run: Run) -> Run:
    """A person has looked at the level, and the batch in doubt did run."""
    for index in in_doubt(run):
        run = report(run, index, ok=True)
    return run


# What editors do


def report(run: Run, index: int, *, ok: bool, message: str = "", attempt: int | None = None) -> Run:
    step = _step(run, index)
    if step.state is State.SUCCEEDED if ok else attempt in step.failures:
        return run
    if step.state in (State.SUCCEEDED, State.FAILED):
        raise Refused(f"Action {index} has already {step.state}.")
    if step.state is State.PENDING and verdict(run) != Verdict(Status.READY, index):
        raise Refused(f"Action {index} was not ready to execute, so it cannot have a result.")
    if ok and index != run.current:
        raise Refused(f"Report action {run.current} before action {index}.")
    attempts = step.attempts + 1
    if ok:
        return _changed(run, index, state=State.SUCCEEDED, attempts=attempts, message=message)
    # An editor puts back all that it claimed when one action fails.
    return _changed(
        release(run),
        index,
        state=State.FAILED if attempts > run.max_retries else State.PENDING,
        attempts=attempts,
        failures=step.failures if attempt is None else (*step.failures, attempt),
        message=message,
    )


def claimable(run: Run) -> list[int]:
    """The consecutive ready actions, which one of our editors runs as one undo step."""
    indexes: list[int] = []
    if verdict(run).status is Status.READY:
        for index in _iteration(run):
            if not run.steps[index].cleared or run.steps[index].state is not State.PENDING:
                break
            indexes.append(index)
    return indexes


def claim(run: Run) -> Run:
    for index in claimable(run):
        run = _changed(run, index, state=State.CLAIMED)
    return run


def release(run: Run) -> Run:
    """The batch that was taken left the level as it was."""
    return _moved(run, (State.CLAIMED, State.UNKNOWN), State.PENDING)


def expire_claim(run: Run, message: str = "") -> Run:
    """`message` is what the editor said, if it could say only that it does not know."""
    if run.current is not None and run.steps[run.current].state is State.CLAIMED:
        run = _changed(run, run.current, message=message)
    return _moved(run, (State.CLAIMED,), State.UNKNOWN)


def withdraw_approval(run: Run, indexes: Sequence[int]) -> Run:
    """What was approved is no longer what would happen."""
    for index in indexes:
        if run.steps[index].state is State.PENDING:
            run = _changed(run, index, approved=False)
    return run


def _iteration(run: Run) -> range:
    """What is left of the current iteration."""
    if run.current is None:
        return range(0)
    return range(run.current, min(run.iteration * run.window, len(run.steps)))


def _step(run: Run, index: int) -> Step:
    if not 0 <= index < len(run.steps):
        raise Refused(f"There is no action {index}: the plan has {len(run.steps)}, from 0.")
    return run.steps[index]


def _changed(run: Run, index: int, **values: Any) -> Run:
    step = replace(run.steps[index], **values)
    return replace(run, steps=(*run.steps[:index], step, *run.steps[index + 1 :]))


def _moved(run: Run, sources: tuple[State, ...], state: State) -> Run:
    steps = (replace(step, state=state) if step.state in sources else step for step in run.steps)
    return replace(run, steps=tuple(steps))
