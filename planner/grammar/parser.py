"""Reads a whole request: its clauses, its corrections, and what it takes from the chat."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from planner.grammar.clause import Mismatch
from planner.grammar.edits import Wish, read_clause
from planner.grammar.edits.moving import Move
from planner.grammar.edits.turning import Turn as Rotation
from planner.grammar.fragments import Fragment, read_fragment, revised
from planner.grammar.limits import Limit, read_limit
from planner.grammar.literals import mark_literals
from planner.grammar.mentions import Mention, gather
from planner.grammar.readings import Stop, ask, decline, give_up
from planner.grammar.roster import Roster
from planner.grammar.segments import Segment, split
from planner.grammar.senses import settle
from planner.grammar.terms import Term, spoken, to_terms
from planner.grammar.words import split_words
from planner.scene.scene import Turn

MOST_SEGMENTS = 24
_LONGEST_RUN = 6
_LONGEST_CLAUSE = 48
_DEEPEST_RECALL = 8
_TOO_LONG = "That is too long for me to follow. Please ask for a few edits at a time."
_TAKEN_BACK = "You took that back, so I changed nothing."


def terms_of(prompt: str, roster: Roster) -> list[Term]:
    words = split_words(prompt)
    if words is None:
        raise give_up(_TOO_LONG)
    terms = to_terms(words, roster.spaced_labels, roster.own_words)
    return gather(settle(mark_literals(terms)), roster)


@dataclass(frozen=True)
class Said:
    terms: Sequence[Term]
    wishes: Sequence[Wish]
    topic: Mention | None = None

    def about(self, target: Mention | None) -> "Said":
        return replace(self, wishes=[replace(w, target=target) for w in self.wishes], topic=None)


@dataclass
class Request:
    said: list[Said] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    undoes: Turn | None = None


def _reversed(wish: Wish) -> Wish:
    if isinstance(wish, Move):
        return replace(wish, by={axis: -by for axis, by in wish.by.items()})
    if isinstance(wish, Rotation) and wish.mode != "to":
        return replace(wish, angles={a: -by for a, by in wish.angles.items()}, mode="by")
    raise ask("What should it be instead?")


class Parser:
    def __init__(self, roster: Roster, history: Sequence[Turn], depth: int = 0) -> None:
        self._roster, self._history, self._depth = roster, history, depth
        self._request = Request()

    def _turn(self, back: int = 0) -> Turn | None:
        index = self._depth + back
        return self._history[index] if index < min(len(self._history), _DEEPEST_RECALL) else None

    @cached_property
    def _earlier(self) -> Request | None:
        """The last request, if it led to an edit and these rules can read it."""
        turn = self._turn()
        if turn is None or not turn.actions:
            return None
        try:
            parser = Parser(self._roster, self._history, self._depth + 1)
            request = parser.parse(terms_of(turn.prompt, self._roster))
        except Stop:
            return None
        return request if request.said else None

    def parse(self, terms: Sequence[Term]) -> Request:
        segments = list(split(terms))
        if len(segments) > MOST_SEGMENTS:
            raise give_up(_TOO_LONG)
        try:
            self._read(segments)
        except Stop:
            if answered := self._as_answer(terms):
                return answered
            raise
        return self._request

    def _as_answer(self, terms: Sequence[Term]) -> Request | None:
        """Read the terms as the missing part of the request that we asked about."""
        if any(t.fits("verb|mood:not|mood:keep|correct:hard") for t in terms):
            return None
        answer, back = [term for term in terms if not term.fits("stop:end")], 0
        while (turn := self._turn(back)) and turn.asked:
            asked = [
                t
                for t in terms_of(turn.prompt, self._roster)
                if not t.fits("mood:bit|mood:asks|stop:end")
            ]
            options = [[*asked, *answer]]
            if fragment := read_fragment(answer):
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
            if doubt and not ((older := self._turn(back + 1)) and older.asked):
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
        carried, negated = Segment(), False
        for segment in segments:
            correction = segment.correction or carried.correction
            if not segment.terms or (
                edits
                and correction in ("hard", "soft")
                and segment.is_remark
                and segment is segments[-1]
            ):
                raise decline(_TAKEN_BACK)
            if segment.restricts and not segment.terms[0].fits("mood:because"):
                self._limit(segment, follows_edit=bool(edits), alone=len(segments) == 1)
                negated, carried.correction = (
                    segment.has("mood:not") and segment.has("verb"),
                    correction,
                )
            elif segment.is_remark:
                subject = segment.terms[0].mention if segment.has("mood:be") else None
                carried.topic = subject if subject and not subject.is_pronoun else carried.topic
                carried.overshot |= segment.has("mood:far")
                carried.correction = correction
            elif negated and segment.joint.fits("stop:and|stop:then") and segment.joint.key != "so":
                raise decline('The "not" may cover all of that, so I changed nothing.')
            else:
                edits.append(
                    replace(
                        segment,
                        correction=correction,
                        topic=carried.topic,
                        overshot=carried.overshot,
                    )
                )
                carried, negated = Segment(), False
        if carried.correction == "hard" and edits:
            raise decline(_TAKEN_BACK)
        if self._request.limits and not any(
            s.has("verb|num|vec|keyword|mood") and not s.has("speaker") for s in edits
        ):
            return []
        return edits

    def _limit(self, segment: Segment, *, follows_edit: bool, alone: bool) -> None:
        text = spoken(segment.terms)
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
            if segment.correction or len(runs[-1]) + len(segment.terms) > _LONGEST_CLAUSE:
                break
            joint = [segment.joint] if segment.joint.tag == "stop" else []
            runs.append([*runs[-1], *joint, *segment.terms])
        if len(runs[0]) > _LONGEST_CLAUSE:
            raise give_up(_TOO_LONG)
        for length, terms in reversed(list(enumerate(runs, 1))):
            try:
                if self._accept(terms, first, following=segments[length:]):
                    return length
            except Stop as stop:
                if length > 1 and not any(s.has("verb") for s in segments[1:length]):
                    raise
                doubt = doubt or stop
        raise doubt or self._puzzle(first.terms)

    def _puzzle(self, terms: Sequence[Term]) -> Stop:
        strange = [t for t in terms if t.fits("actor:unknown|feature|doubtful")]
        known = "; ".join(f'"{spoken(said.terms)}"' for said in self._request.said[:3])
        lead = f"I understood {known}, but not" if known else "I did not understand"
        detail = (
            f' I have no edit for "{spoken(strange)}".' if 0 < len(strange) < len(terms) else ""
        )
        return give_up(f'{lead} "{spoken(terms)}", so I changed nothing.{detail}')

    def _accept(self, terms: list[Term], first: Segment, following: list[Segment]) -> bool:
        said = self._request.said
        if self._undo(terms) or self._back_off(terms, first):
            return True
        if following and _only_names_actor(terms):
            following[0].topic = next(term.mention for term in terms if term.mention)
            return True
        fragment = read_fragment(terms)
        if fragment and (
            first.correction or said or fragment.repeats or fragment.amends or fragment.continues
        ):
            if self._lean(fragment, first, terms):
                return True
        if fragment and not said and (turn := self._turn()) and turn.asked:
            return False
        wishes = read_clause(terms)
        if not wishes and said and not any(term.tag == "verb" for term in terms):
            verbs = [t for t in said[-1].terms if t.fits("verb|keyword:tag")][:1]
            terms = [*verbs, *terms]
            wishes = read_clause(terms) if verbs and verbs[0].value != "delete" else ()
        if wishes:
            self._add(Said(terms, wishes, first.topic), first.correction)
        return bool(wishes)

    def _add(self, new: Said, correction: str) -> None:
        said, aspect = self._request.said, new.wishes[0].aspect
        instead = any(term.fits("link:instead") for term in new.terms)
        if said and (correction or instead or said[-1].wishes[0].implied):
            old = said[-1]
            alike = old.wishes[0].aspect == aspect
            if alike or (len(said) == 1 and (correction == "hard" or instead)):
                said.pop()
                was = old.wishes[0].target
                new = replace(
                    new,
                    topic=new.topic or old.topic or (was if was and not was.is_pronoun else None),
                )
            elif correction or instead:
                raise ask(f'Is that instead of "{spoken(old.terms)}", or as well?')
        elif (
            not said
            and not self._request.undoes
            and not self._request.limits
            and (instead or correction == "hard")
        ):
            if self._earlier and (instead or self._earlier.said[-1].wishes[0].aspect == aspect):
                if not instead and getattr(new.wishes[0], "mode", "") != "to":
                    raise ask(
                        'Should I take the last edit back first? Say "instead", or leave out the "no".'
                    )
                self._request.undoes = self._turn() if instead else None
        said.append(new)

    def _undo(self, terms: list[Term]) -> bool:
        keys = {term.key for term in terms}
        undoes = any(term.fits("verb:undo") for term in terms) or (
            "back" in keys and keys & {"put", "take", "change", "set", "move"} and
            (keys & {"put", "take", "change"} or any(t.fits("keyword:current") for t in terms))
        )  # fmt: skip
        filler = "verb|actor:pronoun|want|dir:-x|keyword:previous|keyword:current|link:to|mood:do"
        loose = ("last", "last change", "last edit", "last action", "last step")
        verbs = [term.value for term in terms if term.tag == "verb"]
        if not undoes or not all(term.fits(filler) or term.key in loose for term in terms):
            return False
        if len(verbs) > 1 and (
            len(verbs) > 2
            or verbs[0] != "undo"
            or not (
                terms[-1].fits("verb")
                and (terms[-1].definite or len(terms) > 2 or "last" in terms[0].key)
            )
        ):
            return False
        if self._request.said:
            raise decline(_TAKEN_BACK)
        turns = (self._turn(back) for back in range(_DEEPEST_RECALL))
        self._request.undoes = next((turn for turn in turns if turn and turn.actions), None)
        if self._request.undoes is None:
            raise decline("This chat has no edit to undo.")
        if self._request.undoes.prompt.lower().split()[:1] == ["undo"]:
            raise ask("The last edit was itself an undo. Which edit should I take back?")
        return True

    def _back_off(self, terms: list[Term], first: Segment) -> bool:
        """After an edit, "back 50" may be against that edit, not along -X."""
        amounts = [term for term in terms if term.tag == "num"]
        ways = [term for term in terms if term.fits("dir|axis|spin|angle")]
        if len(amounts) != 1 or [way.key for way in ways] != ["back"] or self._request.said:
            return False
        glue = "num|dir|verb:move|verb:turn|verb:set|actor:pronoun|want|link:by|link:off|link:about|stop|mood:bit"
        if not all(term.fits(glue) for term in terms) or not self._earlier:
            return False
        old = self._earlier.said[-1]
        wish, turns = old.wishes[0], any(term.fits("verb:turn|num:deg") for term in terms)
        if not isinstance(wish, Move | Rotation) or (
            isinstance(wish, Rotation) and not (turns or first.overshot)
        ):
            return False
        values = wish.by if isinstance(wish, Move) else wish.angles
        if values.keys() == {"x"} and values["x"] > 0:
            return False
        if not first.overshot and not turns:
            raise ask('Is that back along -X, or back the way it came? Say "-X", or "less".')
        self._continue(old, amounts[0], -1)
        return True

    def _continue(self, old: Said, amount: Term, way: float) -> None:
        """Go on with, or against, the last move or turn."""
        wish = old.wishes[0]
        values = wish.by if isinstance(wish, Move) else getattr(wish, "angles", {})
        units = ("bare", "cm" if isinstance(wish, Move) else "deg")
        if (
            len(values) != 1
            or getattr(wish, "mode", "") == "to"
            or amount.value not in units
            or amount.number <= 0
        ):
            raise ask("Which way, and by how much?")
        if amount.value == "bare" and amount.number < 10 and any(t.size >= 30 for t in old.terms):
            raise ask(f"Is that {amount.text} centimetres?")
        step = {axis: amount.number * (1 if by > 0 else -1) for axis, by in values.items()}
        wish = (
            replace(wish, by=step)
            if isinstance(wish, Move)
            else replace(wish, angles=step, mode="by")
        )  # type: ignore[call-arg]
        self._request.said.append(replace(old, wishes=[wish if way > 0 else _reversed(wish)]))

    def _lean(self, fragment: Fragment, first: Segment, terms: list[Term]) -> bool:
        """Complete a fragment from the clause before it, or else from the last request."""
        said = self._request.said
        complete = fragment.has("num|vec") and fragment.has("dir|axis|spin|angle")
        corrects = bool(first.correction) or (fragment.amends and not fragment.repeats)
        if complete and not fragment.repeats and not (corrects and said):
            if not (
                first.correction
                and first.correction != "hard"
                and not any(t.tag == "verb" for t in terms)
            ) and not any(t.key == "that" for t in terms):
                return False
        if any(t.fits("actor:unknown") for t in fragment.values) and not first.correction:
            return False
        source = self._request if said else self._earlier
        if source is None:
            if fragment.repeats and not complete:
                raise give_up("I do not know which edit to repeat.")
            return False
        olds = source.said[-1:] if said and not fragment.repeats else list(source.said)
        if not said:
            self._request.limits += source.limits
        if fragment.continues and not fragment.has("dir|axis|spin|angle|actor"):
            if len(olds) > 1:
                raise ask("More of which edit?")
            self._continue(olds[0], fragment.values[0], fragment.continues)
            return True
        if (
            said
            and not corrects
            and not fragment.repeats
            and not (fragment.has("actor") and len(fragment.values) > 1)
        ):
            return False
        news = self._revise(olds, fragment)
        if news and corrects and not fragment.repeats:
            if said:
                said.pop()
            else:
                self._request.undoes = self._turn()
        said += news * fragment.times
        return bool(news)

    def _revise(self, olds: list[Said], fragment: Fragment) -> list[Said]:
        target = next((term.mention for term in fragment.values if term.mention), None)
        if not fragment.values:
            turn, selection = self._turn(), {a.name for a in self._roster.scene.selection}
            if not self._request.said and turn and selection and selection != set(turn.selection):
                if any(w.target and w.target.names for old in olds for w in old.wishes):
                    raise ask("On the same actors as before, or on the selection?")
            return olds
        if len(fragment.values) == 1 and target and fragment.repeats:
            if (
                len({w.target for old in olds for w in old.wishes if w.target and w.target.names})
                > 1
            ):
                raise ask("Which of those edits should I repeat?")
            if any(wish.aspect == "create" for old in olds for wish in old.wishes):
                return []
            return [old.about(target) for old in olds]
        if len(olds) > 1:
            raise ask("Which of those edits do you mean?")
        if [term.value for term in fragment.values] == ["opposite"]:
            return [replace(olds[0], wishes=[_reversed(wish) for wish in olds[0].wishes])]
        terms = revised(olds[0].terms, fragment)
        wishes = read_clause(terms) if terms else ()
        if not terms or not wishes or wishes[0].aspect != olds[0].wishes[0].aspect:
            return []
        if not target:
            wishes = [replace(wish, target=olds[0].wishes[0].target) for wish in wishes]
        return [Said(terms, wishes, None if target else olds[0].topic)]


def _only_names_actor(terms: Sequence[Term]) -> bool:
    """As in "take Crate_01 and ..."."""
    rest = [term for term in terms if not term.fits("want|link:for|link:with|link:on")]
    if rest and rest[0].key in ("take", "grab", "get"):
        rest = rest[1:]
    return len(rest) == 1 and rest[0].fits("actor:named|actor:pronoun") and len(terms) > 1
