"""Each kind of long wait, many at once, in processes that have two connections each.

A wait that kept its connection would leave none for the other waits, or for ordinary requests.
"""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from uuid import uuid4

import pytest

from tests.mcp.connecting import connected
from tests.orchestration.agent_stub import AgentStub, Raw
from tests.orchestration.composer.driving import Composer, tool
from tests.plugin import plugin_of
from tests.provider_stub import ProviderStub
from tests.services import Postgres, Redis, Studio, wait_for

pytestmark = pytest.mark.proof

CONNECTIONS = 2
CROWD = 12
PATIENCE = 15


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starvation")
    with (
        Postgres(folder / "postgres") as postgres,
        Redis(folder / "redis") as redis,
        ProviderStub() as provider,
    ):
        env = {
            "LOCAL_BASE_URL": provider.url,
            "AGENT_DB_CONNECTIONS": CONNECTIONS,
            "AGENT_PROVIDER_TIMEOUT": 55,
            "AGENT_CALL_TIMEOUT": 55,
        }
        with Studio(folder, postgres.url, redis.url, webs=1, env=env) as studio:
            studio.run("manage", "create_user", "ada", "--role", "admin").check_returncode()
            token = studio.run("manage", "create_token", "ada").stdout.strip()
            (web,) = studio.webs
            web.http.headers["Authorization"] = f"Bearer {token}"
            yield SimpleNamespace(**locals())


@pytest.fixture
def agent():
    """It answers nothing until `agent.go` is set."""
    go = threading.Event()
    with AgentStub(lambda call: go.wait(60) and {}) as stub:
        stub.go = go
        yield stub


def serves_beside(stage, wait, *, arrived, release):
    """While `CROWD` calls of `wait` are waiting, the web process and the worker still serve."""
    with ThreadPoolExecutor(CROWD) as pool:
        waits = [pool.submit(wait, number) for number in range(CROWD)]
        try:
            wait_for(lambda: arrived() >= CROWD, "every wait to begin", PATIENCE)
            edit_the_sandbox(stage.web)
            assert still_waiting(waits)
        finally:
            release()
    for each in waits:
        each.result()


def edit_the_sandbox(web):
    plugin = plugin_of(web)
    session = plugin.start("spawn a cube", (), "chat", editorId="sandbox")
    plugin.approve(session)
    wait_for(lambda: plugin.resume(session)["status"] == "completed", "the worker", PATIENCE)


def still_waiting(waits):
    return not any(each.done() for each in waits)


def execute(stage, agent_id, task_id, **parameters):
    body = {"task_id": task_id, "agent_id": agent_id, "parameters": parameters}
    return stage.web.http.post("/execute_agent", json=body).raise_for_status()


def test_plans_that_wait_for_a_model(stage):
    provider = stage.provider
    provider.hang(json.dumps({"summary": "Done.", "actions": []}))

    def plan(_):
        plugin_of(stage.web).plan("be moody", provider="local", model="stub-model")

    serves_beside(stage, plan, arrived=lambda: len(provider.requests), release=provider.release)


def test_editors_that_wait_for_work(stage):
    http = stage.web.http
    for number in range(CROWD):
        http.put(f"/v1/editors/desk-{number}", json={"project": "Sets"}).raise_for_status()

    def claim(number, seconds=25):
        body = {"claimId": str(uuid4()), "waitSeconds": seconds}
        http.post(f"/v1/editors/desk-{number}/claim", json=body).raise_for_status()

    def polling():
        return len(stage.postgres.query("SELECT 1 FROM editors WHERE poll IS NOT NULL"))

    def poll_again():
        for number in range(CROWD):
            claim(number, seconds=0)

    serves_beside(stage, claim, arrived=polling, release=poll_again)


def test_tasks_that_wait_for_an_agent_and_their_repeats(stage, agent):
    Composer.of(stage.web).register("slow", agent)

    def send(number):
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda _: execute(stage, "slow", f"t{number}", command_type="x"), "12"))

    serves_beside(stage, send, arrived=lambda: len(agent.calls), release=agent.go.set)


def test_conflicts_that_wait_for_a_negotiator(stage, agent):
    Composer.of(stage.web).register("haggler", agent)
    shared = {"target_element_id": "door"}
    proposals = [
        shared | {"proposal_id": name, "agent_id": name, "proposed_design": {"by": name}}
        for name in ("haggler", "absent")
    ]
    dispute = shared | {"command_type": "resolve_design_conflict", "proposals": proposals}

    def resolve(number):
        execute(stage, "conflict_resolver", f"c{number}", strategy="negotiate", **dispute)

    serves_beside(stage, resolve, arrived=lambda: len(agent.calls), release=agent.go.set)


@pytest.mark.parametrize("manner", ["silent", "processing"])
def test_runs_whose_worker_waits_for_a_tool(stage, agent, manner):
    if manner == "processing":
        agent.handler = lambda call: {} if agent.go.is_set() else Raw({"status": "processing"})
    composer = Composer.of(stage.web)
    composer.register(manner, agent, tool(manner, manner))

    def compose(number):
        composer.send(manner, f"{manner}-{number}").raise_for_status()
        assert composer.ending(f"{manner}-{number}")["status"] == "success"

    serves_beside(stage, compose, arrived=lambda: len(agent.calls), release=agent.go.set)


def test_requests_that_wait_for_a_run_that_no_worker_has_taken(stage):
    (worker,) = stage.studio.workers
    runs = "SELECT 1 FROM runs WHERE status = 'planning'"
    worker.kill()
    with ThreadPoolExecutor(CROWD) as pool:
        try:
            waits = [pool.submit(Composer.of(stage.web).send, goal=[]) for _ in range(CROWD)]
            wait_for(lambda: len(stage.postgres.query(runs)) == CROWD, "every run", PATIENCE)
            assert plugin_of(stage.web).plan("move up 50")["actions"]
            assert still_waiting(waits)
        finally:
            worker.start()
    assert {each.result().status_code for each in waits} == {200}


def test_assistants_that_wait_for_a_person(stage):
    plugin, begun = plugin_of(stage.web), []
    session = plugin.start("spawn a cone", (), "chat", editorId="sandbox")
    headers = {"Authorization": f"Bearer {stage.token}"}
    with connected(stage.web.url, headers=headers) as assistant:

        def wait(number):
            begun.append(number)
            assistant.wait_for_session(sessionId=session["sessionId"], timeoutSeconds=55)

        serves_beside(
            stage, wait, arrived=lambda: len(begun), release=lambda: plugin.approve(session)
        )
