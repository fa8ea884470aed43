"""Copying and deleting actors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from planner.grammar.clause import LENGTH, Clause, Mismatch
from planner.grammar.edits.base import Plain, Wish, location_of, names, vector
from planner.grammar.edits.offsets import Values, take_offset, take_point
from planner.grammar.edits.spawning import ROW, whole_count
from planner.grammar.readings import ask
from planner.grammar.targets import Site
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.commands import Command, Delete, Duplicate
from planner.scene.commands.internal import CopyTo

MOST_COPIES = 20
_SELECTION = frozenset({"selection", "sel", "selected", "these", "highlighted"})
_DESTROYS = frozenset({"delete", "del", "destroy", "erase", "nuke", "trash", "bin"})


@dataclass(frozen=True)
class Copy(Wish):
    count: int
    offset: Values | None
    at: Values | None

    @property
    def is_placed(self) -> bool:
        return bool(self.offset or self.at)

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        offset = vector(self.offset) if self.offset else None
        if self.at is not None:
            if len(actors) > 1 or self.count > 1:
                raise ask("They would all land on one spot. How far apart should the copies be?")
            location_of(site.now(actors[0]))  # asks, if it cannot be seen
            site.subject = []
            yield CopyTo.model_validate({"actor_names": names(actors), **self.at})
            return
        site.subject = []
        yield Duplicate(actor_names=names(actors), count=self.count, offset=offset)


def _take_count(clause: Clause) -> tuple[Term | None, bool]:
    """How many, and whether that includes the original."""
    if phrase := clause.take(
        "num:bare link:of? actor:pronoun? link:in? keyword:total",
        "keyword:total link:of? num:bare",
        "shape:row|keyword:pile link:of num:bare",
    ):
        clause.every("mood:so|mood:be|remark|speaker|verb:make|link:to|keyword:total")
        return phrase.the("num"), True
    clause.terms = [term for term in clause.terms if term.key not in ("further", "farther")]
    phrase = clause.take(
        "num:x", "num:bare mood:more|keyword:new? keyword:copies", "num:bare mood:more"
    )
    if not phrase and clause.has("axis:x num:bare keyword:gap|verb:move"):  # "x3 offset ..."
        phrase = clause.take("axis:x num:bare")
    amounts = sum(term.fits(LENGTH) for term in clause.terms)
    if (
        not phrase
        and not clause.has("link:on|link:by|link:with|keyword:gap link:of? axis:x")
        and (amounts == 1 or clause.has("axis:x num:bare stop? link:with|keyword:gap|num"))
    ):
        times = clause.has("axis:x num:bare") and next(t for t in clause.terms if t.tag == "num")
        if times and not times.signed and times.number <= MOST_COPIES:  # "duplicate x3"
            phrase = clause.take("axis:x num:bare")
    return (phrase.the("num") if phrase else None), False


def _asks_for_copies(clause: Clause, verb: str) -> bool:
    if verb in ("copy", "repeat") or clause.has("keyword:copies"):
        return True
    heads = [name.head for term in clause.terms if term.mention for name in term.mention.names]
    if clause.has("link:at|field:location") and any(head and head.tag == "class" for head in heads):
        return False  # "another point light at ..." is a new actor
    more = clause.has("num:bare mood:more actor|link:of")
    more |= clause.has("num:bare mood:more stop") and clause.has("keyword:gap") and not verb
    another = clause.has("mood:another actor|link:of") or any(
        a.fits("mood:another") and b.key == "one" for a, b in pairwise(clause.terms)
    )
    more = more or (clause.has("want num:bare keyword:total") and not verb)
    return more or (another and (bool(verb) or clause.has("want") or clause.has("actor:named")))


def _as_offset(term: Term) -> Term:
    """In "copy it and raise the copy 50", the second verb is only a direction."""
    if term.fits("verb:raise|verb:lower"):
        return term.retagged("dir", "+z" if term.value == "raise" else "-z")
    return term.retagged("dir", term.value) if term.fits("beside") else term


def _refuse_other_senses(clause: Clause) -> None:
    keys = [term.key for term in clause.terms]
    if keys in (["copy"], ["copy", "that"]) or keys[-1] == "over":
        raise ask('Should I make a copy? If so, say "duplicate it".')
    existing = any(term.fits("keyword:copies") and term.definite for term in clause.terms)
    if existing and clause.terms[0].fits("verb:put"):  # "put the copy 50 up"
        raise Mismatch
    if clause.has("axis link:to num"):  # a coordinate, which is no offset
        raise Mismatch
    counted = clause.has("num:x|keyword:copies|keyword:total") or clause.has("num:bare mood:more")
    if {"extend", "continue"} & set(keys) and not counted:
        raise Mismatch  # it may mean stretching, or going on with a move
    for verb, moved in pairwise(clause.terms):
        one_of_them = moved.key == "one" and counted
        if verb.fits("verb:move|verb:raise|verb:lower") and (
            one_of_them or moved.value == "original"
        ):
            raise Mismatch


def _refuse_doubtful_distance(clause: Clause, count: Term | None) -> None:
    amounts = [term for term in clause.terms if term.tag == "num" and term.key != "one"]
    if count is None and any(t.fits("num:bare") and 0 < t.number < 10 for t in amounts):
        raise ask("Is that a number of copies, or a distance? Please give both.")
    apart = clause.has("stop:then|mood:again") or sum(t.key == "one" for t in clause.terms) > 1
    apart |= any(a.fits("stop") and b.key == "one" for a, b in pairwise(clause.terms))
    if apart and len(amounts) > 1:
        raise ask("Is that one offset, or one for each copy? Please ask for one copy at a time.")
    each = clause.has("keyword:gap|link:per|actor:pronoun")
    if count and count.number > 1 and clause.has(f"link:over {LENGTH}") and not each:
        raise ask('Is that the whole length, or each step? Say how far "apart" they are.')


def read_copy(clause: Clause) -> Sequence[Wish]:
    _refuse_other_senses(clause)
    if clause.has(
        "a|num:bare keyword:copies link:of? actor? stop:comma? verb:move"
    ) and not clause.terms[0].fits("verb"):
        clause.take("verb:move")  # "3 copies, offset 60 on X"
    verb = clause.verb("copy repeat make create add give put")
    several = any(term.fits("keyword:copies") and term.key.endswith("s") for term in clause.terms)
    if not _asks_for_copies(clause, verb) or clause.has("beside actor:named"):
        raise Mismatch
    count, total = _take_count(clause)
    clause.take("verb:move|verb:put")
    clause.terms = [_as_offset(term) for term in clause.terms]
    clause.take("link:from|link:than keyword:original|keyword:previous")
    if clause.has("dir keyword:previous"):
        clause.take("keyword:previous")
    at = take_point(clause, "link:at|link:to")
    spanned = Clause(clause.terms)
    target = clause.target(receives=clause.has("keyword:copies link:from actor"))
    clause.terms = [term for term in clause.terms if term.key != "one" or term.number != 1]
    stays = clause.every("field:location")
    if any(" " not in term.text and term.key not in ("spot", "place") for term in stays):
        raise Mismatch  # "copy its location"
    clause.finish(
        f"{ROW}|{LENGTH}|dir|axis|vec|keyword:copies|keyword:new|keyword:original|mood:another"
        "|link:from|link:into|link:to|link:at|mood:again|keyword:pile|verb:stack|mood:same"
    )
    if verb == "repeat" and not clause.has(f"{LENGTH}|vec"):
        raise Mismatch
    offset = take_offset(clause)
    _refuse_doubtful_distance(spanned, count)
    if (at or stays) and offset:
        raise Mismatch
    if count is None and (several or verb == "repeat") and not (target and target.is_several):
        raise ask("How many copies do you want?")
    if total and count:
        count = Term("num", text=count.text, number=count.number - 1)
    number = whole_count(count, MOST_COPIES, "copies") if count else 1
    return [Copy(target, number, offset, at, aspect="copy")]


@dataclass(frozen=True)
class Remove(Plain):
    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        site.subject = []
        return super().commands(actors, site)


def read_delete(clause: Clause) -> Sequence[Wish]:
    words = {word for term in clause.terms for word in term.key.split()}
    deselects = {"lose", "selection"} <= words
    # "Remove Bench from my selection" leaves it in the level.
    leaves = ("from" in words or "out" in words) and not clause.has("level")
    deselects |= bool(leaves and words & _SELECTION and not words & _DESTROYS)
    if clause.has("want:wish actor stop"):
        raise Mismatch  # "we need the bench, so delete it" is at odds with itself
    if deselects or "strip" in words or ("kill" in words and words & {"lights", "sun", "fog"}):
        raise Mismatch  # these take something off an actor, or switch it off
    if clause.terms[0].key in ("yeet", "chuck", "toss") and len(clause.terms) == 2:
        clause.terms[0] = clause.terms[0].retagged("verb", "delete")
    if (
        clause.terms[0].key in ("get", "yeet", "kick")
        and clause.has("verb actor link:of level")
        and clause.terms[2].key == "out of"
    ):
        clause.terms[0] = clause.terms[0].retagged("verb", "delete")
    if clause.has("verb:move|verb:put|verb:clear actor link:out|link:of") and clause.terms[
        0
    ].key in ("take", "throw", "toss", "chuck", "clear"):
        clause.take("verb")
    else:
        clause.need("verb:delete")
    target = clause.target()
    clause.take("link:of level")
    if clause.has(
        "a|link:of|link:on|link:with|link:for|link:by|link:eq|link:about"
    ) and not clause.has("link:in level"):
        raise Mismatch
    clause.finish("link:out")
    if (
        target
        and target.refs == {"all"}
        and not (target.names or target.tag or target.excepted)
        and not target.count
    ):
        raise ask('Do you mean everything that is selected? If so, say "delete the selection".')
    return [Remove(target, Delete, aspect="delete")]
