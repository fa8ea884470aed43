"""500 sessions from 32 clients, while processes are killed without warning."""

import httpx
import pytest

from tests.plugin import Plugin
from tests.process import Callboard
from tests.proof.accounts import sign_up
from tests.proof.ordeal import SESSIONS, Ordeal
from tests.services import Studio

pytestmark = pytest.mark.proof

# A claim that outlives this becomes a question for a person, and a restart may be slow here.
SETTINGS = {"AGENT_CLAIM_TIMEOUT": 600}
# Far above a busy machine's answer, and far below the 19 seconds that Celery retries a broker for.
PROMPTLY = 5


def test_the_single_process_keeps_its_word_through_three_kills(tmp_path):
    with Callboard(tmp_path, SETTINGS) as server, Ordeal([server.url], waves=3) as ordeal:
        for _ in range(3):
            with ordeal.outage(server):
                pass
        assert ordeal.audit(server.run) == []
        assert len(ordeal.stories) == SESSIONS
        assert ordeal.unanswered > 0


def test_a_studio_keeps_its_word_while_web_worker_and_redis_are_killed(tmp_path, postgres, redis):
    with Studio(tmp_path, postgres.url, redis.url, webs=2, env=SETTINGS) as studio:
        urls = [web.url for web in studio.webs]
        designer, admin = sign_up(studio, "designer"), sign_up(studio, "admin")
        with Ordeal(urls, waves=4, designer=designer, admin=admin) as ordeal:
            for process in (*studio.webs, *studio.workers):
                with ordeal.outage(process):
                    ordeal.drain()
            with ordeal.outage(redis):
                ordeal.drain()
                for url in urls:
                    rules_and_approvals_answer_promptly(url, designer)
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
