import pytest
from django.utils.html import escape
from playwright.sync_api import expect

from avatar import service
from avatar.mood import Mood

pytestmark = pytest.mark.django_db

SMILES = "document.querySelector('[data-shape=mouth]')?.getBBox().height > 15"


@pytest.fixture
def get(api):
    return api.client.get


def test_the_face_page_leads_to_the_assistants_face(get):
    assert get("/face").url == "/face/default"
    assert get("/face?transparent=1").url == "/face/default?transparent=1"


def test_an_unknown_avatar_has_no_page(get):
    assert get("/face/nobody").status_code == 404


def test_the_transparent_page_is_the_face_alone(get):
    page = get("/face/default?transparent=1").text
    assert 'data-avatar="default"' in page
    assert "<nav" not in page
    assert "<form" not in page


def test_other_avatars_are_a_click_away_and_their_names_stay_text(get):
    service.create("guide", "<b>Guide</b>")
    page = get("/face/default").text
    assert 'href="/face/guide"' in page
    assert "&lt;b&gt;Guide" in page


def test_the_outcomes_say_why_an_intent_was_turned_down(get):
    service.set_mood("default", Mood.HAPPY)
    refusal = service.set_mood("default", Mood.AMUSED)
    page = get("/face/default/outcomes").text
    assert "Not accepted" in page
    assert escape(refusal.reason) in page


def test_the_workspace_shows_the_assistants_face(get):
    assert 'data-avatar="default"' in get("/", follow=True).text


@pytest.mark.proof
def test_a_browser_shows_an_earlier_mood_then_blinks_and_changes(site, open_page):
    site.http.post("/v1/avatars", json={"id": "mime", "name": "Mime"})
    site.http.post("/v1/avatars/mime/mood", json={"mood": "happy", "intensity": 1})
    page = open_page("/face/mime")
    expect(page.get_by_role("img", name="Mime looks happy")).to_be_visible()
    page.wait_for_function(f"() => {SMILES}")
    page.wait_for_function(
        "() => document.querySelector('[data-shape=left_eye]').ry.baseVal.value < 7"
    )

    page.wait_for_timeout(1000)  # the cooldown
    page.get_by_role("button", name="neutral").click()
    page.wait_for_function(f"() => !({SMILES})")
    expect(page.get_by_role("img", name="Mime looks neutral")).to_be_visible()
    expect(page.locator("#outcomes tbody tr")).to_have_count(2)
