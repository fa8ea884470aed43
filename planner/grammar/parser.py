"""Reads a whole request: its clauses, its corrections, and what it takes from the chat."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, zip_longest

from planner.grammar.clause import Mismatch
from planner.grammar.edits import Wish, read_clause
from planner.grammar.edits.arranging import Arrange
from planner.grammar.edits.moving import Move, Place
from planner.grammar.followups import Followups
from planner.grammar.fragments import read_fragment, revised
from planner.grammar.lexer import TOO_LONG, terms_of, terms_past_background
from planner.grammar.limits import read_limit
from planner.grammar.mood import objection
from planner.grammar.reach import refuse_unclear_reach
from planner.grammar.readings import Stop, ask, decline, give_up
from planner.grammar.request import TAKEN_BACK, UNDO_FIRST, Request, Said
from planner.grammar.roster import Roster
from planner.grammar.segments import Segment, split
from planner.grammar.shape import is_request
from planner.grammar.terms import Term, spoken
from planner.scene.scene import Turn
from planner.scene.wording import listed

MOST_SEGMENTS = 24
_LONGEST_RUN = 6
# "Raise A 50 and B 20": the verbs that a later clause may go without.
_CARRIED_OVER = "verb:move|verb:put|verb:raise|verb:lower|verb:drop|verb:turn|verb:scale|verb:set"
_CARRIED_OVER += "|verb:make|verb:give|verb:grow|verb:shrink"
_LONGEST_CLAUSE = 48
_WAITS = frozenset({"after", "afterwards", "once", "when"})


class Parser:
    def __init__(self, roster: Roster, history: Sequence[Turn], depth: int = 0) -> None:
        self._roster, self._history = roster, history
        self._request = Request()
        self._earlier: dict[int, Request | None] = {}
        self._chat = Followups(self._request, roster.scene, history, depth, self._reread)

    def _reread(self, depth: int) -> Request | None:
        if depth not in self._earlier:
            self._earlier[depth] = self._parse_turn(depth)
        return self._earlier[depth]

    def _parse_turn(self, depth: int) -> Request | None:
        for read in (terms_of, terms_past_background):
            with suppress(Stop):
                terms = read(self._history[depth].prompt, self._roster)
                if terms and not objection(terms):
                    return Parser(self._roster, self._history, depth + 1).parse(terms)
        return None

    def parse(self, terms: Sequence[Term]) -> Request:
        if answered := self._as_full_answer(terms):
            return answered
        segments = list(split(terms))
        if len(segments) > MOST_SEGMENTS:
            raise give_up(TOO_LONG)
        try:
            self._read(segments)
        except Stop:
            if answered := self._as_answer(terms):
                return answered
            raise
        self._refuse_what_may_wait(terms)
        refuse_unclear_reach(self._request.said, segments)
        return self._request

    def _refuse_what_may_wait(self, terms: Sequence[Term]) -> None:
        """ "After that" needs an edit to come after. Without one, it names some later time."""
        waits = any(term.fits("stop:then") and _WAITS & set(term.key.split()) for term in terms)
        if (
            waits
            and len(self._request.said) == 1
            and not (self._request.undoes or self._chat.turn())
        ):
            raise decline("That waits for something else, so I changed nothing.")

    def _as_full_answer(self, terms: Sequence[Term]) -> Request | None:
        """ "Up 50" could stand alone, but after a question it completes that request."""
        bare = all(term.fits("num|dir|axis|angle|spin|link|stop|correct:sorry") for term in terms)
        return self._as_answer(terms) if bare else None

    def _as_answer(self, terms: Sequence[Term]) -> Request | None:
        """Read the terms as the missing part of the request that we asked about."""
        if any(t.fits("verb|mood:not|mood:keep|correct:hard") for t in terms):
            return None
        opened = dropwhile(lambda term: term.fits("correct:sorry|stop"), terms)
        answer, back = [term for term in opened if not term.fits("stop:end")], 0
        while (turn := self._chat.turn(back)) and turn.asked:
            asked = [
                t
                for t in terms_of(turn.prompt, self._roster)
                if not t.fits("mood:bit|mood:asks|stop:end")
            ]
            options = [_completed(asked, _as_literal(answer, asked))]
            if (fragment := read_fragment(answer)) and not fragment.repeats:
                options.insert(0 if fragment.has("actor") else 1, revised(asked, fragment) or [])
            doubt = None
            for option in filter(None, options):
                try:
                    parser = Parser(self._roster, ())
                    parser._read(list(split(option))[:MOST_SEGMENTS])
                    if len(parser._request.said) <= max(1, sum(t.tag == "verb" for t in asked)):
                        return parser._request
                except Stop as stop:
                    doubt = doubt or stop
            if doubt and not ((older := self._chat.turn(back + 1)) and older.asked):
                raise doubt
            answer, back = options[0], back + 1
        return None

    def _read(self, segments: list[Segment]) -> None:
        segments = self._set_aside(segments)
        while segments:
            segments = segments[self._read_next(segments) :]

    def _set_aside(self, segments: list[Segment]) -> list[Segment]:
        """Note the limits and remarks. What is left must be edits."""
        edits: list[Segment] = []
        carried, negated, listing = Segment(), False, False
        for segment, following in zip_longest(segments, segments[1:]):
            carried.correction = segment.correction or carried.correction
            if not segment.terms or (edits and segment.wants_to_keep):
                raise decline(TAKEN_BACK)
            if listing and segment.continues_a_list:
                raise ask(f'Is "{spoken(segment.terms)}" to be done, or left as it is?')
            listing = segment.restricts and segment.opens_a_list
            if segment.is_remark(following, leading=not edits):
                carried.topic = segment.subject() or carried.topic
                carried.unsure |= segment.is_about_a_stranger
                self._request.remarked += segment.named_actors()
                self._request.has_remark = True
                self._request.has_background |= segment.has("remark:background")
                self._request.unexplained |= not segment.is_complaint(leading=not edits)
                self._request.qualified |= bool(edits)
                if segment.terms[0].fits("mood:too"):
                    self._request.excesses |= {t.value for t in segment.terms if t.tag == "degree"}
                carried.overshot |= segment.has("mood:far")
                unread = segment.has("actor:unknown") or segment.terms[0].form == "aside"
                self._request.reasons += [spoken(segment.terms)] * unread
            elif segment.restricts:
                self._limit(segment, follows_edit=bool(edits), alone=len(segments) == 1)
                negated = segment.has("mood:not") and segment.has("verb")
                _carry_over(segment, following, carried)
            elif negated and segment.joint.fits("stop:and|stop:then") and segment.joint.key != "so":
                raise decline('The "not" may cover all of that, so I changed nothing.')
            else:
                edits.append(replace(carried, joint=segment.joint, terms=segment.terms))
                carried, negated = Segment(), False
        if carried.correction and edits:
            raise decline(TAKEN_BACK)
        asks = any(s.has("verb|num|vec|keyword|mood") and not s.has("speaker") for s in edits)
        return edits if asks or not self._request.limits else []

    def _limit(self, segment: Segment, *, follows_edit: bool, alone: bool) -> None:
        text = spoken(segment.terms)
        if segment.rejects_a_value and not (follows_edit or alone) and self._chat.earlier:
            raise ask(UNDO_FIRST)
        try:
            limit = read_limit(segment.terms, text, follows_edit=follows_edit)
        except Mismatch:
            if alone and segment.has("mood:not"):
                raise decline("Understood. I changed nothing.") from None
            raise give_up(f'I did not understand "{text}", so I changed nothing.') from None
        if limit:
            self._request.limits.append(limit)

    def _read_next(self, segments: list[Segment]) -> int:
        """Read the longest run of segments that makes one clause, and return its length."""
        first, doubt = segments[0], None
        runs = [list(first.terms)]
        for segment in segments[1:_LONGEST_RUN]:
            too_long = len(runs[-1]) + len(segment.terms) > _LONGEST_CLAUSE
            if segment.correction or too_long or _repeats_a_way(runs[-1], segment.terms):
                break
            joint = [segment.joint] if segment.joint.tag == "stop" else []
            runs.append([*runs[-1], *joint, *segment.terms])
        if len(runs[0]) > _LONGEST_CLAUSE:
            raise give_up(TOO_LONG)
        for length, terms in reversed(list(enumerate(runs, 1))):
            try:
                if self._accept(terms, first, following=segments[length:]):
                    return length
            except Stop as stop:
                if length > 1 and not any(map(_may_stand_alone, segments[1:length])):
                    raise
                doubt = doubt or stop
        raise doubt or self._puzzle(first.terms)

    def _puzzle(self, terms: Sequence[Term]) -> Stop:
        strange = [f'"{t.text}"' for t in terms if t.fits("actor:unknown|feature|doubtful")][:3]
        known = "; ".join(f'"{spoken(said.terms)}"' for said in self._request.said[:3])
        lead = f"I understood {known}, but not" if known else "I did not understand"
        detail = (
            f" I have no edit for {listed(strange)[:80]}." if 0 < len(strange) < len(terms) else ""
        )
        return give_up(f'{lead} "{spoken(terms)}", so I changed nothing.{detail}')

    def _accept(self, terms: list[Term], first: Segment, following: list[Segment]) -> bool:
        said = self._request.said
        if self._chat.undo(terms) or self._chat.back_off(terms, first):
            return True
        if following and _only_names_actor(terms, following[0]):
            following[0].topic = next(term.mention for term in terms if term.mention)
            return True
        fragment = read_fragment(terms)
        if fragment and self._chat.lean(fragment, first, terms):
            return True
        answers = (
            fragment
            and not said
            and not (fragment.has("num") and fragment.has("dir|axis|angle|spin"))
        )
        if answers and (turn := self._chat.turn()) and turn.asked:
            return False
        wishes, typed = read_clause(terms), terms
        directed = any(term.fits("actor|dir|axis|angle|spin|field") for term in terms)
        if not wishes and said and directed and not any(term.tag == "verb" for term in terms):
            verbs = [t for t in said[-1].terms if t.fits(_CARRIED_OVER)][:1]
            terms = [*verbs, *terms]
            wishes = read_clause(terms) if verbs else ()
        if not wishes or (said and _is_a_detail(typed, wishes[0], of=said[-1].wishes[0])):
            return False
        _refuse_doubtful(terms, wishes[0], first)
        self._chat.refuse_moving_a_setting(wishes[0], typed)
        if said and _may_go_on_scaling(typed, after=said[-1].wishes[-1]):
            raise ask(f'Is "{spoken(typed)}" a scale or a position? Please say which.')
        if said and not first.correction and _restates_deletion(wishes[0], said[-1].wishes[0]):
            return True
        if not any(term.fits("link:instead") for term in terms):
            self._chat.refuse_going_further(wishes[0], first)
        self._add(Said(terms, wishes, first.topic), first.correction)
        return True

    def _add(self, new: Said, correction: str) -> None:
        said, aspect = self._request.said, new.wishes[0].aspect
        instead = correction == "meant" or any(term.fits("link:instead") for term in new.terms)
        if said and (correction or instead or said[-1].wishes[0].implied):
            old = said[-1]
            if old.wishes[0].aspect == aspect or (
                len(said) == 1 and (correction == "hard" or instead)
            ):
                new = _in_place_of(old, new)
                was = said.pop().wishes[0].target
                named = was if was and not was.is_pronoun else None
                new = replace(new, topic=new.topic or old.topic or named)
            elif correction or instead:
                raise ask(f'Is that instead of "{spoken(old.terms)}", or as well?')
        elif (instead or correction) and not (said or self._request.limits or self._request.undoes):
            earlier = self._chat.earlier
            alike = earlier and earlier.said and earlier.said[-1].wishes[0].aspect == aspect
            if earlier and instead:
                self._request.undoes = self._chat.turn()
            elif alike and getattr(new.wishes[0], "mode", "") != "to":
                raise ask(UNDO_FIRST)
        said.append(new)


def _completed(asked: list[Term], answer: list[Term]) -> list[Term]:
    """A slot belongs to the edit, and not to an "instead of M_Canvas" that follows it."""
    limits = [i for i, term in enumerate(asked) if i and term.fits("mood:not|mood:keep")]
    if not limits or not any(term.fits("keyword:slot") for term in answer):
        return [*asked, *answer]
    end = limits[0] - asked[limits[0] - 1].fits("stop")
    return [*asked[:end], *answer, *asked[end:]]


def _as_literal(answer: list[Term], asked: Sequence[Term]) -> list[Term]:
    """After "Which tag?", a name is the tag."""
    wanted = any(t.fits("keyword:tag|keyword:folder|keyword:prefix") for t in asked)
    named = len(answer) == 1 and answer[0].fits("actor:named|actor:unknown")
    if wanted and named and not any(t.tag == "literal" for t in asked):
        text = answer[0].text
        return [Term("literal", text=text)] if text[0].isupper() and " " not in text else answer
    return answer


def _repeats_a_way(run: Sequence[Term], more: Sequence[Term]) -> bool:
    """A second move the same way is a clause of its own, so no reader need try the two as one."""
    ways = [{t.value for t in terms if t.tag == "dir"} for terms in (run, more)]
    amounts = all(any(t.fits("num:bare|num:cm") for t in terms) for terms in (run, more))
    moves = all(t.fits("verb:move|actor|num|dir|stop|link:by") for t in run)
    return moves and amounts and bool(ways[0] & ways[1])


def _may_stand_alone(segment: Segment) -> bool:
    return segment.has("verb") or (segment.terms[0].is_factor and segment.has("field"))


def _refuse_doubtful(terms: Sequence[Term], wish: Wish, segment: Segment) -> None:
    if not is_request(terms, wish.aspect):
        raise give_up(f'"{spoken(terms)}" may not be a request, so I changed nothing.')
    unnamed = wish.target is None or wish.target.looks_back
    if segment.unsure and unnamed and wish.aspect in ("delete", "visibility"):
        raise ask('Do you mean the whole actor? If so, name it, or say "the selection".')


def _restates_deletion(wish: Wish, before: Wish) -> bool:
    """As in "lose the torch, just delete it"."""
    same_actors = wish.target is None or (wish.target.is_pronoun and wish.target.looks_back)
    return same_actors and wish.aspect == before.aspect == "delete"


def _is_a_detail(terms: Sequence[Term], wish: Wish, *, of: Wish) -> bool:
    """After a layout, words with no verb say more about it: ", 50 up" is no move of its own."""
    verbless = not any(term.fits("verb|want") for term in terms)
    return verbless and isinstance(of, Arrange) and isinstance(wish, Move | Place)


def _may_go_on_scaling(terms: Sequence[Term], *, after: Wish) -> bool:
    """As in "scale 2, Z = 3"."""
    small = all(term.fits("num:bare") and 0 < term.number < 10 for term in terms if term.number)
    bare = all(term.fits("axis|num|link:eq|link:to") and not term.signed for term in terms)
    return after.aspect == "scale" and bare and small and any(term.number for term in terms)


def _in_place_of(old: Said, new: Said) -> Said:
    """In "up 50 and right 20, no, right 30", the correction leaves the "up 50" standing."""
    was, now = old.wishes[0], new.wishes[0]
    amounts = [sum(term.tag == "num" for term in said.terms) for said in (old, new)]
    if amounts[0] < 2 or amounts[1] >= amounts[0] or was.aspect != now.aspect:
        return new
    if (
        isinstance(was, Move)
        and isinstance(now, Move)
        and all(by * was.by.get(axis, 0) > 0 for axis, by in now.by.items())
    ):
        return replace(new, wishes=[replace(now, by=was.by | now.by)])
    raise ask(f'Which part of "{spoken(old.terms)}" does that replace?')


def _carry_over(limit: Segment, following: Segment | None, carried: Segment) -> None:
    """In "don't delete Bench, just move it", the limit says what "it" is."""
    if following and any(term.key == "it" for term in following.terms):
        carried.topic = limit.subject()
    if limit.subject() and carried.correction == "soft" and limit.has("mood:keep"):
        carried.correction = ""  # "actually, keep Bench" only narrows the edit


def _only_names_actor(terms: Sequence[Term], following: Segment) -> bool:
    """As in "take Crate_01 and ..."."""
    rest = [term for term in terms if not term.fits("want|link:for|link:with|link:on|link:about")]
    needed = any(term.key.endswith(("need", "want")) for term in terms)
    if needed and following.has("verb:delete"):
        return False  # "we need the bench, so delete these"
    picks = not following.has("actor:named") and following.has("actor:pronoun")
    if rest and rest[0].key in ("take", "grab", "get", *("select", "find") * picks):
        rest = rest[1:]
    return len(rest) == 1 and rest[0].fits("actor:named|actor:pronoun") and len(terms) > 1
