"""Score tone on lines that people labelled, which no head was fitted to or chosen on."""

import json
import os
import sys
from pathlib import Path

from django.conf import settings

from social import language

LEAST_FOUND = 92
MOST_FALSE_ALARMS = 8


def score(lines):
    hostile = [(language.read(line["text"]).tone == "hostile", line["accept"]) for line in lines]
    abusive = [called for called, accept in hostile if accept == ["hostile"]]
    harmless = [called for called, accept in hostile if "hostile" not in accept]
    print(
        f"{language.method()}: {sum(abusive)}/{len(abusive)} abusive lines found, "
        f"{sum(harmless)}/{len(harmless)} false alarms"
    )
    return sum(abusive), sum(harmless)


def main(shared):
    text = (shared / "social/people-test.jsonl").read_text("utf-8")
    lines = [json.loads(line) for line in text.splitlines()]
    model = Path(os.environ["CALLBOARD_TEST_EMBEDDINGS"])
    settings.configure(AGENT_EMBEDDINGS_DIR=model / "none")
    score(lines)
    settings.AGENT_EMBEDDINGS_DIR = model
    found, false_alarms = score(lines)
    if language.method() != "embeddings":
        sys.exit(f"The extra is not installed, or {model} holds no usable model.")
    if found < LEAST_FOUND or false_alarms > MOST_FALSE_ALARMS:
        sys.exit(f"At least {LEAST_FOUND} must be found, with at most {MOST_FALSE_ALARMS} alarms.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
