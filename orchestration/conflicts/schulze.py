"""The Schulze method, with margins as the strengths of links."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm


def winners(
    candidates: Sequence[str], ballots: Sequence[tuple[Fraction, Sequence[str]]]
) -> list[str]:
    """Everyone whom nobody beats. A ballot is a weight and a complete ranking, best first."""
    places = {name: place for place, name in enumerate(candidates)}
    scale = lcm(*(weight.denominator for weight, _ in ballots))  # whole numbers tie exactly
    prefer = [[0] * len(candidates) for _ in candidates]
    for weight, ranking in ballots:
        votes = int(weight * scale)
        order = [places[name] for name in ranking]
        for rank, better in enumerate(order, 1):
            row = prefer[better]
            for worse in order[rank:]:
                row[worse] += votes
    paths = [[row[b] - prefer[b][a] for b in places.values()] for a, row in enumerate(prefer)]
    for via, onward in enumerate(paths):
        for row in paths:
            if (reach := row[via]) > 0:
                row[:] = [max(old, min(reach, new)) for old, new in zip(row, onward, strict=True)]
    return [
        name
        for name, place in places.items()
        if all(row[place] <= max(paths[place][rival], 0) for rival, row in enumerate(paths))
    ]
