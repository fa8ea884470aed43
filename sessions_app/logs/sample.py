"""The readable, key-free start of a body that was refused."""

import re

from planner.providers import redact
from planner.wire.json import decode

_SAMPLE_LENGTH = 4000
# Four bytes a character at worst, and enough beyond the cut to recognise a key that spans it.
SAMPLE_BYTES = 4 * (_SAMPLE_LENGTH + 1000)

# The body may be broken JSON, a form or JSON inside a string, so quotes are optional throughout.
_SECRET_FIELD = re.compile(
    r"""
    ( (?: api[-_ ]?key | secret(?:[-_]?key)? | token | password | authorization )
      \\?["']? \s* [:=] \s* )
    (?: " (?:[^"\\]|\\.)* "? | '[^']*'? | \[[^\]]*\]? | \{[^}]*\}? | (?:bearer\s+)? [^\s,&}]+ )
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def sample(body: bytes) -> str:
    text = decode(body[:SAMPLE_BYTES], errors="replace")
    return _SECRET_FIELD.sub(r'\1"[redacted]"', redact(text))[:_SAMPLE_LENGTH]
