"""Real agents, the real process and real Chromium."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.orchestration.agent_stub import AgentStub
from tests.orchestration.composer.driving import Composer, called, tool, until
from tests.process import Callboard


def test_a_run_finishes_by_the_other_agent_when_one_is_killed(site, open_page):
    def dies_at_its_second_tool(call):
        if call["parameters"]["tool_id"] == "quick-bake":
            cheap.stop()
        return {"cliff": "cliff.fbx"}

    composer = Composer.of(site)
    with AgentStub(dies_at_its_second_tool) as cheap, AgentStub() as dear:
        composer.register(
            "farm", cheap, tool("sculpt", "cliff"), tool("quick-bake", "baked-cliff", "cliff")
        )
        composer.register("desk", dear, tool("<b>slow</b>", "baked-cliff", "cliff", 7))
        composer.send("baked-cliff", "cliff")
        result = composer.ending("cliff")["result"]
    assert (result["status"], result["plan"]) == ("success", ["sculpt", "<b>slow</b>"])
    assert called(cheap) == ["sculpt", "quick-bake"]
    assert [call["parameters"]["inputs"] for call in dear.calls] == [{"cliff": "cliff.fbx"}]

    diagram = open_page(result["url"]).locator(".run-diagram")
    expect(diagram).to_contain_text("Replanned, cost 7")
    expect(diagram.locator(".is-failed")).to_contain_text("quick-bake")
    expect(diagram.locator(".is-succeeded .name")).to_have_text(["1. sculpt", "2. <b>slow</b>"])


@pytest.mark.proof
def test_a_long_run_answers_processing_and_is_cancelled_from_its_page(site, open_page):
    composer, release = Composer.of(site), threading.Event()
    with AgentStub(lambda call: {"done": release.wait(60)}) as agent:
        composer.register("kiln", agent, tool("fire", "fired"), tool("glaze", "glazed", "fired"))
        answer = composer.send("glazed", "pot").json()
        assert answer["status"] == "processing"
        page = open_page(answer["result"]["url"])
        expect(page.locator("#run-status")).to_have_text("Running")
        page.get_by_role("button", name="Cancel run").click()
        expect(page.locator("#run-status")).to_have_text("Cancelled")
        release.set()
    assert composer.ending("pot")["result"]["status"] == "cancelled"
    assert called(agent) == ["fire"]


@pytest.mark.proof
def test_a_failed_run_is_resumed_from_its_page(site, open_page):
    composer = Composer.of(site)
    with AgentStub(lambda call: {}) as agent:
        composer.register("loom", agent, tool("weave", "woven", outputs={"cloth": "string"}))
        composer.send("woven", "rug")
        page = open_page(composer.ending("rug")["result"]["url"])
        agent.handler = lambda call: {"cloth": "wool"}
        page.get_by_role("button", name="Resume run").click()
        expect(page.locator("#run-status")).to_have_text("Succeeded")


@pytest.mark.proof
def test_the_forest_run_is_started_and_shown_in_the_browser(open_page):
    page = open_page("/runs")
    page.get_by_label("Prompt").fill("autumn moss")
    page.get_by_label("Seed").fill("7")
    page.get_by_role("button", name="Start run").click()
    expect(page.locator("#run-status")).to_have_text("Succeeded")
    expect(page.locator(".run-facts")).to_contain_text("Promptautumn moss Seed7")
    expect(page.locator(".run-step.is-succeeded")).to_have_count(3)
    expect(page.locator(".run-files img").first).not_to_have_js_property("naturalWidth", 0)


@pytest.mark.proof
def test_a_run_resumes_after_a_kill_without_repeating_finished_steps(tmp_path):
    restarted = threading.Event()

    def hangs_at_its_second_tool(call):
        if call["parameters"]["tool_id"] == "bake":
            restarted.wait(60)
        return {"mesh": "rock.fbx"}

    with Callboard(tmp_path) as server, AgentStub(hangs_at_its_second_tool) as agent:
        composer = Composer.of(server)
        composer.register("maker", agent, tool("model", "mesh"), tool("bake", "lit", "mesh"))
        with ThreadPoolExecutor() as pool:
            pool.submit(composer.send, "lit", "t")  # the kill may cut its answer off
            until(lambda: len(agent.calls) == 2)
            server.kill()
        restarted.set()
        server.start()
        assert composer.ending("t")["status"] == "success"
    assert called(agent) == ["model", "bake", "bake"]
    assert agent.calls[1] == agent.calls[2]
