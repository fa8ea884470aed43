import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from planner.scene.plan import Action
from sessions_app.gate.models import StoredPlan, TrustedClient
from sessions_app.gate.proposals import propose
from sessions_app.mcp import tools
from sessions_app.mcp.wire import Rehearsal, Request
from tests.plugin import edit


def proposed(by, *actions):
    actions = [Action.model_validate(action) for action in actions]
    return propose(actions, by=by, client="decorator", title="Tidy up").decision


TAG = edit("addActorTag", names=["Bench"], tag="Seat")


def test_a_clients_edit_waits_and_the_record_names_the_client(owner):
    assert proposed(owner, TAG).status == "awaiting_approval"
    assert StoredPlan.objects.get().client == "decorator"


def test_trust_covers_one_users_low_risk_edits(owner):
    TrustedClient.objects.create(name="decorator", user=owner)
    assert proposed(owner, TAG).status == "ready_to_execute"
    assert proposed(owner, edit("deleteActor", names=["Bench"])).status == "awaiting_approval"
    assert proposed(User.objects.create(username="other"), TAG).status == "awaiting_approval"


def test_actions_that_do_not_fit_the_level_are_refused(owner):
    with pytest.raises(ValidationError, match="no actor called Ghost"):
        proposed(owner, edit("deleteActor", names=["Ghost"]))


def test_previewing_a_denied_request_does_not_count_as_asking_for_it(owner, settings):
    settings.AGENT_POLICY_MAX_DELETE_BY_NAME_COUNT = 1
    asker = {"by": owner, "client": "a client", "link": str}
    prompt = "delete all the barrels"
    first, second = (
        tools.preview(Rehearsal(prompt=prompt, over_limit="cut"), **asker) for _ in range(2)
    )
    asked = tools.plan_request(Request(prompt=prompt, over_limit="cut"), **asker)
    assert "over the limit" in first.assistant_text
    assert first.assistant_text == second.assistant_text == asked.assistant_text
    again = tools.plan_request(Request(prompt=prompt, over_limit="cut"), **asker)
    assert again.assistant_text != asked.assistant_text
