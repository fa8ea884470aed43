"""The resolver from Python. These tests have no database."""

import asyncio
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestration import CreativeConflictResolver, DesignProposal
from orchestration.conflicts import schulze

WEIGHTS = [Fraction(1), Fraction(1, 2), Fraction(4, 3), Fraction(2)]


def offer(name, confidence=1.0, priority=0):
    return DesignProposal(name, f"agent_{name}", "door", {"style": name}, confidence, priority)


def resolve(*proposals, notifier=None, **procedure):
    return asyncio.run(CreativeConflictResolver(notifier).resolve(proposals, "door", **procedure))


def test_priority_comes_before_confidence():
    proposals = [offer("a", 0.9, 1), offer("b", 0.85, 2), offer("c", 0.5, 2)]
    resolver = CreativeConflictResolver(mcp_event_notifier=None)
    assert asyncio.run(resolver.resolve_conflicting_proposals(proposals, "door")) is proposals[1]


def test_no_proposal_has_no_winner_and_a_lone_one_wins():
    assert resolve().winner is None
    assert resolve(offer("a", 0)).winner == offer("a", 0)


def test_the_earlier_proposal_leads_a_full_tie():
    resolution = resolve(offer("b"), offer("a"))
    assert (resolution.winner.proposal_id, resolution.tied) == ("b", ("b", "a"))


@pytest.mark.parametrize("tenths", range(10))
def test_confidences_exactly_a_tenth_apart_are_never_close(tenths):
    assert not resolve(offer("a", (tenths + 1) / 10), offer("b", tenths / 10)).needs_review


def test_a_close_call_tells_a_plain_or_async_notifier_of_the_top_two():
    heard = []

    async def later(event_type, event_data):
        heard.append((event_type, event_data))

    a, b, c = offer("a", 0.85), offer("b", 0.9), offer("c", 0.81)
    for notifier in (later, lambda *event: heard.append(event)):
        assert resolve(a, b, c, notifier=notifier).tied == ("a", "b", "c")
    data = {
        "target_element_id": "door",
        "proposals": [b.to_dict(), a.to_dict()],
        "resolution_method": "priority_confidence_tie",
    }
    assert heard == [("creative_conflict_review_needed", data)] * 2


def test_bad_input_raises_with_its_cause():
    with pytest.raises(ValueError, match="confidence of a"):
        offer("a", float("nan"))
    with pytest.raises(ValueError, match="Duplicate proposal_id a"):
        resolve(offer("a"), offer("a"))
    with pytest.raises(TypeError, match="stratgey"):
        resolve(offer("a"), stratgey="vote")


@given(st.lists(st.tuples(st.sampled_from(WEIGHTS), st.permutations("abcd")), max_size=7))
def test_the_count_agrees_with_trying_every_path(ballots):
    @cache
    def margin(x, y):
        return sum(w if order.index(x) < order.index(y) else -w for w, order in ballots)

    def strength(x, y):
        between = set("abcd") - {x, y}
        paths = ((x, *via, y) for size in range(3) for via in permutations(between, size))
        return max(Fraction(0), *(min(margin(*link) for link in pairwise(p)) for p in paths))

    unbeaten = [x for x in "abcd" if all(strength(x, y) >= strength(y, x) for y in {*"abcd"} - {x})]
    assert schulze.winners("abcd", ballots) == unbeaten
