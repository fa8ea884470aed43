import re
from html import unescape
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.plugin import tags


@pytest.fixture
def story(api):
    return lambda session: api.get(f"/sessions/{session['sessionId']}").text


def titles(html):
    return [unescape(title) for title in re.findall('<h3 class="wrap">(.*?)</h3>', html)]


def test_the_timeline_says_who_asked_planned_and_approved_and_what_the_editor_said(plugin, story):
    session = plugin.start("delete the selection")
    plugin.approve(session)
    plugin.report(session, message="Deleted <b>Rock</b>.")
    assert titles(story(session))[:-1] == [
        "owner asked, in agent mode",
        "The rules planned 1 step",
        "The policy held step 1 for approval",
        "owner approved step 1",
        "The editor ran step 1",
    ]
    assert "Deleted &lt;b&gt;Rock&lt;/b&gt;." in story(session)


def test_the_timeline_names_the_model_and_who_rejected(plugin, scripted, story):
    session = scripted(tags(3), mode="chat")
    plugin.approve(session, approved=False)
    _, planned, held, rejected, _ = titles(story(session))
    assert "stub-model" in planned
    assert (held, rejected) == (
        "The policy held steps 1 to 3 for approval",
        "owner rejected step 1",
    )


def test_an_unknown_session_is_a_page_that_says_so(api):
    response = api.get(f"/sessions/{uuid4()}")
    assert (response.status_code, "There is no session" in response.text) == (404, True)


def test_a_longer_session_takes_no_more_queries(plugin, scripted, story):
    def queries_for(count):
        session = scripted(tags(count))
        for index in range(count):
            plugin.report(session, index)
        with CaptureQueriesContext(connection) as queries:
            assert "The editor ran" in story(session)
        return len(queries)

    assert queries_for(1) == queries_for(5)
