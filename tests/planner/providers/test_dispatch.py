import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import states

from config.celery import app
from planner.providers import Message, ProviderError
from planner.tasks import ask_model
from tests.process import Callboard


@pytest.fixture
def threads():
    with ThreadPoolExecutor(48) as pool:
        yield pool


@pytest.fixture
def plans(settings):
    """The real queue, with the test as its worker."""
    settings.CELERY_TASK_ALWAYS_EAGER = False
    with (
        app.connection() as connection,
        connection.SimpleQueue(app.amqp.queues["plans"], no_ack=True) as queue,
    ):
        yield queue


def work_on(message):
    return ask_model.apply(message.payload[0], task_id=message.headers["id"])


def test_no_key_travels_through_the_broker_and_the_result_is_forgotten(
    stub, ask, key, plans, threads
):
    stub.say(f"echo {key}")
    answer = threads.submit(ask, "openai", Message("user", f"my key is {key}"))
    message = plans.get(timeout=10)
    outcome = work_on(message).result
    app.backend.mark_as_done(message.headers["id"], outcome)
    assert answer.result() == "echo [redacted]"
    assert key not in f"{message.payload}{message.headers}{outcome}"
    assert app.AsyncResult(message.headers["id"]).state == states.PENDING


def test_cancelling_makes_the_worker_hang_up(stub, ask, plans, threads):
    stub.hang()
    cancelled = threading.Event()
    answer = threads.submit(ask, cancelled=cancelled.is_set, seconds=60)
    work = threads.submit(work_on, plans.get(timeout=10))
    stub.wait_for(1)
    cancelled.set()
    with pytest.raises(ProviderError, match="cancelled"):
        answer.result()
    assert stub.hung_up.wait(10)
    assert app.AsyncResult(work.result().id).state == states.PENDING


def test_a_question_that_outlives_its_deadline_in_the_queue_is_never_asked(stub, ask, plans):
    with pytest.raises(ProviderError, match="AGENT_PROVIDER_TIMEOUT"):
        ask(seconds=0.2)
    work_on(plans.get(timeout=10))
    assert stub.requests == []


def test_callers_beyond_the_cap_fail_at_once(stub, ask, settings, threads):
    settings.AGENT_PROVIDER_MAX_WAITING = 1
    stub.hang()
    first = threads.submit(ask)
    stub.wait_for(1)
    with pytest.raises(ProviderError, match="AGENT_PROVIDER_MAX_WAITING"):
        ask()
    stub.release()
    assert (first.result(), ask()) == ("released", "released")


@pytest.mark.proof
def test_forty_requests_on_a_hung_provider_hold_up_neither_health_nor_the_rules(
    stub, threads, tmp_path
):
    stub.hang()
    settings = {
        "LOCAL_BASE_URL": stub.url,
        "AGENT_PLANNING_ORDER": "model-first",
        "AGENT_PROVIDER_TIMEOUT": 50,
    }
    with Callboard(tmp_path, env=settings) as server:

        def plan(model):
            task = {"prompt": "move up 50", "model": model, "context": {"selection": ["Rock"]}}
            return server.http.post("/v1/task/plan", json=task).json()

        waiting = [threads.submit(plan, "m") for _ in range(40)]
        stub.wait_for(40)
        assert server.http.get("/health").json()["ok"]
        assert plan("rules-only")["plan"]["actions"]
        assert not any(request.done() for request in waiting)
        stub.release()
        assert all(request.result()["ok"] for request in waiting)
