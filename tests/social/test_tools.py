from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from social.models import Message, Relationship
from tests.social.talking import BATTLE, Game, outcome

CHECK = "check_request_persistence"


@pytest.fixture
def mira(api):
    return Game(api)


def test_a_stranger_is_neutral_and_is_not_stored(mira):
    assert mira.tool("check_relationship") == {
        "userId": "ada",
        "relationshipType": "neutral",
        "relationshipScore": 0,
        "interactions": 0,
        "lastInteraction": None,
        "recentActions": [],
        "isEnemy": False,
        "isAlly": False,
    }
    assert mira.tool(CHECK) == {
        "userId": "ada",
        "totalRecentMessages": 0,
        "similarRequestsCount": 0,
        "declineCount": 0,
        "persistenceLevel": 0,
        "lastDeclineAction": None,
        "recentMessages": [],
    }
    assert not Relationship.objects.exists()


@pytest.mark.parametrize(
    ("request_type", "count"), [(None, 3), ("BATTLE", 3), ("loan", 1), ("horse", 0), ("%", 0)]
)
def test_a_request_is_found_by_its_type_or_its_words(mira, request_type, count):
    mira.say("spare some gold", refuse=True, requestType="loan")
    for text in BATTLE:
        mira.say(text)
    result = mira.tool(CHECK, requestType=request_type)
    assert (result["similarRequestsCount"], result["persistenceLevel"]) == (count, count)
    assert (result["totalRecentMessages"], result["declineCount"]) == (4, 4)
    assert tuple(row["content"] for row in result["recentMessages"]) == BATTLE[::-1]
    assert result["lastDeclineAction"]["action_type"] == "ignore"


def test_the_caller_may_choose_the_window(mira):
    mira.say(BATTLE[0])
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        levels = [mira.tool(CHECK, timeWindowHours=h)["persistenceLevel"] for h in (None, 26)]
    assert levels == [0, 1]


def test_a_caller_that_uses_only_tools_sees_persistence_grow(mira):
    declined = mira.tool("decline", message="Not today.", level=2, reason="busy")
    mira.tool("ignore")
    assert Message.objects.get(pk=declined["messageId"]).text == declined["content"] == "Not today."
    assert [mira.tool(CHECK, requestType=t)["persistenceLevel"] for t in (None, "duel")] == [2, 2]
    _, row = mira.tool("check_relationship", includeHistory=True)["recentAgentActions"]
    assert (row["id"], row["action_type"]) == (declined["actionId"], "DECLINE_LEVEL_2")
    assert row["metadata"] == {"reason": "busy", "level": 2, "messageSent": True}


def test_a_decline_by_tool_counts_against_the_latest_request(mira):
    mira.say("lend me your horse")
    mira.tool("decline", message="On second thoughts, no.")
    assert outcome(mira.say("lend me your horse")) == 2


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        ({"message": "...", "sendResponse": True}, ["..."]),
        ({"message": "..."}, []),
        ({"message": "", "sendResponse": True}, []),
    ],
)
def test_ignore_sends_only_a_message_that_it_is_told_to_send(api, arguments, sent):
    answer = api.post("/v1/characters/mira/tools/ignore", {"targetId": "ada", **arguments}).json()
    assert (answer["result"]["success"], answer["result"]["responseSent"]) == (True, bool(sent))
    assert [message.text for message in Message.objects.all()] == sent
