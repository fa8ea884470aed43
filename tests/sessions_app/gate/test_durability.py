from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.plugin import plugin_of
from tests.process import Callboard


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Callboard(tmp_path_factory.mktemp("gate")) as server:
        yield server


def test_a_session_and_its_approval_survive_a_kill(server):
    plugin = plugin_of(server)
    session = plugin.start("delete it")
    approved = plugin.approve(session)
    server.restart()
    assert plugin.resume(session) == approved
    assert plugin.report(session)["status"] == "completed"


def test_racing_calls_count_once(server):
    plugin = plugin_of(server)
    chat = plugin.new_chat()
    session = plugin.start("move up 50", chatId=chat)
    with ThreadPoolExecutor(12) as pool:
        failures = list(pool.map(lambda _: plugin.report(session, ok=False, attempt=1), range(12)))
        successes = list(pool.map(lambda _: plugin.report(session), range(12)))
    assert {answer["nextActionAttempts"] for answer in failures} == {1}
    assert {answer["status"] for answer in successes} == {"completed"}
    assert plugin.said(chat) == ["move up 50", "Done: 1 action ran."]


def test_the_command_line_plans_without_the_server(server):
    shown = server.run("plan", "move up 50", "--select", "Rock")
    assert (shown.returncode, shown.stdout.splitlines()[0]) == (0, "Move Rock 50 cm up (world +Z).")
