"""Turning by an angle, to an angle, or to face something."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits.base import Wish, location_of, names, sign_of
from planner.grammar.edits.offsets import Values
from planner.grammar.mentions import Mention
from planner.grammar.readings import ask
from planner.grammar.targets import Site, without
from planner.grammar.terms import Term, at
from planner.scene.actors import Actor
from planner.scene.commands import Command, ModifyActor, layouts
from planner.scene.commands.layouts import RotateTo
from planner.scene.vectors import ANGLES, Rot

_VERBS = "turn tilt flip set make give add increase decrease bump reset clear face move put"
_VERBS += " raise lower drop straighten"
_ANGLE = "num:deg|num:bare"
_ABOUT = {"x": "roll", "y": "pitch", "z": "yaw"}
_COORDINATES = ("location", "locations", "loc", "position", "positions", "pos", "translation")
HEADINGS = {"+x": 0.0, "+y": 90.0, "-x": 180.0, "-y": -90.0}
_GLUE = "field:rotation|frame:world|link:around|link:to|link:at|link:over|link:through|link:toward"
_GLUE += (
    "|link:from|mood:more|mood:another|mood:again|keyword:overhead|field:location|keyword:current"
)


@dataclass(frozen=True)
class Turn(Wish):
    angles: Values
    mode: str = "by"  # or "to"; or "either", where the words allow both

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        if self.mode == "to":
            yield RotateTo.model_validate({"actor_names": names(actors), **self.angles})
            return
        now = (site.now(actor).rotation for actor in actors)
        if self.mode == "either" and any(getattr(r, a, 0) for r in now for a in self.angles):
            raise ask('Is that the new angle, or a turn from where it is? Say "to" or "by".')
        if turn := Rot(*(float(self.angles.get(angle, 0)) for angle in ANGLES)):
            yield ModifyActor(actor_names=names(actors), delta_rotation=turn)

    def sparing(self, axes: frozenset[str]) -> Wish:
        if len(self.angles) < 3:
            return self
        return replace(self, angles={a: v for a, v in self.angles.items() if a not in axes})


@dataclass(frozen=True)
class Face(Wish):
    toward: Mention

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        other = site.one(self.toward)
        if not (turners := without(actors, [other])):
            raise ask(f"Which actor should face {other.title}?")
        site.note("Only the yaw changes, so that each actor's X axis points at it.")
        for actor in (other, *turners):
            location_of(site.now(actor))  # asks, if it cannot be seen
        yield layouts.Face(actor_names=names(turners), toward=other.name)


def name_angles(clause: Clause) -> None:
    """Unreal's clipboard abbreviates a rotation to P, Y and R."""
    letters = [
        term.key for i, term in enumerate(clause.terms) if at(clause.terms, i + 1).key == "="
    ]
    if {"p", "y", "r"} <= set(letters):
        angles = {angle[0]: angle for angle in ANGLES}
        clause.terms = [
            Term("angle", angles[term.key], term.text) if term.key in angles else term
            for term in clause.terms
        ]


def pair_angles(items: Sequence[Term]) -> Values:
    if len(items) % 2:
        raise Mismatch
    angles: Values = {}
    for pair in zip(items[::2], items[1::2], strict=True):
        amount, name = sorted(pair, key=lambda item: item.tag != "num")
        angle = _ABOUT.get(name.value, name.value)
        if amount.tag != "num" or angle not in ANGLES or angle in angles or name.signed:
            raise Mismatch
        # About X and Y, the Details panel shows roll and pitch under those letters.
        angles[angle] = amount.number
    return angles


