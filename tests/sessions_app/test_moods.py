import pytest
from django.core.cache import cache

from avatar import service, work
from avatar.mood import Mood, feeling
from sessions_app import moods
from sessions_app.gate.models import Session
from sessions_app.gate.wire import Decision


@pytest.fixture
def watch(db, time_machine, monkeypatch):
    """Lets seconds pass, and gives the moods that the face went through."""
    time_machine.move_to(1_800_000_000, tick=False)
    monkeypatch.setattr("django.db.transaction.on_commit", lambda callback: callback())
    cache.clear()

    def watch(seconds=3):
        seen = []
        for _ in range(seconds):
            time_machine.shift(1)
            moods.catch_up()
            mood = feeling(service.find("default").state, service.now()).mood
            seen += [] if seen[-1:] == [mood] else [mood]
        return seen

    return watch


def test_the_face_is_nervous_then_passes_through_calm_to_happy(plugin, watch):
    session = plugin.start("delete the selected actors")
    assert watch() == ["nervous"]
    plugin.approve(session)
    plugin.report(session)
    assert watch() == ["calm", "happy"]


def test_a_rejection_is_not_a_failure(plugin, watch):
    session = plugin.start("delete the selected actors")
    watch()
    plugin.approve(session, approved=False)
    assert watch() == ["calm"]


def test_a_failure_is_sad(plugin, watch):
    plugin.report(plugin.start("move up 50", maxRetries=0), ok=False)
    assert watch() == ["sad"]


def test_a_harmless_wait_and_an_answer_leave_the_face_alone(plugin, watch):
    plugin.start("move up 50", mode="chat")
    plugin.start("what is selected?")
    assert watch() == ["neutral"]


def test_nerves_last_as_long_as_the_wait_and_return_after_other_news(plugin, watch):
    plugin.start("delete the selected actors")
    assert watch(80) == ["nervous"]
    plugin.report(plugin.start("move up 50"))
    assert watch(40) == ["calm", "happy", "calm", "nervous"]


def test_work_takes_four_changes_a_minute_and_the_latest_wish_wins(watch):
    seen = []
    for mood in [Mood.HAPPY, Mood.SAD] * 4 + [Mood.NERVOUS]:
        work.wish(mood)
        seen += watch(2)
    assert seen[:4] == ["happy", "calm", "sad", "calm"]
    assert set(seen[4:]) == {"calm"}
    cache.clear()  # as a restart does
    assert watch(45)[-1] == "nervous"
    assert all(line.accepted for line in service.outcomes("default"))


def test_work_waits_for_a_budget_that_others_have_spent(watch):
    for mood in [Mood.HAPPY, Mood.AMUSED] * 3:
        watch(1)
        service.set_mood("default", mood, 1)
    work.wish(Mood.HAPPY)
    assert watch(60) == ["amused", "happy"]


def test_work_waits_out_the_cooldown(watch):
    service.set_mood("default", Mood.AMUSED)
    work.wish(Mood.HAPPY)
    work.advance()
    assert len(service.outcomes("default")) == 1
    assert watch() == ["happy"]


def test_the_face_costs_a_step_no_query_and_an_idle_second_one(
    plugin, watch, django_assert_num_queries
):
    decision = Decision.model_validate(plugin.report(plugin.start("move up 50")))
    session = Session.objects.select_related("plan").get()
    with django_assert_num_queries(0):
        moods.note_session(session, decision)
    watch()
    with django_assert_num_queries(1):
        moods.catch_up()
