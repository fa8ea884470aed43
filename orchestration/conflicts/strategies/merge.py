"""Combines the designs. Where they clash the leader's part stands in, and a person is asked."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from orchestration.conflicts.designs import ACTIONS, all_same, are_editor_actions, spelled
from orchestration.conflicts.proposals import DesignProposal, Resolution, Review
from orchestration.conflicts.standing import ids_among
from orchestration.conflicts.strategies.case import Case
from planner.scene.wording import counted, listed

# Each version that a review offers is a whole merged design.
MAX_VERSIONS = 6

_Values = dict[str, Any]
"""What each proposal has at one place, by its id, the leader first."""
_Clashes = dict[tuple[str, ...], _Values]


def decide(case: Case) -> Resolution:
    order = case.scales.order(case.proposals)
    clashes: _Clashes = {}
    winner = _led_by(order[0], order, clashes)
    details = {
        "merged_from": [proposal.proposal_id for proposal in order],
        "clashes": [{"path": spelled(path), "values": values} for path, values in clashes.items()],
    }
    merged = f"Merged {counted(len(order), 'proposal')}"
    if not clashes:
        return Resolution(winner, f"{merged}; nothing clashes.", details=details)
    involved = {name for values in clashes.values() for name in values}
    parties = [proposal for proposal in order if proposal.proposal_id in involved]
    versions = [_led_by(party, order, {}) for party in parties[:MAX_VERSIONS]]
    close, _ = case.scales.split(parties)
    text = (
        f"{merged}, which clash at {listed([spelled(path) for path in clashes])}."
        f" For now the values of {parties[0].proposal_id} stand."
    )
    tied = ids_among(case.proposals, close) if len(close) > 1 else ()
    return Resolution(versions[0], text, tied, Review("merge_clash", versions), details)


def _led_by(
    leader: DesignProposal, order: Sequence[DesignProposal], clashes: _Clashes
) -> DesignProposal:
    designs = {proposal.proposal_id: proposal.proposed_design for proposal in (leader, *order)}
    return replace(leader, proposed_design=_combine(designs, (), clashes))


def _combine(values: _Values, path: tuple[str, ...], clashes: _Clashes) -> Any:
    if all(isinstance(value, dict) for value in values.values()):
        parts: dict[str, _Values] = {}
        for name, value in values.items():
            for key, inner in value.items():
                parts.setdefault(key, {})[name] = inner
        return {key: _combine(inner, (*path, key), clashes) for key, inner in parts.items()}
    if path == (ACTIONS,) and all(v == [] or are_editor_actions(v) for v in values.values()):
        return _combine_actions(values, clashes)
    if not all_same(values.values()):
        clashes[path] = values
    return next(iter(values.values()))


def _combine_actions(values: _Values, clashes: _Clashes) -> list[Any]:
    """A proposal's actions join whole or not at all, since later ones may rely on earlier ones."""
    joined: list[Any] = []
    seen: set[str] = set()
    touched: dict[str, set[str]] = {}
    parties: set[str] = set()
    for name, actions in values.items():
        new = [action for action in actions if _spelling(action) not in seen]
        subjects = {subject for action in new for subject in _subjects(action)}
        if rivals := [rival for rival, theirs in touched.items() if theirs & subjects]:
            parties.update(rivals, [name])
        else:
            joined += new
            seen.update(map(_spelling, new))
            touched[name] = subjects
    if parties:
        clashes[ACTIONS,] = {name: actions for name, actions in values.items() if name in parties}
    return joined


def _spelling(action: object) -> str:
    return json.dumps(action, sort_keys=True, default=repr)


def _subjects(action: object) -> set[str]:
    """The actors that it names. One that names none, such as a spawn, clashes with its own kind."""
    match action:
        case {"params": {"actorNames": [_, *_] as names} | {"actor_names": [_, *_] as names}}:
            return {f"actor {str(name).strip().casefold()}" for name in names}
        case {"command": command}:
            return {f"command {command}"}
    return set()
