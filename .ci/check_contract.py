"""Play the Unreal plugin against the real process, and score its plans on the request sets."""

import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.process import CALLBOARD, Callboard, free_port

PLUGIN_CHECKS = 74
SCORED_SETS = (
    ("requests/score_requests.py", "requests/requests-dev.jsonl", 120),
    ("requests/score_requests.py", "requests/requests-day.jsonl", 135, "--offers"),
    ("jobs/score_jobs.py", "jobs/jobs-dev.jsonl", 116),
)


def last_line(script, *arguments):
    command = [sys.executable, "-B", script, *map(str, arguments)]
    run = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    print(run.stdout, end="", flush=True)
    run.check_returncode()
    return run.stdout.splitlines()[-1]


def relay_to(server):
    token = server.run("manage", "create_token", "owner").stdout
    command = (CALLBOARD, "relay", server.url)
    return Callboard(server.folder / "relay", {"CALLBOARD_TOKEN": token}, command)


def check_plugin(shared, order, relayed=False):
    print(f"{order}{', through the relay' if relayed else ''}:", flush=True)
    stub = free_port()
    env = {"AGENT_PLANNING_ORDER": order, "LOCAL_BASE_URL": f"http://127.0.0.1:{stub}/v1"}
    flags = ["--credentials", "--later-plugins", "--stub-provider", stub]
    if relayed:
        env["AGENT_ALLOWED_HOSTS"] = "localhost"  # a server with a name needs accounts
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        server = running.enter_context(Callboard(folder, env))
        if relayed:
            server = running.enter_context(relay_to(server))
        result = last_line(shared / "plugin/plugin_check.py", server.url, *flags)
    if result != f"passed {PLUGIN_CHECKS}/{PLUGIN_CHECKS}":
        sys.exit(f"All {PLUGIN_CHECKS} checks must pass.")


def check_requests(shared):
    with tempfile.TemporaryDirectory() as folder, Callboard(folder) as server:
        for scorer, cases, least, *flags in SCORED_SETS:
            result = last_line(shared / scorer, server.url, shared / cases, "--show", *flags)
            score = re.fullmatch(r"right (\d+)/\d+, abstained \d+, wrong (\d+)", result)
            if not score or int(score[1]) < least or int(score[2]) > 0:
                sys.exit(f"At least {least} of {cases} must be right, and none wrong.")


if __name__ == "__main__":
    shared = Path(sys.argv[1]).resolve()
    check_plugin(shared, "rules-first")
    check_plugin(shared, "model-first")
    check_plugin(shared, "rules-first", relayed=True)
    check_requests(shared)
