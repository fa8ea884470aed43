import json
from contextlib import ExitStack
from pathlib import Path

import pytest

from orchestration.models import AgentEvent, ConflictPolicy, ConflictReview
from tests.orchestration.agent_stub import AgentStub, Raw
from tests.orchestration.conflicts.proposing import ballot, lift, proposal, winner

# The ballots were made for Callboard, and pref_voting 1.18.2 computed the winners.
PROFILES = json.loads((Path(__file__).parents[2] / "data" / "votes.json").read_text("utf-8"))
A, B = proposal("a", 0.9), proposal("b", 0.5)


def test_a_clear_winner_comes_back_whole_with_its_reason(resolve):
    best = proposal("b", 0.9, colour=None)
    assert resolve(proposal("a", 0.8), best) == {
        "status": "success",
        "winning_proposal": best,
        "needs_review": False,
        "tied": [],
        "explanation": "b beats a on confidence, 0.9 against 0.8.",
        "strategy": "priority",
    }
    assert not AgentEvent.objects.exists()


def test_no_proposals_is_a_failed_result_with_a_message(resolve):
    result = resolve()
    assert (result["status"], result["message"]) == ("failed", "There are no proposals for door.")


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile["id"])
def test_a_vote_has_the_reference_winners(resolve, profile):
    proposals = map(proposal, profile["candidates"])
    result = resolve(*proposals, strategy="vote", ballots=profile["ballots"])
    assert sorted(result["tied"] or [winner(result)]) == profile["schulze"]
    assert winner(result) in profile["schulze"]
    assert result["needs_review"] == (len(profile["schulze"]) > 1)


def test_fractional_weights_tie_exactly(resolve):
    votes = [ballot("x", "ab", weight=0.1), ballot("y", "ab", weight=0.2)]
    result = resolve(A, B, strategy=" Vote ", ballots=[*votes, ballot("z", "ba", weight=0.3)])
    assert result["tied"] == ["a", "b"]


def test_a_merge_combines_nested_parts_that_agree(resolve):
    a, b = proposal("a", size=2, lock={"kind": "key"}), proposal("b", size=2.0, lock={"pins": 5})
    result = resolve(a, b, strategy="merge")
    design = {"size": 2, "lock": {"kind": "key", "pins": 5}}
    assert result["winning_proposal"]["proposed_design"] == design
    assert (result["clashes"], result["needs_review"]) == ([], False)


def test_a_merge_lists_its_clashes_and_offers_each_side(resolve, choose):
    a, b = proposal("a", 0.9, lock={"pins": 1}, wood="oak"), proposal("b", 0.5, lock={"pins": True})
    result = resolve(a, b, proposal("c", 0.1, bell=None), strategy="merge")
    assert result["clashes"] == [{"path": "lock.pins", "values": {"a": 1, "b": True}}]
    assert choose(result, "b").status_code == 200
    design = AgentEvent.objects.first().data["winning_proposal"]["proposed_design"]
    assert design == {"lock": {"pins": True}, "wood": "oak", "bell": None}
    assert design["lock"]["pins"] is True


def test_a_merge_joins_actions_on_different_actors_and_never_half_a_proposal(resolve):
    a = proposal("a", 0.9, actions=[lift(10)])
    b = proposal("b", 0.5, actions=[lift(10), lift(5, "Table")])
    c = proposal("c", 0.2, actions=[lift(5, "Statue"), lift(20, "bench")])
    result = resolve(a, b, c, strategy="merge")
    assert result["winning_proposal"]["proposed_design"] == b["proposed_design"]
    assert [list(clash["values"]) for clash in result["clashes"]] == [["a", "b", "c"]]


def test_a_merge_sees_a_clash_however_the_actors_key_is_spelled(resolve):
    delete = {"command": "scene.deleteActor", "params": {"actor_names": ["Bench"]}}
    a, b = proposal("a", 0.9, actions=[lift(10)]), proposal("b", 0.5, actions=[delete])
    result = resolve(a, b, strategy="merge")
    assert result["winning_proposal"]["proposed_design"] == a["proposed_design"]
    assert result["needs_review"]


def test_the_human_strategy_asks_however_clear_the_lead(resolve):
    result = resolve(A, B, strategy="human")
    assert (winner(result), result["needs_review"], result["tied"]) == ("a", True, [])


@pytest.fixture
def negotiator(api):
    with ExitStack() as stack:

        def start(name, answer):
            agent = stack.enter_context(AgentStub(lambda call: answer(call["parameters"])))
            body = {"agent_id": f"agent_{name}", "capabilities": [], "endpoint": agent.url}
            assert api.post("/register_agent", body).status_code == 201
            return agent

        yield start


def test_an_agent_that_withdraws_leaves_the_other_to_win(resolve, negotiator):
    agent = negotiator("a", lambda _: {"withdraw": True})
    result = resolve(A, B, strategy="negotiate")
    assert (winner(result), result["withdrawn"]) == ("b", ["a"])
    assert [call["parameters"] for call in agent.calls] == [
        {
            "command_type": "revise_proposal",
            "target_element_id": "door",
            "round": 1,
            "proposal": A,
            "proposals": [A, B],
        }
    ]


