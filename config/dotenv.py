"""Reads a `.env` file as people write one on any system.

python-dotenv reads the backslashes of a quoted Windows path as escapes, and rejects `set X=1`.
"""

import codecs
import re
from collections.abc import Container
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from planner.wire.json import decode

_NAME = re.compile(r"\s*(?:export\s+|set\s+)?(\w+)(.*)")
_VALUE = re.compile(r"""\s*=(?:\s*"([^"]*)"|\s*'([^']*)'|(?!\s*["'])(.*?))(?:\s+\#.*)?\s*""")


def read_dotenv(path: Path, names: Container[str]) -> dict[str, str]:
    """The values that the file gives to any of `names`. A missing file gives none."""
    try:
        raw = path.read_bytes() if path.is_file() else b""
        text = _decode(raw)
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"{path} cannot be read ({error}); save it as UTF-8") from None
    values = {}
    for number, line in enumerate(text.splitlines(), start=1):
        named = _NAME.match(line)
        if not named or (name := named[1].upper()) not in names:
            continue  # the file may serve other programs too
        if not (value := _VALUE.fullmatch(named[2])):
            raise ImproperlyConfigured(f"line {number} of {path} must read {name}=value")
        values[name] = "".join(value.groups(default=""))
    return values


def _decode(raw: bytes) -> str:
    try:
        return decode(raw)
    except UnicodeDecodeError as error:
        if error.encoding != "utf-8" or raw.startswith(codecs.BOM_UTF8):
            raise
        return raw.decode("cp1252")  # what Windows editors call ANSI
