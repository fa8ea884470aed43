"""Scaling, by a factor or to a value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits.base import Wish, names, vector
from planner.grammar.edits.changes import Wording, factor, take_wording
from planner.grammar.edits.offsets import Values, pair
from planner.grammar.readings import ask, decline
from planner.grammar.targets import Site
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.commands import Command, ModifyActor
from planner.scene.commands.layouts import ScaleBy, ScaleTo

_VERBS = "scale grow shrink divide set make give increase decrease bump reset add move put"
_VERBS += " raise lower drop trim clear"
_DEGREES = "|".join(f"degree:{s}{what}" for s in "+-" for what in ("scale", "height", "breadth"))
_LARGE = 20  # from here up, a bare "size" is more likely a length or a percentage
_GLUE = "link:to|link:at|link:as|link:than|link:around|mood:more|mood:another|dir:-x"
_GLUE += "|frame:local|link:out|mood:bit"


@dataclass(frozen=True)
class Resize(Wish):
    values: Values
    mode: str  # "to", "times", "plus", or "either" where the words allow the first two

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        if 0 in self.values.values() and self.mode != "plus":
            raise ask("A scale of 0 would flatten it to nothing. What scale do you want?")
        if self.mode == "either":
            now = (site.now(actor).scale for actor in actors)
            if any(getattr(scale, axis, None) != 1 for scale in now for axis in self.values):
                raise ask('Is that the new scale, or a factor? Say "set scale to" or "scale by".')
        if self.mode == "plus":
            yield ModifyActor(actor_names=names(actors), delta_scale=vector(self.values))
        elif self.mode == "times":
            yield ScaleBy(actor_names=names(actors), factor=vector(self.values, 1))
        else:
            yield ScaleTo.model_validate({"actor_names": names(actors), **self.values})

    def sparing(self, axes: frozenset[str]) -> Wish:
        if len(self.values) < 3 or len(set(self.values.values())) > 1:
            return self
        return replace(self, values={a: v for a, v in self.values.items() if a not in axes})


def _change(amount: Term, wording: Wording, verb: str, *, of_scale: bool) -> tuple[str, float]:
    """`of_scale` is true where the number in the Details panel is meant, not the size."""
    sets = verb in ("set", "give") and not wording.by and not wording.way
    if amount.value != "bare":
        value = factor(amount, wording)
        relative = amount.value == "part" or (amount.is_factor and not of_scale)  # "to double size"
        if wording.compared or relative or not (wording.to or sets):
            return ("either" if of_scale and sets and not wording.compared else "times"), value
        return ("to" if of_scale and sets else "either"), value
    if amount.number >= _LARGE and not (of_scale and (wording.to or wording.by or sets)):
        raise ask(f'Is {amount.text} a percentage or a scale? Say "%", or "set scale to".')
    if wording.to or sets or (verb == "make" and not wording.way):
        return "to", amount.number
    if verb in ("increase", "decrease", "add", "bump", "raise", "lower") or amount.signed:
        if not of_scale and verb != "scale":
            raise Mismatch
        if amount.number <= -1 or (amount.number < 0 and (wording.way or wording.by)):
            raise ask("Do you want it smaller, or mirrored? Give the scale that it should have.")
        if amount.number > 1 and verb != "add" and not amount.signed:
            raise ask(f'Is {amount.text} a factor, or to be added? Say "times", or "set scale to".')
        return "plus", amount.number * (wording.way or 1)
    if wording.way and (amount.number > 10 or (amount.number < 1 and amount.number != 0.5)):
        raise ask(f"Is {amount.text} a factor, a percentage or a new scale?")
    return ("times" if wording.by or wording.way else "either"), factor(amount, wording)


def _values(items: list[Term], wording: Wording, verb: str, of_scale: bool) -> tuple[str, Values]:
    amounts = [item for item in items if item.tag == "num"]
    if not amounts:
        raise ask("Resize it by how much?")
    if any(amount.value == "cm" for amount in amounts):
        raise decline("I cannot see how large actors are. Give a factor, such as 1.5 times.")
    if not all(amount.fits("num:bare|num:x|num:%|num:part") for amount in amounts):
        raise Mismatch
    changes = [_change(amount, wording, verb, of_scale=of_scale) for amount in amounts]
    if len({mode for mode, _ in changes}) > 1:
        raise Mismatch
    numbers = iter(value for _, value in changes)
    items = [replace(t, number=next(numbers)) if t.tag == "num" else t for t in items]
    return changes[0][0], pair(items, shared=True)


def _take_verb(clause: Clause) -> str:
    verb = clause.verb(_VERBS)
    if verb in ("put", "") and clause.has("link:at"):  # "put it back at a scale of 1"
        verb = "set"
    if verb == "clear" or (verb == "put" and clause.has("keyword:default|keyword:original")):
        verb = "reset"
    if verb == "trim" and not clause.has("link:off"):
        raise Mismatch
    if verb in ("move", "trim") and clause.take("link:off link:of?"):  # "take 20% off the size"
        verb = "decrease"
    if clause.has("mood:so field:scale mood:be"):  # "so the scale is 0.6"
        clause.take("mood:so")
        clause.terms = [t.retagged("link", "to") if t.fits("mood:be") else t for t in clause.terms]
    return verb


def _refuse_two_readings(clause: Clause) -> None:
    if clause.has("stop:and|stop:then dir"):
        raise Mismatch  # "bigger and higher"
    if any(term.key in ("elevation", "altitude") for term in clause.terms):
        raise Mismatch  # unlike "height", these never say how tall it is
    if clause.terms[0].key == "multiply" and not clause.has("field|axis"):
        raise ask('Do you want copies, or a larger size? Say "duplicate" or "scale".')
    if not clause.has("verb:scale|verb:grow|field:scale") or clause.has("link|degree"):
        return
    lone_x = sum(term.tag == "axis" for term in clause.terms) == 1
    if lone_x and (clause.has("axis:x num:bare") or clause.has("num:bare axis:x")):
        raise ask('Is that "times", or the X axis? Say "times", or "on X".')
    grows = clause.has("verb:grow|verb:increase|dir:+z") and not clause.has("mood:more")
    if grows and any(term.fits("num:%") and term.number > 100 for term in clause.terms):
        raise ask('Is that the new size, or the increase? Say "to" or "by".')


def read_resize(clause: Clause) -> Sequence[Wish]:
    _refuse_two_readings(clause)
    verb = _take_verb(clause)
    fields, degree = clause.every("field:scale"), clause.one(_DEGREES)
    height, breadth = clause.every("field:height"), clause.every("field:breadth")
    multiplied = clause.has("num:x|num:%|num:part")
    named = degree or breadth or verb in ("scale", "grow", "shrink")
    named = named or ((height or clause.has("axis:xy")) and multiplied)

    if not fields and (not named or verb in ("move", "put", "raise", "lower", "drop")):
        raise Mismatch
    stated = not verb and any(t.key == "scale" for t in fields) and clause.has("num:bare")
    said_be = (
        stated
        or (clause.has("want:be") and clause.has("num:bare"))
        or clause.has("axis:xyz field:scale? num:bare")
    )
    its_own = any(term.mention and "its" in term.mention.refs for term in clause.terms)
    target = clause.target()
    scaled = any(term.tag == "num" and term.number != 1 for term in clause.terms)
    restores = not scaled and bool(clause.every("keyword:default|keyword:original"))
    wording = take_wording(clause, verb, degree)
    if its_own and not clause.has("num:bare") and verb != "set":
        wording = wording._replace(compared=wording.to or wording.compared)
    of_scale = verb == "scale" or any(term.key.startswith("scal") for term in fields)
    if (height or (degree and degree.value[1:] == "height")) and not clause.has("axis:z"):
        clause.terms.append(Term("axis", "z"))
    triple, items = clause.one("vec:bare"), clause.every("num|axis")
    clause.finish(_GLUE)
    amounts = [item for item in items if item.tag == "num"]
    axes = "".join(item.value for item in items if item.tag == "axis")
    if (breadth or (degree and degree.value[1:] == "breadth")) and not axes.strip("z"):
        raise ask("Along which of its axes: X or Y?")
    if triple:
        if amounts or wording.way or axes not in ("", "xyz"):
            raise Mismatch
        if not of_scale and min(triple.triple) >= _LARGE:
            raise decline("I cannot see how large actors are. Give a factor, such as 1.5 times.")
        values = dict(zip("xyz", triple.triple, strict=True))
        return [Resize(target, values, "times" if wording.by else "to", aspect="scale")]
    if not amounts and (verb == "reset" or restores):
        return [Resize(target, dict.fromkeys(axes or "xyz", 1.0), "to", aspect="scale")]
    if height and not of_scale and any(amount.value == "bare" for amount in amounts):
        raise ask("Is that a height above the ground, or a scale?")
    verb = (
        "set"
        if verb == "reset" or (said_be and not verb and not wording.way and not wording.by)
        else verb
    )
    mode, values = _values(
        items if axes else [*items, Term("axis", "xyz")], wording, verb, of_scale
    )
    return [Resize(target, values, mode, aspect="scale")]
