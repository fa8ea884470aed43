"""Runs Schemathesis against a real Callboard that has rows of every kind."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.orchestration.agent_stub import AgentStub
from tests.process import CALLBOARD
from tests.provider_stub import ProviderStub
from tests.releases.sample import Sample

_ROOT = Path(__file__).parents[2]
SEED = os.environ.get("CALLBOARD_FUZZ_SEED", "1")
EXAMPLES = os.environ.get("CALLBOARD_FUZZ_EXAMPLES", "10")
PHASES = os.environ.get("CALLBOARD_FUZZ_PHASES", "fuzzing")


@contextmanager
def fence():
    """Settings that end every call out of Callboard at a stub, whatever address it names."""
    with ProviderStub() as provider:
        provider.say({"summary": "Nothing to do.", "actions": []})
        proxy = f"http://127.0.0.1:{provider.port}"
        urls = {f"{name}_BASE_URL": provider.url for name in ("OPENAI", "GEMINI", "LOCAL")}
        yield urls | {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy}


def fuzz(http, folder):
    """Fail on any 5xx or dropped connection, and return Schemathesis's report."""
    with AgentStub() as agent:
        ids = Sample(http, agent).fill().ids
        variables = {
            "SCHEMATHESIS_HOOKS": "tests.proof.steering",
            "PYTHONPATH": str(_ROOT),
            "PYTHONIOENCODING": "utf-8",
            "PYTHONHASHSEED": "0",
            "FUZZ_AGENT_URL": agent.url,
            "FUZZ_IDS": json.dumps(ids),
        }
        token = http.headers.get("Authorization")
        command = [
            *(CALLBOARD.with_name("schemathesis"), "run", str(http.base_url.join("/v1/schema"))),
            *("--checks=not_a_server_error", "--max-redirects=0", "--request-timeout=90"),
            *(f"--seed={SEED}", f"--max-examples={EXAMPLES}", f"--phases={PHASES}"),
            *("--generation-database=none", "--generation-with-security-parameters=false"),
            *("--suppress-health-check=all", "--warnings=off", "--no-shrink", "--no-color"),
            *([f"--header=Authorization: {token}"] if token else []),
        ]
        run = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        assert run.returncode == 0, run.stdout
        agents = http.get("/discover_agents").json()["agents"]
        assert {each["endpoint"] for each in agents} <= {agent.url}
    return run.stdout
