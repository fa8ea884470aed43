"""Numbers in a list route's query string, which the protocol clamps and never refuses."""

import math
from typing import Annotated

from pydantic import BeforeValidator


def clamped(lowest: int, highest: int, *, default: int) -> BeforeValidator:
    """Pulls a number into range. Anything else means the default."""

    def read(value: str | int) -> int:
        try:
            number = float(value)
        except ValueError:
            return default
        return default if math.isnan(number) else int(min(max(number, lowest), highest))

    return BeforeValidator(read)


Offset = Annotated[int, clamped(0, 2**31, default=0)]
