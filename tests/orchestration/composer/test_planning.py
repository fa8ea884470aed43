import pytest

from tests.orchestration.composer.driving import tool

TOOLS = [tool("direct", "lit", cost=9), tool("uv", "uvs", "mesh"), tool("bake", "lit", "uvs", 2)]


def test_a_dry_run_gives_the_cheapest_plan_and_calls_nothing(composer, agent):
    composer.register("baker", agent, *TOOLS)
    result = composer.result("lit", initial_state={"mesh": "rock"}, dry_run=True)
    assert (result["plan"], result["cost"], result["outcome"]) == (["uv", "bake"], 3, "optimal")
    assert (result["status"], result["result"], agent.calls) == ("success", [], [])


@pytest.mark.parametrize("value", [False, None])
def test_a_key_that_is_false_or_null_is_no_fact(composer, value):
    assert composer.result("lit", initial_state={"mesh": value}, tools=TOOLS)["plan"] == ["direct"]


@pytest.mark.parametrize("value", [0, "", [], False])
def test_an_empty_value_feeds_a_tool_but_meets_no_goal(composer, agent, value):
    composer.register("maker", agent, tool("fill", "cover", "area", parameters={"area": "any"}))
    result = composer.result("cover", initial_state={"area": value, "cover": value})
    assert (result["status"], result["plan"]) == ("success", ["fill"])
    assert repr(agent.calls[0]["parameters"]["inputs"]) == repr({"area": value})


YARD = [
    tool("survey", "cover"),
    tool("props", "cover_placed", "cover"),
    tool("t3", "baked", name="Bake the lighting"),
    tool("t4", "navMesh"),
    tool("t5", "red_door"),
    tool("t6", "door_red"),
]


@pytest.mark.parametrize(
    ("sentence", "goal"),
    [
        ("put some cover in the yard", ["cover_placed"]),
        ("Where is there cover?", ["cover"]),
        ("build the nav meshes, then bake lighting", ["navMesh", "baked"]),
        (
            "make a detailed forest texture",
            ["concept_generation", "generate_texture", "enhance_detail"],
        ),
        ("remove the cover", None),
        ("put cover in the yard and flood it", None),
        ("a red door", None),
    ],
)
def test_a_described_goal_is_matched_whole_or_refused(composer, sentence, goal):
    answer = composer.send(sentence, tools=YARD).json()
    assert (answer["result"] or {}).get("goal") == goal
    assert goal or "nearest known goals" in answer["error"]["message"]


def test_stray_spaces_do_not_hide_a_fact(composer):
    assert composer.result(" lit", initial_state={"mesh ": 1}, tools=TOOLS)["cost"] == 3


def test_an_inline_tool_is_only_planned_with_whatever_address_it_gives(composer, agent):
    composer.register("baker", agent)
    result = composer.result("lit", tools=[tool("t", "lit", endpoint=agent.url, agent_id="baker")])
    assert (result["plan"], result["dry_run"], agent.calls) == (["t"], True, [])
    assert "planning only" in result["message"]


def test_the_goal_is_the_list_then_a_stored_goal_then_a_fact(api, composer):
    composer.add(tool("a", "x"), tool("b", "y"), tool("c", "z"))
    assert composer.result("x", dry_run=True)["plan"] == ["a"]
    api.put("/v1/goals/x", {"facts": ["y"]})
    assert composer.result("x", dry_run=True)["plan"] == ["b"]
    assert composer.result("x", goal=["z"], dry_run=True)["plan"] == ["c"]


def test_a_goal_that_holds_needs_no_steps(composer):
    result = composer.result(goal=["lit"], initial_state={"lit": True})
    assert (result["status"], result["plan"], result["cost"]) == ("success", [], 0)


def test_an_impossible_goal_names_what_nothing_provides(composer):
    answer = composer.send("lit", tools=TOOLS[1:])
    result = answer.json()["result"]
    assert (answer.status_code, result["status"], result["outcome"]) == (
        200,
        "failed",
        "impossible",
    )
    assert (result["missing"], result["cost"]) == (["mesh"], None)


def test_a_real_run_says_why_it_left_a_tool_out(composer):
    composer.add(tool("sketch", "lit"))
    assert "Only dry runs use sketch" in composer.result("lit")["message"]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"task_goal": "generate_forest_texture"}, "generate_detailed_forest_texture"),
        ({"task_goal": " "}, "task_goal is required"),
        ({"tools": [tool("t", "lit", cost=-1)]}, "cost must not be negative"),
        ({"tools": [tool("t", "lit"), tool("t", "x")]}, "duplicate tool_id 't'"),
        ({"tools": [{"name": "t"}]}, "tools[0].tool_id is required"),
        ({"time_budget_s": 61}, "time_budget_s"),
        ({"time_budget_s": 0}, "time_budget_s"),
        ({"initial_state": ["mesh"]}, "initial_state must be an object"),
        ({"goal": "lit"}, "goal must be a list"),
        ({"goal": ["lit"], "editor_id": "nowhere"}, "nowhere"),
    ],
)
def test_bad_parameters_are_refused_with_the_cause(composer, parameters, cause):
    answer = composer.send(**{"task_goal": "lit"} | parameters)
    error = answer.json()["error"]
    assert (answer.status_code, error["code"]) == (400, "INVALID_PARAMETERS")
    assert cause in error["message"]
