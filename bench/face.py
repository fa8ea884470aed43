"""Times the face's frames, and the idle process. Run from the checkout: python -m bench.face"""

import asyncio
import contextlib
import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

from tests.process import Callboard
from tests.provider_stub import ProviderStub

PERIOD_MS, TOLERANCE_MS, IDLE_PERCENT = 200, 50, 3
VIEWERS, HUNG_PLANS = 200, 40
SECONDS, SETTLING_SECONDS = 20, 2


async def arrivals(url: str, start: float, end: float) -> list[float]:
    times = []
    async with connect(url, proxy=None, open_timeout=30) as viewer:
        while not times or times[-1] < end:
            frame = await asyncio.wait_for(viewer.recv(), 30)
            if '"apply_mutations"' in str(frame) and (now := time.perf_counter()) >= start:
                times.append(now)
    return times


async def gaps_ms(server: Callboard, viewers: int) -> list[float]:
    url = f"ws://127.0.0.1:{server.port}/ws/avatars/default?blinks=own"
    start = time.perf_counter() + SETTLING_SECONDS
    seen = await asyncio.gather(*(arrivals(url, start, start + SECONDS) for _ in range(viewers)))
    return [1000 * (b - a) for times in seen for a, b in itertools.pairwise(times)]


def report_gaps(label: str, server: Callboard, viewers: int) -> bool:
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    psutil.cpu_percent()
    gaps = asyncio.run(gaps_ms(server, viewers))
    error = statistics.quantiles([abs(gap - PERIOD_MS) for gap in gaps], n=100)[-1]
    print(
        f"{label}: median gap {statistics.median(gaps):.0f} ms, longest {max(gaps):.0f} ms, "
        f"p99 distance from {PERIOD_MS} is {error:.0f} ms (limit {TOLERANCE_MS}); "
        f"server {process.cpu_percent():.0f}% of a core, machine {psutil.cpu_percent():.0f}% busy"
    )
    return error <= TOLERANCE_MS


def report_idle(server: Callboard) -> bool:
    time.sleep(SETTLING_SECONDS)
    used = psutil.Process(server.process.pid).cpu_percent(SECONDS)
    print(f"No viewer: {used:.1f}% of a core (limit {IDLE_PERCENT})")
    return used < IDLE_PERCENT


@contextlib.contextmanager
def hung_plans(server: Callboard, provider: ProviderStub) -> Iterator[None]:
    provider.hang()
    body = {"prompt": "make it feel like a haunted harbour", "model": "stub-model"}
    with ThreadPoolExecutor(HUNG_PLANS) as pool:
        plans = [
            pool.submit(server.http.post, "/v1/task/plan", json=body, timeout=300)
            for _ in range(HUNG_PLANS)
        ]
        try:
            provider.wait_for(HUNG_PLANS)
            yield
            if any(plan.done() for plan in plans):
                raise RuntimeError("A plan stopped waiting before the measurement ended.")
        finally:
            provider.release()


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ProviderStub() as provider:
        env = {"LOCAL_BASE_URL": provider.url, "AGENT_PROVIDER_TIMEOUT": 300}
        provider_label = f"{VIEWERS} viewers, {HUNG_PLANS} hung plans"
        with Callboard(Path(folder), env) as server:
            met = [report_idle(server), report_gaps(f"{VIEWERS} viewers", server, VIEWERS)]
            with hung_plans(server, provider):
                met.append(report_gaps(provider_label, server, VIEWERS))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
