import pytest
from django.contrib.auth.models import User

from config.models import Token
from orchestration.agents.models import Agent

PAINTER = {"agent_id": "painter", "capabilities": ["paint"], "endpoint": "http://127.0.0.1:9/go"}


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_a_registered_agent_is_discovered(api, prefix):
    response = api.post(f"{prefix}/register_agent", PAINTER)
    assert response.status_code == 201
    assert response.json() == {"message": "Agent registered successfully", "agent_id": "painter"}
    assert api.get(f"{prefix}/discover_agents").json() == {"agents": [PAINTER]}
    assert api.get(f"{prefix}/agents").json()["agents"] == {
        "conflict_resolver": ["resolve_design_conflict"],
        "tool_composer": ["compose_and_execute_tools"],
        "painter": ["paint"],
    }
    status = api.get(f"{prefix}/status").json()
    assert (status["status"], list(status)) == ("active", ["status", "version", "message"])


@pytest.mark.parametrize("agent_id", ["painter", " painter ", "tool_composer"])
def test_a_taken_id_is_a_conflict(api, agent_id):
    api.post("/register_agent", PAINTER)
    response = api.post("/register_agent", PAINTER | {"agent_id": agent_id})
    assert (response.status_code, list(response.json())) == (409, ["detail"])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("agent_id", ""),
        ("agent_id", "a\nb"),
        ("agent_id", "a" * 201),
        ("capabilities", "paint"),
        ("endpoint", "127.0.0.1:8100"),
        ("endpoint", "ftp://127.0.0.1"),
        ("endpoint", "http://"),
        ("endpoint", "http://127.0.0.1:99999"),
        ("endpoint", "http://my agent"),
        ("endpoint", "http://a..b"),
        ("tools", [{"tool_id": "wash", "cost": -1}]),
    ],
)
def test_a_bad_registration_names_its_field_and_stores_nothing(api, field, value):
    response = api.post("/register_agent", PAINTER | {field: value})
    assert response.status_code == 400
    assert field in response.json()["detail"]
    assert not Agent.objects.exists()


def test_discovery_keeps_an_endpoints_password(api):
    api.post("/register_agent", PAINTER | {"endpoint": "http://ada:secret@127.0.0.1:9/go"})
    assert api.get("/discover_agents").json() == {"agents": [PAINTER]}


def test_a_removed_agent_takes_its_tools_and_frees_its_id(api):
    painter = PAINTER | {"tools": [{"tool_id": "wash", "name": "Wash", "capabilities": ["wet"]}]}
    api.post("/register_agent", painter)
    assert api.get("/v1/tools/wash").status_code == 200
    assert api.delete("/v1/agents/painter").json() == {"ok": True}
    assert api.get("/v1/tools/wash").status_code == 404
    assert api.delete("/v1/agents/painter").status_code == 404
    assert api.post("/register_agent", painter).status_code == 201


def test_another_user_sees_and_changes_only_their_own(api, settings, start_agent, execute):
    agent = start_agent()
    execute()
    api.post("/post_event", {"event_type": "done", "event_data": {}})
    settings.CALLER_IS_OWNER = False
    assert execute().status_code == 401
    assert execute().json()["error"]["code"] == "PERMISSION_DENIED"

    secret = Token.objects.issue(User.objects.create_user("guest"), "test")
    api.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {secret}"
    assert api.post("/register_agent", PAINTER | {"agent_id": "mine"}).status_code == 403
    assert api.delete("/v1/agents/painter").status_code == 403
    assert api.get("/v1/events").json()["events"] == []
    assert api.get("/task_status/t1").status_code == 404
    assert execute({"other": "body"}).json()["status"] == "success"
    assert len(agent.calls) == 2


def test_the_admin_repoints_an_agent_by_the_same_rules(api, client, owner):
    api.post("/register_agent", PAINTER)

    def save(endpoint):
        form = {"endpoint": endpoint, "capabilities": '["paint"]', "owner": owner.pk}
        return client.post("/admin/orchestration/agent/painter/change/", form)

    assert "This must be an http or https address" in save("nowhere").text
    save("http://127.0.0.1:10/")
    assert Agent.objects.get().endpoint == "http://127.0.0.1:10/"


def test_events_are_listed_newest_first_in_pages(api):
    first = api.post("/post_event", {"event_type": "a", "event_data": {"n": None}, "task_id": "t"})
    assert (first.status_code, list(first.json())) == (201, ["message", "event_id"])
    api.post("/api/v1/post_event", {"event_type": "b", "data": {"n": 2}})
    page = api.get("/v1/events", {"limit": 1}).json()
    assert (page["events"][0]["data"], page["hasMore"]) == ({"n": 2}, True)
    for query in ({"offset": 1}, {"eventType": "a"}, {"taskId": "t"}):
        (event,) = api.get("/v1/events", query).json()["events"]
        assert (event["eventId"], event["data"]) == (first.json()["event_id"], {"n": None})
    assert api.post("/post_event", {"data": {}}).json() == {"detail": "event_type is required"}
