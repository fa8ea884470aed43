"""The small models that `training/` fits, run in plain Python."""

import functools
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

from social.language.encoder import dot, unpack


@dataclass(frozen=True)
class Table:
    """Logistic regression: each feature adds its row of weights, one weight a class."""

    classes: Sequence[str]
    bias: Sequence[float]
    weights: Mapping[str, Sequence[float]]
    vector: Sequence[Sequence[float]]
    """A row a class, to multiply with the message's vector. Empty for word rules."""

    def chances(self, features: Iterable[str], vector: bytes) -> dict[str, float]:
        rows = [self.bias, *(self.weights[name] for name in features if name in self.weights)]
        if self.vector:
            values = unpack(vector)
            rows.append([dot(row, values) for row in self.vector])
        odds = [math.exp(math.fsum(column)) for column in zip(*rows, strict=True)]
        return {name: each / sum(odds) for name, each in zip(self.classes, odds, strict=True)}


@dataclass(frozen=True)
class Trees:
    """Boosted trees. A node is a number, or [feature, threshold, at most, above]."""

    trees: Sequence[Any]

    def log_odds(self, features: Mapping[str, float]) -> float:
        total = 0.0
        for tree in self.trees:
            node = tree
            while isinstance(node, list):
                name, threshold, at_most, above = node
                node = at_most if features.get(name, 0) <= threshold else above
            total += node
        return total


@functools.cache
def stored(job: str, method: str) -> dict[str, Any]:
    name = f"{job}-{method}.json"
    head: dict[str, Any] = json.loads(
        (resources.files(__package__) / "weights" / name).read_bytes()
    )
    return head
