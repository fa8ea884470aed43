"""Score conversation on characters that no cue or weight was fitted to, with each reader."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.process import Callboard

HELD = Path(__file__).parents[1] / "training/data/village-held.json"
# The least share right, the most false yeses and false noes, and the least share of acts.
BARS = {
    "mpnet": (105 / 150, 5 / 150, 20 / 150, 130 / 150),
    "minilm": (90 / 150, 5 / 150, 20 / 150, 120 / 150),
    "words": (70 / 150, 5 / 150, 35 / 150, 115 / 150),
}
MOST_GAME_TALK_HOSTILE = 1 / 25


def passes(shared, server, village, reader):
    command = [sys.executable, "-B", shared / "social/score_village.py", server.url, village]
    result = subprocess.check_output([*command, *sys.argv[2:]], encoding="utf-8").strip()
    print(f"{reader}, {village.name}: {result}", flush=True)
    right, count, yes, no, acts, _ = map(int, re.findall(r"\d+", result.splitlines()[-1]))
    least_right, most_yes, most_no, least_acts = BARS[reader]
    understands = right / count >= least_right and acts / count >= least_acts
    return understands and yes / count <= most_yes and no / count <= most_no


def takes_no_offence(server, reader):
    lines = json.loads(HELD.read_text("utf-8"))["game_talk"]
    url = f"{server.url}/v1/characters/hale/messages"
    bodies = ({"userId": str(number), "text": text} for number, text in enumerate(lines))
    answers = (httpx.post(url, json=body, timeout=120, trust_env=False).json() for body in bodies)
    hostile = sum(answer["tone"] == "hostile" for answer in answers)
    print(f"{reader}: {hostile}/{len(lines)} lines of game talk called hostile", flush=True)
    return hostile / len(lines) <= MOST_GAME_TALK_HOSTILE


def main(shared):
    models, failed = Path(os.environ["CALLBOARD_TEST_EMBEDDINGS"]), []
    with tempfile.TemporaryDirectory() as scratch:
        small = Path(scratch, "small")
        shutil.copytree(models, small, ignore=shutil.ignore_patterns("*mpnet*"))
        for reader, folder in {"mpnet": models, "minilm": small, "words": small / "none"}.items():
            with Callboard(Path(scratch, reader), {"AGENT_EMBEDDINGS_DIR": str(folder)}) as server:
                villages = (shared / "social/village-dev.json", HELD)
                results = [passes(shared, server, village, reader) for village in villages]
                if not all([*results, takes_no_offence(server, reader)]):
                    failed.append(reader)
    if failed:
        sys.exit(f"Under the bar: {', '.join(failed)}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
