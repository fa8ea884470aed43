"""Measures the server against its targets, and fails if it misses one that it must reach."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import gate, history, measures, runs, shapes, waiting
from bench.client import WrongAnswer
from bench.measures import Run

MEASURES = shapes.MEASURES | measures.MEASURES | gate.MEASURES | history.MEASURES
MEASURES |= runs.MEASURES | waiting.MEASURES


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("peer", nargs="?", help="the URL of another server of the same protocol")
    parser.add_argument("--quick", action="store_true", help="a tenth of the requests: rougher")
    parser.add_argument("--only", action="append", choices=MEASURES, help="may be repeated")
    options = parser.parse_args()
    if options.peer and not options.peer.startswith(("http://", "https://")):
        parser.error("the peer is a URL, such as http://127.0.0.1:4317")
    rounds, requests = (3, 1_000) if options.quick else (30, 10_000)
    missed = False
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        run = Run(Path(folder), rounds, requests, options.peer)
        for name in options.only or MEASURES:
            for figure in MEASURES[name](run):
                print(figure, flush=True)
                missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (WrongAnswer, ConnectionError) as error:
        sys.exit(f"bench: a server did not answer as expected: {error}")
