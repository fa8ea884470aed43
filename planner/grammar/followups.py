"""Clauses that lean on an earlier one, in the same request or in the chat."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits import Wish, read_clause
from planner.grammar.edits.lighting import Adjust
from planner.grammar.edits.moving import Move, Place
from planner.grammar.edits.turning import Turn as Rotation
from planner.grammar.fragments import Fragment, revised
from planner.grammar.limits import ASPECT_OF
from planner.grammar.readings import ask, decline, give_up
from planner.grammar.request import TAKEN_BACK, UNDO_FIRST, Request, Said
from planner.grammar.segments import Segment
from planner.grammar.terms import Term
from planner.scene.scene import Scene, Turn

_DEEPEST_RECALL = 8
_DISMISSES = ("discard", "ditch", "erase", "kill", "remove", "lose", "bin", "trash")
_WORN = ("tag", "material", "label", "folder")
_NAMES_A_MOVE = "axis|field|actor:named|dir:+x|dir:-x|dir:+y|dir:-y"
_WAYS = "dir|axis|spin|angle"
_BACKING_OFF = "num|dir|verb:move|verb:put|verb:turn|verb:set|actor:pronoun|want|link:by|link:off"
_BACKING_OFF += "|link:about|stop|mood:bit"


def _reversed(wish: Wish) -> Wish:
    if isinstance(wish, Move):
        return replace(wish, by={axis: -by for axis, by in wish.by.items()})
    if isinstance(wish, Rotation) and wish.mode != "to":
        return replace(wish, angles={a: -by for a, by in wish.angles.items()}, mode="by")
    raise ask("What should it be instead?")


def _ways(wish: Wish) -> set[tuple[str, bool]]:
    turns = wish.angles if isinstance(wish, Rotation) and wish.mode != "to" else {}
    return {(axis, by > 0) for axis, by in (wish.by if isinstance(wish, Move) else turns).items()}


def _overwrites(new: Said, old: Said) -> bool:
    """A setting given a new value needs no undo, for which its first value may be unknown."""
    now, was = new.wishes[0], old.wishes[0]
    return isinstance(now, Adjust) and now.mode == "to" and now.target == was.target


def _names_another_edit(terms: Sequence[Term], last: Request | None) -> bool:
    """As in "undo everything", or "undo the move" after a turn."""
    if any(t.mention and t.mention.refs & {"all", "both", "everything"} for t in terms):
        return terms[0].fits("verb:undo")
    named = {ASPECT_OF.get(t.value) for t in terms[1:] if t.fits("verb|field")} - {None}
    made = {wish.aspect for said in (last.said if last else ()) for wish in said.wishes}
    return bool(named) and terms[0].fits("verb:undo") and named != made


def _is_undo(terms: Sequence[Term]) -> bool:
    clause = Clause(terms)
    verb = clause.one("verb")
    if verb is None or clause.has("stop verb"):
        return False
    restores = clause.every("keyword:before|keyword:current")
    back = clause.take("dir:-x") and verb.key in ("put", "take", "change")
    if (
        verb.value != "undo"
        and not back
        and not (restores and verb.fits("verb:move|verb:put|verb:set"))
    ):
        return False
    if verb.value == "undo":  # "undo the last move"
        last = clause.every("keyword:previous") or "last" in verb.key or clause.has("actor:pronoun")
        if last or any(term.definite for term in clause.terms):
            clause.take("verb|field|keyword:edit")
    clause.every("actor:pronoun")
    try:
        clause.finish("link:to|keyword:edit")
    except Mismatch:
        return False
    return True


class Followups:
    """`reread` parses the turn at a depth in the chat, or gives None if the rules cannot."""

    def __init__(
        self,
        request: Request,
        scene: Scene,
        history: Sequence[Turn],
        depth: int,
        reread: Callable[[int], Request | None],
    ) -> None:
        self._request, self._scene, self._history = request, scene, history
        self._depth, self._reread = depth, reread

    def turn(self, back: int = 0) -> Turn | None:
        index = self._depth + back
        if index >= _DEEPEST_RECALL:
            return None
        return next(islice(self._history, index, None), None)

    @cached_property
    def earlier(self) -> Request | None:
        """The last request, if it led to an edit and these rules can read it."""
        turn = self.turn()
        return self._reread(self._depth) if turn and turn.actions else None

    def _may_dismiss_the_edit(self, terms: list[Term]) -> bool:
        """ "Discard that" may be an undo. So may "remove it", after a tag or a material."""
        if len(terms) < 2 or not terms[0].fits("verb:delete|verb:move"):
            return False
        verb, what, rest = terms[0].key, terms[1].key, [term.key for term in terms[2:]]
        if what not in ("it", "that") or rest not in ([], ["again"], ["away"]) or not self.earlier:
            return False
        worn = any(wish.aspect in _WORN for said in self.earlier.said for wish in said.wishes)
        strips = terms[0].value == "delete" or (verb == "take" and rest == ["away"])
        return (what == "that" and verb in _DISMISSES) or (
            worn and strips and (verb, what) != ("delete", "it")
        )

    def refuse_moving_a_setting(self, wish: Wish, terms: list[Term]) -> None:
        """After "set scale to 2", "bump it up to 3" is no move."""
        amounts = [term for term in terms if term.tag == "num"]
        bare = len(amounts) == 1 and amounts[0].fits("num:bare")
        if not isinstance(wish, Move | Place) or not bare or Clause(terms).has(_NAMES_A_MOVE):
            return
        olds = self._request.said or (self.earlier.said if self.earlier else [])
        if not olds or getattr(old := olds[-1].wishes[0], "mode", "") != "to":
            return
        scales = old.aspect == "scale" and amounts[0].number < 5
        if scales or (old.aspect == "rotation" and isinstance(wish, Place)):
            raise ask(f"Is that the {old.aspect}, or a move? Name it, or give a unit.")

    def undo(self, terms: list[Term]) -> bool:
        redo = terms[0].fits("verb:redo") and all(t.fits("actor:pronoun") for t in terms[1:])
        if self._may_dismiss_the_edit(terms):
            raise ask('Do you mean the actor, or the last edit? Say "delete it", or "undo".')
        if not redo and not _is_undo(terms):
            return False
        if self._request.said:
            raise decline(TAKEN_BACK)
        turns = enumerate(map(self.turn, range(_DEEPEST_RECALL)))
        back, turn = next(((n, turn) for n, turn in turns if turn and turn.actions), (0, None))
        if turn is None:
            raise decline("This chat has no edit to take back.")
        last = self._reread(self._depth + back)
        took_back = turn.is_undo or bool(last and last.undoes and not last.said)
        if redo != (took_back and not turn.is_redo):
            raise ask(
                "Nothing has been undone. Which edit do you mean?"
                if redo
                else 'The last edit was itself an undo. Say "redo", or use an earlier edit\'s Undo.'
            )
        if _names_another_edit(terms, last):
            raise ask('I can take back only the last edit. For that, say "undo".')
        self._request.undoes = turn
        return True

    def back_off(self, terms: list[Term], first: Segment) -> bool:
        """After an edit, "back 50" may be against that edit, not along -X."""
        amounts = [term for term in terms if term.tag == "num"]
        ways = [term.key for term in terms if term.fits(_WAYS)]
        if len(amounts) != 1 or ways != ["back"] or self._request.said:
            return False
        if not all(t.fits(_BACKING_OFF) for t in terms) or not (self.earlier and self.earlier.said):
            return False
        old = self.earlier.said[-1]
        wish, turns = old.wishes[0], any(term.fits("verb:turn|num:deg") for term in terms)
        if isinstance(wish, Move):
            if turns or (wish.by.keys() == {"x"} and wish.by["x"] > 0):
                return False
        elif not isinstance(wish, Rotation) or (
            not (turns or first.overshot) and any(term.tag == "verb" for term in terms)
        ):
            return False
        if first.joint.fits("stop:and|stop:then") and not first.overshot and not turns:
            return False  # "and move it 10 back" adds to the edit
        if not first.overshot and not turns:
            raise ask('Is that back along -X, or back the way it came? Say "-X", or "less".')
        self._continue(old, amounts[0], -1)
        return True

    def refuse_going_further(self, wish: Wish, first: Segment) -> None:
        """After "up 40", "too much, up 20" means 20 in all."""
        if not first.overshot or self._request.said or self._request.undoes or not self.earlier:
            return
        olds = (old for said in self.earlier.said for old in said.wishes)
        if any(_ways(old) & _ways(wish) for old in olds):
            raise ask(UNDO_FIRST)

    def _continue(self, old: Said, amount: Term, way: float) -> None:
        """Go on with, or against, the last move or turn."""
        wish = old.wishes[0]
        if (
            isinstance(wish, Adjust)
            and amount.fits("num:lux|num:stop|num:bare")
            and wish.mode == "to"
        ):
            more = replace(wish, mode="plus", amount=amount.number * way)
            self._request.said.append(replace(old, wishes=[more]))
            return
        unclear = ask("Which way, and by how much?")
        if not isinstance(wish, Move | Rotation) or getattr(wish, "mode", "") == "to":
            raise unclear
        values, unit = (wish.by, "cm") if isinstance(wish, Move) else (wish.angles, "deg")
        if len(values) != 1 or amount.value not in ("bare", unit) or amount.number <= 0:
            raise unclear
        if amount.value == "bare" and amount.number < 10 and any(t.size >= 30 for t in old.terms):
            raise ask(f"Is that {amount.text} centimetres?")
        if amount.value == "bare" and amount.number in (2, 3):
            raise ask(f'Is that {amount.text} more times? Say "times", or give a unit.')
        step = {axis: amount.number * (way if by > 0 else -way) for axis, by in values.items()}
        new = (
            replace(wish, by=step)
            if isinstance(wish, Move)
            else replace(wish, angles=step, mode="by")
        )
        self._request.said.append(replace(old, wishes=[new]))

    def _stands_alone(self, fragment: Fragment, first: Segment, terms: list[Term]) -> bool:
        """Whether it is an edit of its own, such as "up 50", and no fragment after all."""
        said, corrects = self._request.said, bool(first.correction) or fragment.amends
        if fragment.has("actor:unknown") and not first.correction:
            return True
        if fragment.has("num|vec") and fragment.has(_WAYS) and not fragment.same:
            meant = first.correction == "meant" or any(term.key == "that" for term in terms)
            if corrects and not said and not any(term.tag == "verb" for term in terms):
                # After a turn, "no, 45 left" is no move.
                olds = self.earlier.said if self.earlier else []
                meant |= any(old.wishes[0].aspect == "rotation" for old in olds)
            return not ((corrects and said) or meant)
        another_actor = said and fragment.has("actor") and len(fragment.values) > 1
        return not (corrects or fragment.repeats or fragment.continues or another_actor)

    def _refuse_turn_or_move(self, terms: list[Term]) -> None:
        """After "turn it 90", a bare "45 left" may be in degrees."""
        words = [term for term in terms if not term.fits("link:by|mood:more|mood:another|stop")]
        bare = len(words) == 2 and all(t.fits("num:bare|dir:+y|dir:-y") for t in words)
        olds = (self._request.said or (self.earlier.said if self.earlier else [])) if bare else []
        sideways = not self._request.said or any(
            t.fits("dir") for t in self._request.said[-1].terms
        )
        if olds and olds[-1].wishes[0].aspect == "rotation" and sideways:
            raise ask('Is that a turn or a move? Say "degrees" or "cm".')

    def lean(self, fragment: Fragment, first: Segment, terms: list[Term]) -> bool:
        """Complete a fragment from the clause before it, or else from the last request."""
        said = self._request.said
        if self._stands_alone(fragment, first, terms):
            self._refuse_turn_or_move(terms)
            return False
        source = self._request if said else self.earlier
        if source is None or not source.said:
            if fragment.same and not fragment.has(f"num|{_WAYS}"):
                raise give_up("I do not know which edit to repeat.")
            return False
        olds = source.said[-1:] if said and not fragment.repeats else list(source.said)
        if not said:
            self._request.limits += source.limits
        if fragment.continues and len(fragment.values) == 1:
            if len(olds) > 1:
                raise ask("More of which edit?")
            self._continue(olds[0], fragment.values[0], fragment.continues)
            return True
        news = self._revise(olds, fragment) if fragment.values else self._again(olds)
        if news and (first.correction or fragment.amends) and not fragment.repeats:
            if said:
                said.pop()
            elif not all(map(_overwrites, news, olds)):
                self._request.undoes = self.turn()
        said += news * fragment.times
        return bool(news)

    def _again(self, olds: list[Said]) -> list[Said]:
        turn, selection = self.turn(), {actor.name for actor in self._scene.selection}
        targets = [wish.target for old in olds for wish in old.wishes]
        named = any(target and target.names and not target.refs for target in targets)
        if named and not self._request.said and turn and selection - set(turn.selection):
            raise ask("On the same actors as before, or on the selection?")
        return olds

    @staticmethod
    def _revise(olds: list[Said], fragment: Fragment) -> list[Said]:
        target = next((term.mention for term in fragment.values if term.mention), None)
        wishes: Sequence[Wish] = [wish for old in olds for wish in old.wishes]
        if len(fragment.values) == 1 and target and fragment.repeats:
            if len({wish.target for wish in wishes if wish.target and wish.target.names}) > 1:
                raise ask("Which of those edits should I repeat?")
            creates = any(wish.aspect == "create" for wish in wishes)
            return [] if creates else [old.about(target) for old in olds]
        if len(olds) > 1:
            raise ask("Which of those edits do you mean?")
        old = olds[0]
        if [term.value for term in fragment.values] == ["opposite"]:
            return [replace(old, wishes=[_reversed(wish) for wish in wishes])]
        terms = revised(old.terms, fragment) or []
        if isinstance(wishes[0], Move) and fragment.same and not Clause(terms).has("verb|link:by"):
            terms = [Term("verb", "move"), *terms]  # "up 50", then "same on X"
        wishes = read_clause(terms) if terms else ()
        if not wishes or wishes[0].aspect != old.wishes[0].aspect:
            return []
        if not target:
            wishes = [replace(wish, target=old.wishes[0].target) for wish in wishes]
        return [Said(terms, wishes, None if target else old.topic)]
