import pytest

from bench.figures import Figure, Target
from sessions_app.chats.models import Chat


@pytest.mark.parametrize(("value", "word"), [(1.3, "aim met"), (2.0, " met"), (2.01, "MISS")])
def test_a_figure_past_its_limit_is_a_miss(value, word):
    figure = Figure("plan", value, "", Target(must=2.0, aim=1.3))
    assert word in str(figure)
    assert figure.missed is (word == "MISS")


def test_the_floor_writes_three_rows_and_is_no_part_of_the_product(api, owner, settings):
    chat = Chat.objects.create(owner=owner)
    body = {"chatId": str(chat.pk), "prompt": "move up 50"}
    assert api.post("/v1/floor", body).status_code == 404
    settings.ROOT_URLCONF = "bench.floor_urls"
    assert api.post("/v1/floor", body).status_code == 200
    assert chat.entries.count() == 3
