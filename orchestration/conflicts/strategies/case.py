from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from orchestration.conflicts.proposals import DesignProposal
from orchestration.conflicts.standing import Scales
from orchestration.conflicts.wire import Procedure

Negotiator = Callable[[dict[str, Any]], object]
"""Answers the parameters of `revise_proposal` for one agent. It may raise AgentError."""


@dataclass(frozen=True)
class Case:
    proposals: Sequence[DesignProposal]
    procedure: Procedure
    scales: Scales
    negotiators: Mapping[str, Negotiator]
