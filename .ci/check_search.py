"""Send each tool problem with a known answer to the real server, and replay the plan it gives."""

import json
import sys
import tempfile
import time
from pathlib import Path

from tests.orchestration.search.problems import published
from tests.process import Callboard

BUDGET = 20


def ask(server, record):
    parameters = {
        "command_type": "compose_and_execute_tools",
        "task_goal": record["id"],
        "initial_state": dict.fromkeys(record["initial"], True),
        "goal": record["goal"],
        "tools": record["tools"],
        "time_budget_s": BUDGET,
        "dry_run": True,
    }
    body = {"task_id": record["id"], "agent_id": "tool_composer", "parameters": parameters}
    reply = server.http.post("/execute_agent", json=body)
    if reply.status_code != 200:
        sys.exit(f"{record['id']}: {reply.status_code} {reply.text}")
    return reply.json()["result"]


def is_right(record, result):
    if record["optimal_cost"] is None:
        return result["outcome"] == "impossible" and not result["plan"]
    if result["outcome"] != "optimal":
        return False
    return published(record).replay(result["plan"]) == result["cost"] == record["optimal_cost"]


def main(shared):
    text = (shared / "orchestration/tool-problems.jsonl").read_text("utf-8")
    records = [json.loads(line) for line in text.splitlines()]
    wrong = []
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Callboard(folder) as server,
    ):
        for record in records:
            start = time.monotonic()
            result = ask(server, record)
            seconds = time.monotonic() - start
            print(f"{record['id']:36} {result['outcome']:11} {result['cost']!s:>7} {seconds:.2f} s")
            if not is_right(record, result):
                wrong.append(record["id"])
    if wrong or not records:
        sys.exit(f"Not proven at the known cost: {', '.join(wrong) or 'the file is empty'}")
    print(f"All {len(records)} match.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
