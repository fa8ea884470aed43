"""The cheapest sequence of tools that reaches a goal."""

from orchestration.composer.search.found import Found, Outcome, total
from orchestration.composer.search.solve import cheapest

__all__ = ["Found", "Outcome", "cheapest", "total"]
