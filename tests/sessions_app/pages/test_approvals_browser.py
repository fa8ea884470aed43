import pytest
from playwright.sync_api import expect

from tests.plugin import plugin_of

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def unreal(site):
    return plugin_of(site)


def connected(page):
    expect(page.locator("html")).to_have_attribute("data-live", "on")
    return page


def row(page, section, session):
    link = page.locator(f"a[href$='{session['sessionId']}']")
    return page.locator(f"#{section} :is(article, .session-line)").filter(has=link)


def approve_button(page, session):
    return page.locator(f"#approve-{session['sessionId']}")


@pytest.mark.proof
def test_the_plugins_approval_appears_in_two_tabs_and_one_updates_the_other(open_page, unreal):
    desk, phone = connected(open_page("/approvals")), connected(open_page("/approvals", **PHONE))
    session = unreal.start("delete the selection")
    for tab in (desk, phone):
        expect(row(tab, "waiting", session)).to_contain_text("High risk")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    approve_button(phone, session).tap()
    expect(row(desk, "approved", session)).to_contain_text("Resume")
    unreal.report(session)
    expect(row(desk, "ended", session)).to_be_visible()


@pytest.mark.proof
def test_an_approval_survives_a_restart_and_the_page_reconnects(open_page, site, unreal):
    session = unreal.start("delete the selection")
    page = connected(open_page(f"/sessions/{session['sessionId']}"))
    site.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    site.start()
    approve_button(connected(page), session).click()
    expect(page.get_by_text("owner approved step 1")).to_be_visible()
    unreal.report(session, message="Gone for good.")
    expect(page.locator(".moments")).to_contain_text("Gone for good.")


@pytest.mark.proof
def test_an_arrival_keeps_the_focus_and_a_changed_button_ignores_a_click(open_page, unreal):
    first = unreal.start("move up 50", mode="chat")  # "Approve all shown" skips high risk
    page = connected(open_page("/approvals"))
    page.clock.install()
    approve_button(page, first).focus()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    late = unreal.start("move up 70", mode="chat")
    expect(row(page, "waiting", late)).to_be_visible()
    expect(approve_button(page, first)).to_be_focused()
    page.locator("#approve-shown").dispatch_event("click")
    page.clock.resume()
    approve_button(page, first).click()
    expect(row(page, "approved", first)).to_be_visible()
    assert unreal.resume(late)["status"] == "awaiting_approval"


def test_markup_in_a_prompt_and_an_actors_name_stays_text(open_page, unreal):
    session = unreal.start(
        f'add tag "{MARKUP}" then delete the selection', selection=[f"Rock{MARKUP}"], mode="chat"
    )
    page = open_page("/approvals")
    expect(row(page, "waiting", session).get_by_role("table")).to_contain_text(f"Rock{MARKUP}")
    expect(page.locator("main img")).to_have_count(0)
    row(page, "waiting", session).get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
