"""Runs the examples in docs/conflicts.md."""

import json
import re
from pathlib import Path

PAGE = (Path(__file__).parents[3] / "docs" / "conflicts.md").read_text("utf-8")


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_request_gets_the_result_shown(api):
    request, shown = map(json.loads, blocks("json"))
    result = api.post("/execute_agent", request).json()["result"]
    assert result | {"review_id": shown["review_id"]} == shown


def test_the_python_example_prints_what_it_says(capsys):
    [code] = blocks("python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall("# (.*)", code)
