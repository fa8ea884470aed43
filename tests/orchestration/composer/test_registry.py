import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied

from orchestration.composer.catalogue import registry
from orchestration.composer.models import StoredTool
from orchestration.composer.wire import GoalDefinition, ToolDefinition
from tests.orchestration.composer.driving import tool


def test_a_tool_is_added_read_replaced_and_deleted(api):
    added = api.post("/v1/tools", tool("bake", "baked")).json()["tool"]
    assert (added["toolId"], added["provides"], added["cost"]) == ("bake", ["baked"], 1)
    assert api.post("/v1/tools", tool("bake", "baked")).status_code == 409
    assert api.put("/v1/tools/bake", added | {"cost": 2.5}).status_code == 200
    assert api.get("/v1/tools/bake").json()["tool"] == added | {"cost": 2.5}
    assert api.delete("/v1/tools/bake").status_code == 200
    assert api.get("/v1/tools/bake").status_code == 404


def test_pages_of_tools_cover_the_built_in_and_the_stored_once(api, composer):
    composer.add(tool("a", "x"), tool("b", "x"))
    pages = [api.get("/v1/tools", {"limit": 2, "offset": n}).json() for n in (0, 2, 4)]
    listed = [each["toolId"] for page in pages for each in page["tools"]]
    assert listed == [*registry.BUILT_IN_TOOLS, "a", "b"]
    assert [page["hasMore"] for page in pages] == [True, True, False]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cost": -1}, "cost must not be negative"),
        ({"cost": True}, "cost must be a number"),
        ({"require": ["x"]}, "did you mean requires?"),
        ({"requires": "x"}, "requires must be a list"),
        ({"tool_id": "x" * 201}, "at most 200"),
        ({"tool_id": "forest_concept"}, "built in"),
        ({"agent_id": "nobody"}, "no agent nobody"),
        ({"actions": [{"command": "scene.explode", "params": {}}]}, "is not a command"),
    ],
)
def test_a_bad_tool_is_refused_with_the_cause(api, fields, cause):
    answer = api.post("/v1/tools", tool("t", "x") | fields)
    assert answer.status_code == 400
    assert cause in answer.json()["error"]


def test_an_agent_cannot_take_over_anothers_tool(composer, agent):
    composer.register("first", agent, tool("bake", "baked"))
    body = {"agent_id": "second", "capabilities": [], "endpoint": agent.url}
    answer = composer.post("/register_agent", body | {"tools": [tool("n", "x"), tool("bake", "x")]})
    assert answer.status_code == 400
    assert list(StoredTool.objects.values_list("tool_id", "agent")) == [("bake", "first")]


def test_a_goal_is_stored_listed_and_deleted(api):
    assert api.put("/v1/goals/ship it", {"facts": [" lit "]}).json()["goal"]["facts"] == ["lit"]
    assert api.post("/v1/goals", {"name": "ship it", "facts": ["x"]}).status_code == 409
    names = [goal["name"] for goal in api.get("/v1/goals").json()["goals"]]
    assert names == ["generate_detailed_forest_texture", "ship it"]
    assert [api.delete(f"/v1/goals/{name}").status_code for name in names] == [400, 200]


def test_changing_tools_and_goals_needs_a_permission(db):
    guest = User.objects.create(username="guest")
    with pytest.raises(PermissionDenied):
        registry.save_tool(ToolDefinition(tool_id="t"), by=guest, replace=False)
    with pytest.raises(PermissionDenied):
        registry.save_goal(GoalDefinition(name="g", facts=["x"]), by=guest, replace=True)


def test_the_admin_checks_a_tool_as_the_route_does(client, owner, composer):
    form, add = (
        {"tool_id": "bake", "capabilities": '["baked"]'},
        "/admin/orchestration/storedtool/add/",
    )
    assert b"must not be negative" in client.post(add, form | {"cost": -1}).content
    assert b"NaN" in client.post(add, form | {"cost": 2, "parameters": '{"a": NaN}'}).content
    assert not StoredTool.objects.exists()
    assert client.post(add, form | {"cost": 2}).status_code == 302
    goal = {"name": "ship", "facts": '["baked"]'}
    assert client.post("/admin/orchestration/storedgoal/add/", goal).status_code == 302
    assert composer.result("ship", dry_run=True)["cost"] == 2
