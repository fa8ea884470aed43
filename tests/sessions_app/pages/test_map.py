import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from tests.level import LEVEL_JSON, name_of

TOP = "[data-part=top]"


@pytest.fixture
def page(site, open_page):
    site.http.post("/v1/editors/sandbox/reset", json={})
    page = open_page("/")
    expect(page.locator("[data-part=count]")).to_have_text("32 actors")
    yield page
    site.http.post("/v1/editors/sandbox/reset", json={})


def middle_of(page, label):
    """Read in one step after the next frame, since each frame replaces the shapes."""
    return page.evaluate(
        """async (selector) => {
            await new Promise(requestAnimationFrame);
            const box = document.querySelector(selector).getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        f"{TOP} [data-name={name_of(label)}]",
    )


def selection(page):
    return page.evaluate("JSON.parse(new FormData(document.forms.composer).get('selected'))")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def choose_file(page, content):
    file = {"name": "level.json", "mimeType": "application/json", "buffer": content}
    page.set_input_files("[data-part=file]", file)


def test_an_unchanged_level_is_not_sent_again(client, db):
    level = client.get("/map/sandbox").json()
    assert len(level["marks"]) == 32
    again = client.get("/map/sandbox", {"have": level["revision"]}).json()
    assert again == {"revision": level["revision"]}


def test_a_larger_level_takes_no_more_queries(client, api):
    def queries(count):
        api.put("/v1/editors/sandbox/level", {"actors": LEVEL_JSON["actors"][:count]})
        with CaptureQueriesContext(connection) as captured:
            assert len(client.get("/map/sandbox").json()["marks"]) == count
        return len(captured)

    assert queries(1) >= queries(30)


def test_a_plan_is_drawn_only_on_the_map_of_its_own_editor(client, plugin):
    own = plugin.start("delete Crate_01", selection=(), mode="chat", editorId="sandbox")
    other = plugin.start("delete the selection", mode="chat")
    [(kind, before, after)] = client.get(f"/map/sandbox/{own['sessionId']}").json()["changes"]
    assert (kind, before[1], after) == ("deleted", "Crate_01", None)
    assert client.get(f"/map/sandbox/{other['sessionId']}").json() == {"changes": []}


@pytest.mark.proof
def test_people_select_pan_zoom_and_see_a_plan(page):
    x, y = middle_of(page, "Statue")
    page.mouse.click(x, y)
    assert selection(page) == [name_of("Statue")]
    page.mouse.click(x + 40, y + 40)  # only the floor is here
    assert selection(page) == []

    drag(page, (x, y), (x + 50, y + 20))
    assert middle_of(page, "Statue") == pytest.approx([x + 50, y + 20], abs=1)
    gap = middle_of(page, "Fence_01")[0] - middle_of(page, "Statue")[0]
    page.locator(TOP).press("-")
    narrower = middle_of(page, "Fence_01")[0] - middle_of(page, "Statue")[0]
    assert narrower == pytest.approx(gap / 1.5, abs=1)

    x, y = middle_of(page, "Tree_Oak")
    page.keyboard.down("Shift")
    drag(page, (x - 8, y - 8), (x + 8, y + 8))
    page.keyboard.up("Shift")
    finder = page.get_by_role("combobox", name="Find an actor")
    finder.fill("bench")
    finder.press("Enter")
    assert selection(page) == [name_of("Tree_Oak"), name_of("Bench")]

    page.fill("#composer textarea", "delete the selection")
    page.press("#composer textarea", "Enter")
    expect(page.locator(f"{TOP} .sign.is-deleted")).to_have_count(2)
    expect(page.locator(".map-legend li:visible")).to_have_text(["2 deleted"])


@pytest.mark.proof
def test_a_utf16_level_of_5000_actors_is_imported_searched_and_exported(page):
    crate = LEVEL_JSON["actors"][1]
    actors = [
        crate | {"name": f"A{n}", "label": f"<b>Crate</b> {n}", "location": [n, n % 70 * 70, 0]}
        for n in range(5000)
    ]
    choose_file(page, json.dumps({"actors": actors}).encode("utf-16"))
    expect(page.locator("#toasts")).to_contain_text("Imported level.json")
    expect(page.locator("[data-part=count]")).to_have_text("5,000 actors")
    expect(page.locator(f"{TOP} .blocks")).to_have_count(1)
    assert page.locator(f"{TOP} *").count() < 100

    page.get_by_role("combobox", name="Find an actor").fill("4321")
    page.get_by_role("option", name="<b>Crate</b> 4321").click()
    expect(page.locator(f"{TOP} .name.is-selected")).to_have_text("<b>Crate</b> 4321")

    with page.expect_download() as download:
        page.get_by_role("button", name="Export the level").click()
    assert len(json.loads(download.value.path().read_bytes())["actors"]) == 5000

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reset the sandbox").click()
    expect(page.locator("[data-part=count]")).to_have_text("32 actors")
    assert selection(page) == []


def load_rocks(site, page, count):
    rocks = [
        LEVEL_JSON["actors"][-1]
        | {"name": f"Rock_{n}", "label": f"Rock_{n}", "location": [n % 50 * 300, n // 50 * 300, 0]}
        for n in range(count)
    ]
    site.http.put("/v1/editors/sandbox/level", json={"actors": rocks}).raise_for_status()
    expect(page.locator("[data-part=count]")).to_have_text(f"{count:,} actors")


def ask(page, prompt):
    page.fill("#composer textarea", prompt)
    page.keyboard.press("Enter")


@pytest.mark.proof
def test_more_actors_can_be_selected_than_a_form_has_fields(site, page):
    load_rocks(site, page, 1500)
    page.click("[data-part=farther]")
    page.evaluate("new Promise(requestAnimationFrame)")
    box = page.locator(TOP).bounding_box()
    page.keyboard.down("Shift")
    drag(page, (box["x"] + 2, box["y"] + 2), (box["x"] + box["width"], box["y"] + box["height"]))
    page.keyboard.up("Shift")
    assert len(selection(page)) == 1500
    ask(page, "move Rock_7 up 50")
    expect(page.locator("#plan .changes-tally")).to_have_text("1 moved")


@pytest.mark.proof
def test_a_page_of_changes_stays_open_while_other_sessions_arrive(site, page):
    load_rocks(site, page, 45)
    ask(page, "move the rocks up 50")
    page.locator("#plan").get_by_role("button", name="Next").click()
    expect(page.locator("#plan .changes-pager")).to_contain_text("26 to 45 of 45")
    page.goto("/approvals")
    pager = page.locator(".changes-pager").first
    pager.get_by_role("spinbutton").fill("2")
    page.keyboard.press("Enter")
    expect(pager).to_contain_text("26 to 45 of 45")
    task = {"prompt": "move Rock_3 up 777", "editorId": "sandbox", "mode": "chat"}
    site.http.post("/v1/session/start", json=task).raise_for_status()
    expect(page.locator("#live")).to_contain_text("777")
    expect(pager).to_contain_text("26 to 45 of 45")
    pager.get_by_role("button", name="Previous").click()
    expect(pager).to_contain_text("1 to 25 of 45")
    with page.expect_response(
        lambda got: "/sessions/" in got.url and got.request.headers.get("hx-request")
    ):
        page.get_by_role("link", name="move the rocks up 50").first.click()
    pager.get_by_role("button", name="Next").click()
    expect(pager).to_contain_text("26 to 45 of 45")
