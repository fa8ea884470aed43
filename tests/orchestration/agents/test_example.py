import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"
EXAMPLE = DOCS / "examples" / "agent.py"


def shown(language):
    page = (DOCS / "agents.md").read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture(scope="module")
def execute(site):
    def execute(task):
        answer = site.http.post("/execute_agent", json=task).json()
        deadline = time.monotonic() + 60
        while answer["status"] == "processing" and time.monotonic() < deadline:
            time.sleep(0.05)
            answer = site.http.get(f"/task_status/{task['task_id']}").json()
        assert answer["status"] == "success", answer
        return answer["result"]

    command = [sys.executable, EXAMPLE, site.url, "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=site.env) as agent:
        try:
            assert b"registered successfully" in agent.stdout.readline()
            yield execute
        finally:
            agent.kill()
            site.http.delete("/v1/agents/namer")


def test_the_page_shows_the_whole_example():
    assert shown("python") == EXAMPLE.read_text("utf-8")


def test_the_example_runs_its_tool_for_the_pages_request(execute):
    result = execute(json.loads(shown("json")))
    assert result["plan"] == ["name_place"]
    assert "Whispering Marsh" in json.dumps(result)


def test_the_example_withdraws_from_a_negotiation(execute):
    proposals = [
        {"proposal_id": "ours", "agent_id": "namer", "priority": 2, "confidence": 0.4},
        {"proposal_id": "theirs", "agent_id": "other", "priority": 1, "confidence": 0.9},
    ]
    design = {"target_element_id": "marsh", "proposed_design": {}}
    parameters = {
        "command_type": "resolve_design_conflict",
        "strategy": "negotiate",
        "target_element_id": "marsh",
        "proposals": [proposal | design for proposal in proposals],
    }
    result = execute(
        {"task_id": "name-2", "agent_id": "conflict_resolver", "parameters": parameters}
    )
    assert result["winning_proposal"]["proposal_id"] == "theirs"
