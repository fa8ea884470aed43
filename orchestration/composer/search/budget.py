"""The limits of one search."""

from collections.abc import Callable

_MEMORY = 200 * 2**20
_NODE_BYTES = 330  # a node, its place in a queue and its entry in a table; its facts are extra


class Spent(Exception):
    """Time or memory ran out."""


class Budget:
    def __init__(self, out_of_time: Callable[[], bool]) -> None:
        self._out_of_time = out_of_time
        self._bytes = _MEMORY

    def check(self) -> None:
        if self._out_of_time():
            raise Spent

    def keep(self, *masks: int, words: int = 0) -> None:
        """Count one stored record. Nothing is given back, so the count errs on the safe side."""
        self._bytes -= _NODE_BYTES + 8 * words + sum(mask.bit_length() for mask in masks) // 7
        if self._bytes < 0:
            raise Spent
