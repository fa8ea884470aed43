from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.orchestration.conflicts.proposing import lift, proposal, request


@pytest.fixture(autouse=True)
def _fresh_sandbox(site):
    site.http.post("/v1/editors/sandbox/reset", json={}).raise_for_status()
    yield
    site.http.post("/v1/editors/sandbox/reset", json={})
    site.http.post("/v1/agent-records/reset", json={})


def clash(site, element):
    low = proposal("low", 0.9, element=element, wood="oak", actions=[lift(15)])
    high = proposal("high", 0.85, element=element, wood="oak", actions=[lift(240)])
    return site.http.post("/execute_agent", json=request(low, high, element=element)).json()


def bench_height(site):
    actors = site.http.get("/v1/editors/sandbox/level").json()["actors"]
    return next(actor["location"][2] for actor in actors if actor["label"] == "Bench")


@pytest.mark.proof
def test_two_clashing_proposals_go_through_a_review_to_a_changed_level(open_page, site):
    page = open_page("/reviews")
    expect(page.locator("html")).to_have_attribute("data-live", "on")
    clash(site, "bench_height")
    review = page.locator("#open article", has_text="bench_height")
    expect(review.locator("mark")).to_have_text(["15", "240"])
    expect(page.locator("nav a[href='/reviews'] .count")).to_be_visible()
    review.get_by_role("button", name="Choose high").click()

    edit = page.locator("#ended article", has_text="bench_height")
    expect(edit).to_contain_text("agent_high")
    expect(page.locator("#records tr", has_text="agent_high")).to_contain_text("1.33")
    assert bench_height(site) == 0
    edit.get_by_role("button", name="Approve").click()
    expect(page.locator("#ended li", has_text="bench_height").locator(".badge.ok")).to_be_visible()
    assert bench_height(site) == 240

    page.get_by_role("button", name="Reset agent_high").click()
    expect(page.locator("#records tbody th")).to_have_text(["agent_low"])


def test_people_who_decide_at_the_same_moment_get_one_session(site):
    path = f"/v1/reviews/{clash(site, 'bench_race')['result']['review_id']}/decide"
    with ThreadPoolExecutor(6) as pool:
        choices = [{"proposalId": name} for name in ("low", "high") * 3]
        answers = list(pool.map(lambda choice: site.http.post(path, json=choice), choices))
    assert sorted(answer.status_code for answer in answers) == [200] * 3 + [409] * 3
    [session_id] = {a.json()["review"]["sessionId"] for a in answers if a.status_code == 200}
    rejection = {"sessionId": session_id, "actionIndex": 0, "approved": False}
    site.http.post("/v1/session/approve", json=rejection).raise_for_status()