def test_a_revision_changes_the_design_but_not_whose_it_is(resolve, negotiator):
    revision = {"proposed_design": {"wood": "ash"}, "priority": 1, "agent_id": "agent_a"}
    negotiator("b", lambda _: {"proposal": revision})
    result = resolve(A, B, strategy="negotiate")
    assert result["winning_proposal"] == proposal("b", 0.5, 1, wood="ash")
    assert [move["move"] for move in result["moves"]] == ["revised", "stood"]


def test_an_agent_that_never_settles_gets_a_bounded_number_of_rounds(resolve, negotiator):
    agent = negotiator("a", lambda asked: {"proposed_design": {"draft": asked["round"]}})
    assert resolve(A, B, strategy="negotiate", max_rounds=4)["rounds"] == 4
    assert len({call["task_id"] for call in agent.calls}) == len(agent.calls) == 4


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"proposal": {"confidence": 7}}, "confidence must"),
        ({"proposed_design": {"actions": [{"command": "scene.melt"}]}}, "not a command"),
        (Raw(b"<html>", 500), "agent_a"),
    ],
)
def test_an_unusable_answer_leaves_the_proposal_standing(resolve, negotiator, answer, cause):
    negotiator("a", lambda _: answer)
    result = resolve(A, B, strategy="negotiate")
    assert result["winning_proposal"] == A
    assert cause in result["moves"][0]["problem"]


def test_nobody_wins_when_everyone_withdraws(resolve, negotiator):
    for name in "ab":
        negotiator(name, lambda _: {"action": "withdraw"})
    result = resolve(A, B, strategy="negotiate")
    assert (result["status"], result["winning_proposal"]) == ("failed", None)


def test_the_most_specific_policy_applies_unless_the_request_names_a_strategy(resolve):
    ConflictPolicy.objects.create(pattern="*", strategy="merge")
    ConflictPolicy.objects.create(pattern="DO?r*", strategy="negotiate", threshold=0.5)
    assert resolve(A, B)["strategy"] == "negotiate"
    result = resolve(A, B, strategy="priority")
    assert (result["strategy"], result["tied"]) == ("priority", ["a", "b"])


def test_a_request_cannot_escape_a_policy_that_calls_for_a_person(resolve):
    ConflictPolicy.objects.create(pattern="door", strategy="human")
    result = resolve(A, B, strategy="priority")
    assert (result["strategy"], result["needs_review"]) == ("human", True)


def test_at_a_threshold_of_zero_only_a_tie_is_reviewed(resolve):
    ConflictPolicy.objects.create(pattern="door", threshold=0)
    assert not resolve(A, proposal("b", 0.899))["needs_review"]
    assert resolve(A, proposal("b", 0.9))["needs_review"]


def test_brackets_in_a_pattern_stand_for_themselves():
    assert ConflictPolicy(pattern="doors[2]*").matches("doors[2].lock")


def test_a_policy_that_calls_for_a_vote_asks_for_ballots(refusal):
    ConflictPolicy.objects.create(pattern="d*", strategy="vote")
    assert "The policy for d* calls for a vote" in refusal(A, B)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("b", "proposals[1] must be an object"),
        ({"proposal_id": "b"}, "proposals[1].agent_id is required"),
        (B | {"proposed_design": []}, "proposed_design must be an object"),
        (B | {"confidence": 1.5}, "confidence must be less than or equal to 1"),
        (B | {"confidence": True}, "confidence must be a number"),
        (B | {"priority": "high"}, "priority must be a whole number"),
        (B | {"agent_id": "x" * 201}, "agent_id must"),
        (B | {"proposal_id": " a "}, "Duplicate proposal_id a"),
        (B | {"target_element_id": "gate"}, "gate, which does not match door"),
        (proposal("b", actions=[{"command": "scene.melt"}]), "scene.melt is not a command"),
        (proposal("b", 1, 9, actions=[lift(1, "Ghost")]), "no actor called Ghost"),
        (proposal("b", 1, 9, actions=[lift(1)], editorId="attic"), "no editor attic"),
    ],
)
def test_a_bad_proposal_is_refused_with_its_cause(refusal, second, cause):
    assert cause in refusal(A, second)
    assert not ConflictReview.objects.exists()


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"command_type": "paint"}, "command_type must be resolve_design_conflict"),
        ({"strategy": "dice"}, "strategy must be 'priority', 'vote'"),
        ({"max_rounds": 11}, "max_rounds must"),
        ({"ballots": []}, "A vote needs ballots"),
        ({"ballots": [ballot("x", "ab", weight=-1)]}, "weight must be greater than 0"),
        ({"ballots": [ballot("x", "ab", weight=0)]}, "weight must be greater than 0"),
        ({"ballots": [ballot("x", "abz")]}, "unknown proposal: z"),
        ({"ballots": [ballot("x", "aab")]}, "ranks a more than once"),
        ({"ballots": [ballot("x", "a")]}, "is missing b"),
        ({"ballots": [ballot("x", "ab")] * 2}, "Duplicate voter x"),
    ],
)
def test_bad_ballots_and_options_are_refused_with_their_cause(refusal, parameters, cause):
    assert cause in refusal(A, B, **{"strategy": "vote"} | parameters)