def _one_angle(amount: Term, named: list[Term], ways: list[Term], verb: str) -> Values:
    angles = {_ABOUT.get(term.value, term.value) for term in named}
    signs = {sign_of(way.value) for way in ways}
    for way in ways:
        if way.tag == "dir" and way.value[1] == "x":
            raise ask("Is that up or down? Say which way the front should go.")
        if way.tag == "dir" and way.value[1] == "z":
            angles.add("pitch")
        elif angles != {"roll"}:
            angles.add("yaw")
    vertically = any(term.key == "vertically" for term in named)
    if vertically or (verb == "tilt" and not named and angles != {"pitch"}):
        raise ask("Tilt it which way: up or down, or a roll?")
    if len(angles) > 1 or len(signs) > 1 or not angles <= set(ANGLES):
        raise Mismatch
    if any(term.signed for term in named):
        raise Mismatch
    if signs and amount.number < 0:
        raise ask(f'"{amount.text}" and "{ways[0].text}" could cancel out. Which way do you mean?')
    return {angles.pop() if angles else "yaw": amount.number * (signs.pop() if signs else 1)}


def _mode(clause: Clause, verb: str) -> str:
    value = f"frame? field:rotation? angle|axis? link:eq|link:of? {_ANGLE}|vec"
    if clause.has(f"link:by {value}") or clause.has("mood:more|mood:another"):
        return "by"
    if verb == "turn" and clause.has(f"link:at {value}"):
        return "either"
    if clause.has(f"link:to|link:at {value}") or verb in ("reset", "clear"):
        return "to"
    if clause.has("spin|dir"):
        return "by"
    if verb in ("", "give") and any(term.text.startswith("+") for term in clause.terms):
        return "either" if clause.has("link:eq") else "by"
    if verb in ("set", "make", "put", "face") or (
        verb in ("", "give") and clause.has("link:eq|want:be")
    ):
        return "to"
    as_verb = clause.has("angle actor") or clause.has("link:on|link:around axis|angle")
    as_verb |= any(term.signed and term.number > 0 for term in clause.terms)  # "yaw plus ten"
    as_verb |= any(t.key.split()[-1:] in (["turn"], ["spin"], ["twist"]) for t in clause.terms)
    return "either" if verb in ("", "give") and not as_verb else "by"


def read_facing(clause: Clause) -> Sequence[Wish]:
    verbs = {term.value for term in clause.every("verb:turn|verb:face|verb:flip|verb:make")}
    if not verbs - {"make"}:
        raise Mismatch
    glue = "mood:so|link:to|link:around|link:toward|frame:world|link:at|mood:be"
    if clause.take("keyword:opposite") or ("face" not in verbs and clause.has("link:around")):
        clause.terms = [t for t in clause.terms if not (t.fits(_ANGLE) and t.number == 180)]
        if "face" not in verbs and not clause.has("link:around") and "flip" not in verbs:
            raise Mismatch
        target = clause.target()
        clause.finish(glue)
        return [Turn(target, {"yaw": 180}, aspect="rotation")]
    if "face" not in verbs and not clause.has("link:toward"):
        raise Mismatch
    if axis := clause.one("axis:x|axis:y"):
        target = clause.target()
        clause.finish(glue)
        yaw = HEADINGS[("-" if axis.number < 0 else "+") + axis.value]
        return [Turn(target, {"yaw": yaw}, "to", aspect="rotation")]
    last = clause.terms.pop() if clause.terms else None
    if last is None or not last.mention or not last.fits("actor:named"):
        raise Mismatch
    target = clause.target()
    clause.finish(glue)
    return [Face(target, last.mention, aspect="rotation")]


def _all_angles(triple: Term) -> Values:
    if len(set(triple.triple)) > 1:
        raise ask("Which of those is the pitch, the yaw and the roll? Please name each.")
    return dict.fromkeys(ANGLES, triple.triple[0])


def _angles(items: list[Term], ways: list[Term], verb: str, mode: str) -> Values:
    amounts = [item for item in items if item.tag == "num"]
    named = [item for item in items if item.tag != "num"]
    zeroed = verb in ("reset", "clear") or (mode == "to" and amounts)
    if len(amounts) > max(len(named), 1):
        raise Mismatch  # in "set rotation to 0 and Z to 0", Z is a height
    if zeroed and not any(amount.number for amount in amounts):
        return dict.fromkeys([_ABOUT.get(term.value, term.value) for term in named] or ANGLES, 0.0)
    if not amounts:
        raise ask("Turn it by how many degrees?")
    if len(amounts) == 1:
        return _one_angle(amounts[0], named, ways, verb)
    if ways:
        raise Mismatch
    return pair_angles(items)


