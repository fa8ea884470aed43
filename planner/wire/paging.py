"""Paging of list routes. The protocol clamps a query's numbers and never refuses them."""

import math
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Protocol, TypeVar

from pydantic import BaseModel, BeforeValidator

_Row = TypeVar("_Row")
_Row_co = TypeVar("_Row_co", covariant=True)
_Shown = TypeVar("_Shown")


class _Rows(Protocol[_Row_co]):
    def __getitem__(self, part: slice, /) -> Iterable[_Row_co]: ...


class _Query(Protocol):
    @property
    def offset(self) -> int: ...
    @property
    def limit(self) -> int: ...


def page_of(
    rows: _Rows[_Row], query: _Query, show: Callable[[_Row], _Shown]
) -> tuple[tuple[_Shown, ...], bool]:
    """The page that the query asks for, and whether more follows. One extra row saves a count."""
    found = list(rows[query.offset : query.offset + query.limit + 1])
    return tuple(map(show, found[: query.limit])), len(found) > query.limit


def clamped(lowest: int, highest: int, *, default: int) -> BeforeValidator:
    """Pulls a number into range. Anything else means the default."""

    def read(value: str | int) -> int:
        try:
            number = float(value)
        except ValueError:
            return default
        return default if math.isnan(number) else int(min(max(number, lowest), highest))

    return BeforeValidator(read)


def in_query(shape: type[BaseModel]) -> list[Any]:
    """For `extend_schema(parameters=...)`, which reads pydantic models but is not typed so."""
    return [shape]


Offset = Annotated[int, clamped(0, 2**31, default=0)]
