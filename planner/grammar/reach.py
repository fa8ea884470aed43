"""A name at the edge of a clause may belong to the clause beside it as well, or instead."""

from collections.abc import Sequence
from itertools import pairwise

from planner.grammar.readings import ask
from planner.grammar.request import Said
from planner.grammar.segments import Segment
from planner.grammar.terms import at


def _may_reach_back(earlier: Said, last: Said) -> bool:
    """As in "raise 10 and turn 90, except Bench" and "raise 10 and turn 90 Bench"."""
    was, now = earlier.wishes[0].target, last.wishes[0].target
    lead, ending = at(last.terms, len(last.terms) - 2), last.terms[-1]
    if now is None or ending.mention is None or earlier.wishes[0].aspect == "create":
        return False
    if now.excepted == ending.mention:
        return not now.names and not (was and was.excepted)
    return was is None and now == ending.mention and bool(now.names) and lead.fits("num|stop")


def _may_mean_the_exception(earlier: Said, later: Said) -> bool:
    """As in "raise them except Bench, delete that"."""
    was, now = earlier.wishes[0].target, later.wishes[0].target
    return bool(was and was.excepted and now and now.refs == {"it"} and not now.names)


def _may_lose_its_last_name(limit: Segment, following: Segment) -> bool:
    """As in "keep Bench, Table delete"."""
    listed = limit.terms[-1].mention if limit.terms and limit.restricts else None
    runs_on = following.joint.tag != "stop" and not following.has("actor")
    return bool(listed and len(listed.names) > 1 and runs_on)


def refuse_unclear_reach(said: Sequence[Said], segments: Sequence[Segment]) -> None:
    in_turn = any(segment.joint.fits("stop:then|stop:end") for segment in segments)
    if (
        (len(said) > 1 and not in_turn and _may_reach_back(said[-2], said[-1]))
        or any(_may_mean_the_exception(*pair) for pair in pairwise(said))
        or any(_may_lose_its_last_name(*pair) for pair in pairwise(segments))
    ):
        raise ask("Which actors does each part cover? Please name them in each edit.")
