"""Numbers in a list route's query string, which the protocol clamps and never refuses."""

import math
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator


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