def _from_triple(triple: Term, named: list[Term]) -> Values:
    if not named:
        return _all_angles(triple)
    if len(named) != 3:
        raise Mismatch
    numbers = (Term("num", number=number) for number in triple.triple)
    return pair_angles([term for pair in zip(named, numbers, strict=True) for term in pair])


def _is_about_turning(clause: Clause, verb: str) -> bool:
    """Other edits use axes and directions too, so those count only beside a word for turning."""
    if any(term.fits("field:location") and term.key in _COORDINATES for term in clause.terms):
        return False  # only "in place" and the like say nothing more
    turns = verb in ("turn", "tilt", "flip") or clause.has("field:rotation")
    in_degrees = clause.has("num:deg") and not clause.has("num:bare")
    if clause.has("axis") and not in_degrees:
        return turns and not (clause.has("angle") and clause.has("num stop? axis? angle? num"))
    if clause.has("dir:+z|dir:-z") and not clause.has("angle") and verb != "tilt":
        return in_degrees and verb != "move"
    if verb in ("raise", "lower", "drop", "move") and not clause.has("angle|spin|dir"):
        return False
    return turns or clause.has("angle|spin|num:deg")


def _take_verb(clause: Clause) -> str:
    verb = clause.verb(f"{_VERBS} delete")
    if verb == "delete":  # "remove the rotation"
        if clause.has("num|vec") or not clause.has("field:rotation|angle"):
            raise Mismatch
        return "reset"
    if verb == "move" and clause.take("link:off link:of?"):  # "take 15 off the yaw"
        verb = "decrease"
    if (
        not verb
        and clause.has("mood:do|link:with a num:bare")
        and any(t.number == 180 for t in clause.terms)
    ):
        verb = "turn"
    if verb == "straighten":
        if not clause.has("angle|num|vec"):
            raise ask('Which angles should be 0? For all three, say "reset the rotation".')
        verb = "reset"
    return verb


def read_turn(clause: Clause) -> Sequence[Wish]:
    name_angles(clause)
    verb = _take_verb(clause)
    if clause.take("keyword:upended"):
        if verb not in ("flip", "turn") or clause.has("num|dir|spin|angle:yaw|axis:z"):
            raise Mismatch
        if not clause.has("angle|axis"):
            raise ask('Over its side, or end over end? Say "roll" or "pitch".')
        clause.terms.append(Term("num", "deg", "180", number=180))
    if not _is_about_turning(clause, verb):
        raise Mismatch
    if verb == "set" and not clause.has("angle|axis|field:rotation"):
        raise Mismatch

    mode, target = (
        _mode(clause, verb),
        clause.target(receives=verb in ("reset", "clear") and not clause.has("link:to|link:as")),
    )
    if verb in ("turn", "flip") and (part := clause.one("num:part")):
        clause.terms.append(replace(part, value="deg", number=part.number * 360))
    ways, triple = clause.every("spin|dir"), clause.one("vec:bare|vec:deg")
    items = clause.every(f"{_ANGLE}|angle|axis")
    clause.finish(f"{_GLUE}|mood:bit")
    angles = _from_triple(triple, items) if triple else _angles(items, ways, verb, mode)
    if (ways and (triple or mode == "to")) or not set(angles) <= set(ANGLES):
        raise Mismatch
    if verb in ("decrease", "lower", "drop") and mode == "by" and not ways:
        angles = {angle: -value for angle, value in angles.items()}
    overturns = clause.has("link:over") and not ways
    if len(items) == 1 and (overturns or (verb == "flip" and angles != {"yaw": 180})):
        raise ask("Flip it about which axis: yaw, pitch or roll?")
    return [Turn(target, angles, mode, aspect="rotation")]
