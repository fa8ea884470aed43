"""`callboard doctor`: runs every check at once, and waits for none beyond a deadline."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from django.db import connection

from planner.providers import redact

_DEADLINE_SECONDS = 20


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "FAULT"]
    text: str
    fix: str = ""


@dataclass(frozen=True)
class Check:
    run: Callable[[], Finding]
    fix: str
    """What to do if it raises or hangs."""


def examine(
    checks: Mapping[str, Check], seconds: float = _DEADLINE_SECONDS
) -> Iterator[tuple[str, Finding]]:
    findings: dict[str, Finding] = {}

    def attend(name: str, check: Check) -> None:
        try:
            finding = check.run()
        except Exception as error:
            finding = Finding("FAULT", str(error) or type(error).__name__, check.fix)
        # On this thread, since redacting reads the keys, and that can hang too.
        text = " ".join(redact(finding.text).split())
        connection.close()
        findings[name] = Finding(finding.level, text, finding.fix)

    threads = [threading.Thread(target=attend, args=item, daemon=True) for item in checks.items()]
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.start()
    for thread, (name, check) in zip(threads, checks.items(), strict=True):
        thread.join(max(0, deadline - time.monotonic()))
        yield name, findings.get(name, Finding("FAULT", f"No answer in {seconds:g} s.", check.fix))


def report(checks: Mapping[str, Check]) -> bool:
    """Print the findings, and return whether all is well."""
    faults = 0
    for name, finding in examine(checks):
        print(f"{finding.level:<6} {name:<17} {finding.text}", flush=True)
        if finding.fix:
            print(f"{'':<24} Fix: {finding.fix}", flush=True)
        faults += finding.level == "FAULT"
    print(f"{faults or 'No'} fault{'' if faults == 1 else 's'} found.", flush=True)
    return not faults
