"""Long polls and the live picker, against the real process."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.level import LEVEL_JSON
from tests.plugin import plugin_of


class Remote:
    def __init__(self, site):
        self.site, self.id = site, f"desk-{uuid4().hex[:8]}"
        self.path = f"/v1/editors/{self.id}"
        site.http.put(self.path, json={"project": "Harbour", "level": LEVEL_JSON})

    def post(self, route, **body):
        return self.site.http.post(f"{self.path}/{route}", json=body).json()

    def claim(self, wait=0):
        return self.post("claim", claimId=uuid4().hex, waitSeconds=wait)["batch"]

    def ask(self):
        return plugin_of(self.site).start("move Bench up 50", (), editorId=self.id)

    def becomes(self, connected):
        deadline = time.monotonic() + 20
        while self.site.http.get(self.path).json()["editor"]["connected"] != connected:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def finish(self, batch, outcome="applied"):
        return self.post("results", **batch, outcome=outcome)["decision"]


@pytest.fixture
def remote(site):
    return Remote(site)


def test_a_waiting_claim_gets_work_that_arrives_later(remote):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(remote.claim, 25)
        remote.becomes(connected=True)
        session = remote.ask()
        assert remote.finish(waiting.result())["sessionId"] == session["sessionId"]


def test_racing_claims_hand_a_batch_out_once(remote):
    remote.ask()
    with ThreadPoolExecutor(6) as pool:
        (batch,) = filter(None, pool.map(remote.claim, [0] * 6))
    remote.finish(batch)


def test_a_poll_whose_editor_has_died_takes_no_work(remote, site):
    body = json.dumps({"claimId": "dead", "waitSeconds": 25})
    with socket.create_connection(("127.0.0.1", site.port)) as editor:
        editor.sendall(
            f"POST {remote.path}/claim HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        remote.becomes(connected=True)
    remote.becomes(connected=False)
    remote.ask()
    assert remote.finish(remote.claim())["status"] == "completed"


@pytest.mark.proof
def test_the_workspace_follows_an_editor_and_asks_about_an_unknown_outcome(remote, open_page):
    from playwright.sync_api import expect

    page = open_page(f"/?editor={remote.id}")
    expect(page.locator("#editor-summary")).to_contain_text("Disconnected")
    page.locator("textarea").fill("move Bench up 50")
    page.keyboard.press("Enter")
    page.locator("#thread").get_by_role("button", name="Approve").click()
    expect(page.locator("#editor-news")).to_contain_text("1 approved request waits")
    expect(page.locator("#thread")).to_contain_text("Harbour is disconnected")
    remote.finish(remote.claim(), "unknown")
    expect(page.locator("#editor-summary")).to_contain_text("Connected")
    remote.post("disconnect")
    expect(page.locator("#editor-summary")).to_contain_text("Disconnected")
    page.locator("#thread").get_by_role("button", name="It ran").click()
    expect(page.locator("#thread")).to_contain_text("Applied")
