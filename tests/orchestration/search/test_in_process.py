import asyncio
import itertools

import pytest

from orchestration.agents.errors import InvalidParameters
from orchestration.composer.catalogue import goals
from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.in_process import DynamicToolComposer
from orchestration.composer.runs.steps import ATTEMPTS, State

MOCKS = [
    Tool("tool_concept", "Concept Generator", ["concept_generation"], {"prompt": "string"}),
    Tool("tool_texture", "Texture Generator", ["generate_texture"], {"keywords": "list"}),
    Tool("tool_enhance", "Detail Enhancer", ["enhance_detail"], {"source_asset_id": "string"}),
]


def run(tools, task_goal=goals.FOREST, state=None):
    composer = DynamicToolComposer(available_tools=tools, retry_wait_s=0)
    return asyncio.run(composer.compose_and_execute_tool_sequence(task_goal, state or {}))


def ran(results):
    return [(entry["tool_id"], entry["status"]) for entry in results]


class Scripted(Tool):
    """Gives its replies in turn, and the last one from then on."""

    def says(self, *replies):
        self.replies = itertools.chain(replies, itertools.repeat(replies[-1]))
        self.calls = []
        return self

    async def execute(self, execution_params, agent_context=None):
        self.calls.append((execution_params, agent_context["idempotency_key"]))
        if isinstance(reply := next(self.replies), Exception):
            raise reply
        return reply


def test_the_forest_example_runs_in_order_however_its_tools_are_listed():
    for tools in itertools.permutations(MOCKS):
        assert ran(run(tools)) == [(tool.tool_id, "success_mock") for tool in MOCKS]


def test_outputs_feed_later_inputs():
    tools = [Scripted(t.tool_id, t.name, t.capabilities, t.parameters) for t in MOCKS]
    replies = [{"keywords": ["moss"]}, {"outputs": {"asset_id": "a1"}}, {}]
    run([t.says(reply) for t, reply in zip(tools, replies, strict=True)], state={"prompt": "oak"})
    assert [tool.calls[0][0] for tool in tools] == [
        {"prompt": "oak"},
        {"keywords": ["moss"]},
        {"source_asset_id": "a1"},
    ]


def test_a_failing_tool_is_retried_with_the_same_key():
    flaky = Scripted("flaky", "Flaky", ["mesh"]).says(OSError("busy"), {"status": "failed"}, {})
    assert ran(run([flaky], "mesh")) == [("flaky", "success")]
    assert len(flaky.calls) == 3
    assert len({key for _, key in flaky.calls}) == 1


def test_a_tool_that_keeps_failing_is_planned_around_and_finished_steps_are_kept():
    first = Scripted("sculpt", "Sculpt", ["mesh"]).says({})
    cheap = Scripted("gpu", "GPU", ["map"], {}, ["mesh"]).says(OSError("gone"))
    dear = Scripted("cpu", "CPU", ["map"], {}, ["mesh"], cost=9).says({})
    assert ran(run([first, cheap, dear], "map")) == [("sculpt", "success"), ("cpu", "success")]
    assert (len(first.calls), len(cheap.calls)) == (1, ATTEMPTS)


def test_a_run_with_no_other_route_ends_with_the_failure():
    [entry] = run([Scripted("only", "Only", ["map"]).says(OSError("gone"))], "map")
    assert (entry["status"], entry["error"]) == ("failed", "gone")


def test_with_a_tool_missing_nothing_runs_and_the_cause_is_logged(caplog):
    assert run(MOCKS[:2]) == []
    assert "Nothing provides enhance_detail." in caplog.text


def test_an_unknown_goal_lists_the_nearest():
    with pytest.raises(goals.UnknownGoal, match=f"nearest known goals are {goals.FOREST}"):
        run(MOCKS, "generate_detaild_forest_textur")


def test_explicit_facts_come_before_a_stored_goal_and_that_before_a_capability():
    name, stored = "enhance_detail", {"enhance_detail": ["stored"]}
    assert goals.resolve(name, MOCKS, explicit=["x"], stored=stored).facts == ("x",)
    assert goals.resolve(name, MOCKS, stored=stored).facts == ("stored",)
    assert goals.resolve(" Enhance Detail ", MOCKS).facts == (name,)


def test_a_capability_is_a_goal_even_when_its_tool_provides_something_else():
    assert ran(run([Tool("t", "T", ["bake"], {}, provides=["map"])], "bake"))[0][0] == "t"


def test_only_truthy_keys_are_facts_but_a_provided_fact_may_be_zero():
    values = {"a": 1, "b": False, "c": None, "d": [0]}
    state = State(values, goals.facts_of(values))
    assert state.facts == {"a", "d"}
    after = state.after(Tool("t", provides=["count"], removes=["a"]), {"count": 0})
    assert (after.facts, after.values["count"], "a" in after.values) == ({"d", "count"}, 0, False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cost": -1}, "must not be negative"),
        *(({"cost": cost}, "cost must be a number") for cost in (True, "1", float("nan"), 10**400)),
        ({"requires": "mesh"}, "requires must be a list"),
        ({"provides": [""]}, "each of provides"),
        ({"parameters": []}, "parameters must be an object"),
    ],
)
def test_a_malformed_tool_is_refused_with_the_cause(fields, cause):
    with pytest.raises(InvalidParameters, match=cause):
        Tool("t", **fields)


def test_two_tools_may_not_share_an_id():
    with pytest.raises(InvalidParameters, match="duplicate tool_id 'tool_concept'"):
        DynamicToolComposer([*MOCKS, MOCKS[0]])
