"""Two web processes, a worker and two beats, started at once by the manual's commands."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect

from tests.display_stub import DisplayStub
from tests.orchestration.composer.driving import Composer
from tests.plugin import plugin_of
from tests.process import Callboard
from tests.provider_stub import ProviderStub
from tests.services import Postgres, Redis, Studio, wait_for

pytestmark = pytest.mark.proof

KEY = "sk-a-key-that-must-stay-secret"
ASK_MODEL = {"provider": "local", "model": "stub-model"}
ANSWER = {"summary": "The model's own words.", "actions": []}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with (
        Postgres(folder / "postgres") as postgres,
        Redis(folder / "redis") as redis,
        ProviderStub() as provider,
        DisplayStub() as display,
    ):
        env = {
            "LOCAL_BASE_URL": provider.url,
            "OPENAI_BASE_URL": provider.url,
            "AGENT_FACE_DISPLAYS": display.url,
            "AGENT_DB_CONNECTIONS": 4,
            "AGENT_PROVIDER_TIMEOUT": 55,
        }
        with Studio(folder, postgres.url, redis.url, beats=2, env=env) as studio:
            studio.run("manage", "create_user", "ada", "--role", "admin").check_returncode()
            token = studio.run("manage", "create_token", "ada").stdout.strip()
            for web in studio.webs:
                web.http.headers["Authorization"] = f"Bearer {token}"
            one, two = studio.webs
            yield SimpleNamespace(**locals())


def listen(web, path):
    headers = {"Authorization": web.http.headers["Authorization"]}
    url = f"ws://127.0.0.1:{web.port}/ws/{path}"
    return connect(url, additional_headers=headers, proxy=None, max_queue=None)


def hear(socket, **wanted):
    """Wait for a message with these fields."""
    wait_for(lambda: wanted.items() <= json.loads(socket.recv(60)).items(), wanted)


def drain(socket):
    with suppress(TimeoutError):
        while True:
            socket.recv(0)


def ends(web, session):
    wait_for(lambda: plugin_of(web).resume(session)["status"] == "completed", "the sandbox")


def the_model_answers(stage, web):
    stage.provider.say(ANSWER)
    before = len(stage.provider.requests)
    plugin_of(web).plan("make it moodier", **ASK_MODEL)
    return len(stage.provider.requests) > before


def test_loopback_needs_an_account_too(stage):
    assert stage.one.http.get("/v1/chats", headers={"Authorization": ""}).status_code == 401


def test_a_key_saved_in_one_process_is_used_and_redacted_by_the_others(stage):
    plugin_of(stage.two).plan("move up 50")
    plugin_of(stage.one).ok("/v1/credentials/set", {"provider": "openai", "apiKey": KEY})
    stage.provider.say(ANSWER)
    plugin_of(stage.two).plan(f"make it moodier with {KEY}", provider="openai", model="stub-model")
    assert stage.provider.requests[-1].headers["Authorization"] == f"Bearer {KEY}"
    assert "moodier with [redacted]" in stage.one.http.get("/v1/task/logs").text
    assert KEY not in str(stage.postgres.query("SELECT line FROM log_entries"))
    assert KEY not in str(stage.postgres.query("SELECT * FROM saved_keys"))


def test_an_artefact_is_served_by_a_process_that_did_not_make_it_and_no_file_is_written(stage):
    Composer.of(stage.one).send("generate_detailed_forest_texture", "forest")
    made = Composer.of(stage.two).ending("forest")["result"]["artefacts"][-1]
    assert stage.two.http.get(made["url"]).content.startswith(b"\x89PNG")
    files = {path.name for member in stage.studio.members for path in member.folder.iterdir()}
    assert files == {"console.txt"}


def test_a_models_answer_leaves_nothing_in_redis(stage):
    with stage.redis.client() as redis:
        before = redis.info("commandstats").get("cmdstat_subscribe")
        assert the_model_answers(stage, stage.one)
        assert redis.info("commandstats").get("cmdstat_subscribe") == before
        assert redis.keys("celery-task-meta-*") == []


def test_a_plan_whose_redis_dies_while_it_waits_is_told_so(stage):
    stage.provider.hang(json.dumps(ANSWER))
    expected = len(stage.provider.requests) + 1
    with ThreadPoolExecutor(1) as pool:
        plan = pool.submit(plugin_of(stage.one).plan, "be moody", **ASK_MODEL)
        stage.provider.wait_for(expected, timeout=50)
        stage.redis.kill()
        try:
            assert "task queue could not be reached" in json.dumps(plan.result())
        finally:
            stage.redis.start()
    for web in stage.studio.webs:
        wait_for(lambda web=web: the_model_answers(stage, web), "the model")


def test_work_goes_on_without_redis_and_everything_resumes_with_it(stage):
    with listen(stage.two, "avatars/default") as face, listen(stage.two, "live") as page:
        hear(face, type="apply_mutations")
        wait_for(lambda: stage.display.callers, "the display")
        stage.redis.kill()
        try:
            session = plugin_of(stage.one).start("spawn a cube", (), "chat", editorId="sandbox")
            assert plugin_of(stage.one).approve(session)["status"] == "ready_to_execute"
            assert stage.one.http.get("/approvals").status_code == 200
            answer = plugin_of(stage.one).plan("make it moodier", **ASK_MODEL)
            assert "task queue could not be reached" in json.dumps(answer)
            with listen(stage.one, "live") as opened_meanwhile:
                hear(opened_meanwhile, topic="resync")
            wait_for(lambda: stage.display.callers[-1].close_code, "the display to be let go")
            calls = len(stage.display.callers)
            drain(face)
            drain(page)
        finally:
            stage.redis.start()
        hear(page, topic="resync")
        hear(face, type="apply_mutations")
        ends(stage.two, session)
        wait_for(lambda: len(stage.display.callers) > calls, "the display")
        wait_for(lambda: the_model_answers(stage, stage.one), "the model")
        drain(page)
        plugin_of(stage.one).start("move up 50")
        hear(page, topic="sessions")


def test_a_hung_redis_holds_up_no_approval_or_result(stage):
    plugin = plugin_of(stage.one)
    with stage.redis.hung():
        for _ in range(10):
            session = plugin.start("move up 50", mode="chat")
            plugin.approve(session)
            assert plugin.report(session)["status"] == "completed"
    wait_for(lambda: the_model_answers(stage, stage.one), "the model")


def test_ticks_do_not_pile_up_while_no_worker_runs(stage):
    (worker,) = stage.studio.workers
    with stage.redis.client() as redis, listen(stage.one, "avatars/default"):
        worker.kill()
        try:
            wait_for(lambda: redis.llen("work") >= 10, "the sweeps, which are slower than ticks")
            assert 0 < redis.llen("tick") < 15
            session = plugin_of(stage.one).start("spawn a sphere", (), "chat", editorId="sandbox")
            plugin_of(stage.one).approve(session)
        finally:
            worker.start()
    ends(stage.two, session)


def test_every_process_recovers_after_postgresql_restarts(stage):
    stage.postgres.kill()
    try:
        for path in ("/health", "/v1/chats"):
            answer = stage.one.http.get(path)
            assert (answer.status_code, "PostgreSQL" in answer.json()["error"]) == (500, True)
    finally:
        stage.postgres.start()
    session = plugin_of(stage.one).start("spawn a cone", (), "chat", editorId="sandbox")
    plugin_of(stage.two).approve(session)
    ends(stage.two, session)


def test_plain_callboard_is_a_whole_studio_in_one_process(stage, tmp_path):
    with (
        Redis(tmp_path / "redis") as redis,
        Callboard(
            tmp_path, stage.studio.env | {"REDIS_URL": redis.url, "AGENT_FACE_DISPLAYS": ""}
        ) as alone,
    ):
        alone.http.headers["Authorization"] = f"Bearer {stage.token}"
        assert the_model_answers(stage, alone)
        with listen(alone, "avatars/default") as face:
            hear(face, type="apply_mutations")


def test_a_worker_stops_cleanly_and_can_be_limited_to_a_queue(stage):
    worker = stage.studio.add("worker", "--queue", "tick").start()
    assert "is working on tick\n" in worker.output
    assert worker.stop() == 0
