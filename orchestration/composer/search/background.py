"""Runs a search without slowing the server.

A busy thread holds the interpreter lock that the views need, so a search that turns out long
starts again in a child process. That also hands its memory back when it ends.
"""

import contextlib
import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict
from pathlib import Path
from typing import IO, cast

from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.search import Found, Outcome, cheapest

_SHORT_CPU_SECONDS = 0.25
_CHILDREN = threading.BoundedSemaphore(4)
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 5
_PROVEN = (Outcome.OPTIMAL, Outcome.IMPOSSIBLE)

_logger = logging.getLogger(__name__)


def search(
    tools: Sequence[Tool],
    initial: frozenset[str],
    goal: frozenset[str],
    *,
    seconds: float,
    cancelled: threading.Event,
) -> Found:
    deadline, short = time.time() + seconds, time.thread_time() + _SHORT_CPU_SECONDS

    def long() -> bool:
        return time.thread_time() >= short or time.time() >= deadline

    first = cheapest(tools, initial, goal, out_of_time=long)
    if first.outcome in _PROVEN or not _get_a_turn(deadline, cancelled):
        return first
    rows = [[t.tool_id, t.requires, t.provided, t.removes, t.cost] for t in tools]
    try:
        second = _ask_child([rows, sorted(initial), sorted(goal), deadline], deadline, cancelled)
    except OSError as error:
        _logger.warning("A search's process could not be started: %s", error)
        return first
    finally:
        _CHILDREN.release()
    return min((second or first, first), key=_rank)


def _rank(found: Found) -> tuple[bool, bool, float]:
    return found.outcome not in _PROVEN, not found.has_plan, found.cost or 0


def _get_a_turn(deadline: float, cancelled: threading.Event) -> bool:
    while time.time() < deadline and not cancelled.is_set():
        if _CHILDREN.acquire(timeout=_POLL_SECONDS):
            return True
    return False


def _ask_child(problem: object, deadline: float, cancelled: threading.Event) -> Found | None:
    child = subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[3],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    with contextlib.suppress(OSError), child, ThreadPoolExecutor(1) as pool:
        reply = pool.submit(_exchange, child, json.dumps(problem).encode())
        while not (reply.done() or cancelled.is_set() or time.time() > deadline + _GRACE_SECONDS):
            wait([reply], _POLL_SECONDS)
        child.kill()
    if reply.exception() or not reply.result().endswith(b"\n"):
        if not cancelled.is_set():
            _logger.warning("A search's process ended without an answer.")
        return None
    said = json.loads(reply.result())
    return Found(Outcome(said["outcome"]), tuple(said["plan"]), said["cost"], (*said["missing"],))


def _exchange(child: subprocess.Popen[bytes], problem: bytes) -> bytes:
    stdin, stdout = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    stdin.write(problem + b"\n")
    stdin.flush()
    return stdout.readline()


def _leave_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the pipe closes when the parent dies
    os._exit(1)


def _answer_parent() -> None:
    rows, initial, goal, deadline = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    tools = [
        Tool(tool_id, requires=requires, provides=provides, removes=removes, cost=cost)
        for tool_id, requires, provides, removes, cost in rows
    ]
    found = cheapest(
        tools, frozenset(initial), frozenset(goal), out_of_time=lambda: time.time() >= deadline
    )
    print(json.dumps(asdict(found)), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C reaches the child too
        _answer_parent()
