"""Reads a `.env` file as people write one on any system.

python-dotenv reads the backslashes of a quoted Windows path as escapes, and rejects `set X=1`.
"""

import codecs
import re
from collections.abc import Container
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from planner.wire.json import decode

_NAME = re.compile(r"\s*(?:export\s+|set\s+|\$env:)?(\w+)(.*)", re.IGNORECASE)
_COMMENT = re.compile(r"\s*(?:#|;|::|//|rem\s)", re.IGNORECASE)
_VALUE = re.compile(r"""\s*=(?:\s*"([^"]*)"|\s*'([^']*)'|(?!\s*["'])(.*?))(?:\s+\#.*)?\s*""")


def read_dotenv(path: Path, names: Container[str]) -> dict[str, str]:
    """What the file sets. Only a line about one of `names` must be readable: the file may serve
    other programs too. A missing file sets nothing.
    """
    try:
        raw = path.read_bytes() if path.is_file() else b""
        text = _decode(raw)
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"{path} cannot be read ({error}); save it as UTF-8") from None
    values = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if _COMMENT.match(line):
            continue
        named = _NAME.match(line)
        if named and (value := _VALUE.fullmatch(named[2])):
            values[named[1].upper()] = "".join(value.groups(default=""))
            continue
        for word in re.findall(r"\w+", line.partition("=")[0].upper()):
            if word in names:
                raise ImproperlyConfigured(f"line {number} of {path} must read {word}=value")
    return values


def _decode(raw: bytes) -> str:
    try:
        return decode(raw)
    except UnicodeDecodeError as error:
        if error.encoding != "utf-8" or raw.startswith(codecs.BOM_UTF8):
            raise
        return raw.decode("cp1252")  # what Windows editors call ANSI
