"""500 sessions from 32 clients, while processes are killed without warning."""

import httpx
import pytest

from tests.gateway.stand_in import StandIn
from tests.plugin import Plugin
from tests.process import Callboard
from tests.proof.accounts import sign_up
from tests.proof.foreman import Foreman
from tests.proof.ordeal import SESSIONS, Ordeal
from tests.services import Studio

pytestmark = pytest.mark.proof

# A claim that outlives this becomes a question for a person, and a restart may be slow here.
SETTINGS = {"AGENT_CLAIM_TIMEOUT": 600}
# Far above a busy machine's answer, and far below the 19 seconds that Celery retries a broker for.
PROMPTLY = 5


@pytest.fixture
def unreal():
    with StandIn() as stand_in:
        stand_in.seconds_a_call = 0.05  # so that a kill may come in the middle of one
        yield stand_in


@pytest.fixture
def env(unreal):
    return SETTINGS | {"AGENT_UNREAL_MCP_URL": unreal.url, "AGENT_UNREAL_MCP_TIMEOUT": 5}


def test_the_single_process_keeps_its_word_through_three_kills(tmp_path, unreal, env):
    with (
        Callboard(tmp_path, env) as server,
        Ordeal([server.url], waves=3) as ordeal,
        Foreman([server.url], {}, unreal) as foreman,
    ):
        for _ in range(3):
            with ordeal.outage(server):
                pass
        assert foreman.audit() == []
        assert ordeal.audit(server.run) == []
        assert len(ordeal.stories) == SESSIONS
        assert ordeal.unanswered > 0
        assert foreman.unanswered > 0


def test_a_studio_keeps_its_word_while_each_part_is_killed(tmp_path, postgres, redis, unreal, env):
    with Studio(tmp_path, postgres.url, redis.url, webs=2, env=env) as studio:
        urls = [web.url for web in studio.webs]
        designer, admin = sign_up(studio, "designer"), sign_up(studio, "admin")
        with (
            Ordeal(urls, waves=5, designer=designer, admin=admin) as ordeal,
            Foreman(urls, admin, unreal) as foreman,
        ):
            for process in (*studio.webs, *studio.workers):
                with ordeal.outage(process):
                    ordeal.drain()
            with ordeal.outage(postgres):
                pass
            with ordeal.outage(redis):
                ordeal.drain()
                for url in urls:
                    rules_and_approvals_answer_promptly(url, designer)
            assert foreman.audit() == []
            assert ordeal.audit(studio.run) == []
            assert len(ordeal.stories) == SESSIONS
            assert ordeal.unanswered > 0


def rules_and_approvals_answer_promptly(url, headers):
    with httpx.Client(base_url=url, headers=headers, timeout=PROMPTLY, trust_env=False) as http:
        plugin = Plugin(lambda path, body: http.post(path, json=body))
        assert plugin.plan("move up 50", chatId=plugin.new_chat())["actions"]
        # Approving work for the sandbox is the step that has a task to queue.
        session = plugin.start("spawn a point light", (), mode="chat", editorId="sandbox")
        assert plugin.approve(session)["status"] == "ready_to_execute"
