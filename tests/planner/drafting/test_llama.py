"""Against a real llama.cpp server. Its model is tiny: this proves the protocol, not the plans."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

import httpx
import pytest
from jsonschema import validate

from config.mcp.tools import TOOLS
from planner.drafting import asking
from planner.drafting.budget import tokens
from planner.drafting.loop import GaveUp, Loop
from planner.drafting.prompt import write_prompt
from planner.drafting.repertoire import further, standing
from planner.drafting.schema import answer_schema
from planner.planning import make_plan
from planner.providers import Choice, ProviderName
from planner.providers.dispatch import converse
from planner.scene.commands import COMMANDS
from planner.scene.level import Level
from planner.scene.scene import Scene
from tests.level import plugin_scene, whole_scene
from tests.planner.asking import LOCAL, intent
from tests.process import free_port

SERVER = os.environ.get("CALLBOARD_TEST_LLAMA_SERVER")
MODEL = os.environ.get("CALLBOARD_TEST_LLAMA_MODEL")
TAGGING = frozenset({"scene.addActorTag"})
TEMPLATE = ("--chat-template-file", Path(__file__).with_name("chatml-with-tools.jinja"))

pytestmark = pytest.mark.skipif(not (SERVER and MODEL), reason="run `source .ci/llama.sh` first")


@pytest.fixture(scope="module")
def llama():
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --alias m -c 4096 -t 1 -np 1 --log-disable"
    with (
        subprocess.Popen([SERVER, "-m", MODEL, *options.split(), *TEMPLATE]) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as http,
    ):
        try:
            _wait_for(server, http)
            yield http
        finally:
            server.kill()


def _wait_for(server, http):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            if http.get("/health").is_success:
                return
        time.sleep(0.1)
    pytest.fail("llama-server did not start")


def test_a_real_model_answers_within_our_schema(llama, settings, monkeypatch):
    settings.LOCAL_BASE_URL = str(llama.base_url.join("/v1"))
    settings.LOCAL_TEMPERATURE, settings.AGENT_PROVIDER_TIMEOUT = 0, 240
    answers = []

    def recorded(*args, **options):
        answers.append(converse(*args, **options))
        return answers[-1]

    # So small a model repeats its action until the list is full.
    monkeypatch.setattr("planner.drafting.schema.MAX_ACTIONS", 2)
    monkeypatch.setattr(asking, "converse", recorded)
    scene = plugin_scene(selectionNames=["Crate"], commands=["scene.addActorTag"])
    plan = make_plan(intent("mark the selection as Cover", scene), LOCAL).plan
    assert plan.planned_by == "local/m" or "invalid twice" in plan.notes[0], plan.notes
    validate(json.loads(answers[-1].text), answer_schema(standing(scene.commands)))


def test_the_server_compiles_the_schema_of_every_command(llama):
    schema = {
        "name": "plan",
        "strict": True,
        "schema": answer_schema([*standing(COMMANDS), *further(whole_scene())], with_where=True),
    }
    body = {
        "messages": [{"role": "user", "content": "Hello"}],
        "response_format": {"type": "json_schema", "json_schema": schema},
        "max_tokens": 24,
        "temperature": 0,
    }
    answer = llama.post("/v1/chat/completions", json=body).raise_for_status().json()
    assert '"actions"' in answer["choices"][0]["message"]["content"]


def test_the_server_compiles_the_schema_of_every_mcp_tool(llama):
    """As one answer's schema, since the list itself would not fit so small a context."""

    def begins(*schemas):
        body = {"prompt": "Hi", "json_schema": {"anyOf": schemas}, "n_predict": 1, "temperature": 0}
        return llama.post("/completion", json=body).json().get("content", "")[:1]

    assert begins(*(tool.schema for tool in TOOLS.values())) == "{"
    # It goes on without a grammar that does not compile.
    assert begins({"type": "string", "minLength": 2001}) != '"'


def test_our_count_of_tokens_is_no_lower_than_a_real_one(llama):
    for message in write_prompt(intent("gild the barrels", whole_scene("Bench")), 3000).messages:
        real = llama.post("/tokenize", json={"content": message.content}).json()["tokens"]
        assert len(real) <= tokens(message.content)


@pytest.mark.proof
def test_the_server_compiles_our_tools_and_completes_a_round_of_calls(llama, settings, monkeypatch):
    settings.LLAMACPP_BASE_URL = str(llama.base_url.join("/v1"))
    settings.LLAMACPP_TEMPERATURE, settings.LLAMACPP_MAX_TOKENS = 0, 50
    settings.AGENT_LOOP_ROUNDS, settings.AGENT_LOOP_TIMEOUT = 2, 240
    sent, steps = [], []

    def recorded(choice, messages, *args, **options):
        sent.append(list(messages))
        return converse(choice, messages, *args, **options)

    monkeypatch.setattr(asking, "converse", recorded)
    request = intent("mend what floats", Scene(Level(complete=True), commands=TAGGING))
    choice = Choice(ProviderName.LLAMACPP, "m", configured=True)
    asker = asking.Asker(request, choice, on_step=steps.append)
    with contextlib.suppress(GaveUp):
        Loop(asker).run()
    assert steps[0].startswith("Checked for problems")
    assert sent[1][-1].answers.name == "check_level"
    assert (asker.tokens.rounds, asker.tokens.estimated) == (2, False)
