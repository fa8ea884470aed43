"""Moving by a distance, to a position, or next to another actor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from planner.grammar.clause import LENGTH, Clause, Mismatch
from planner.grammar.edits.base import Wish, location_of, names, sign_of, vector
from planner.grammar.edits.offsets import Values, pair, take_items
from planner.grammar.mentions import Mention
from planner.grammar.readings import ask
from planner.grammar.roster import parts
from planner.grammar.targets import Site, without
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.commands import Command, ModifyActor
from planner.scene.commands.layouts import MoveLocal, PlaceAt

_VERBS = "move put raise lower drop set make increase decrease bump add fix reset give"
_DRIFTS = {"floating": "-z", "hovering": "-z", "floats": "-z", "sunk": "+z", "buried": "+z"}
_SET_MORE_THAN_MOVED = ("DirectionalLight", "ExponentialHeightFog", "PostProcessVolume")
_STEPS = ("places", "spots", "positions", "spot")
_ALOFT = ("off the ground", "in the air")
_VERB_WAYS = {"raise": "+z", "lower": "-z", "drop": "-z"}
_GLUE = "field:location|frame|link:over|link:around|link:toward|link:out|mood:more|mood:another"
_GLUE += "|mood:again|link:from|keyword:current|link:than|link:to"


def _refuse_settings(actors: list[Actor]) -> None:
    for actor in actors:
        by_label = actor.actor_class is None and {"sun", "fog", "ppv"} & set(parts(actor.title))
        if by_label or actor.actor_class in _SET_MORE_THAN_MOVED:
            raise ask(
                f"Should {actor.title} move, or its strength change? Give a unit or a setting."
            )


def _could_be_a_dial(clause: Clause) -> bool:
    small = all(
        term.fits("num:bare") and abs(term.number) <= 20
        for term in clause.terms
        if term.tag == "num"
    )
    return small and not clause.has("axis|vec|field|keyword:origin|dir:+x|dir:-x|dir:+y|dir:-y")


@dataclass(frozen=True)
class Move(Wish):
    by: Values
    local: bool = False
    relative_words: bool = False  # forward, left: these depend on a frame
    from_ground: bool = False  # "put it 2 m off the ground" is a move only if it starts there
    dial: bool = False  # the words would fit a setting too: "up 2"

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        if self.dial:
            _refuse_settings(actors)
        if not vector(self.by):
            return
        if self.from_ground and any(location_of(site.now(actor)).z for actor in actors):
            raise ask('Is that a height, or a distance? Say "to Z" or "up by".')
        if self.local:
            site.note("The move is along each actor's own axes, given here in world axes.")
            yield MoveLocal(actor_names=names(actors), offset=vector(self.by))
            return
        if self.relative_words and any(actor.rotation for actor in actors):
            site.note(
                'Directions are the world\'s: X is forward, Y right. For its own, say "local".'
            )
        yield ModifyActor(actor_names=names(actors), delta_location=vector(self.by))


@dataclass(frozen=True)
class Place(Wish):
    at: Values
    anchor: Mention | None = None  # if given, `at` is measured from it
    dial: bool = False  # the words would fit a setting too: "up to 0.1"
    way: float = 0  # +1 or -1, if "up" or "down" was said too

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        if self.dial:
            _refuse_settings(actors)
        at: dict[str, object] = dict(self.at)
        heights = (place.z for actor in actors if (place := site.now(actor).location) is not None)
        if "z" in at and any((self.at["z"] - z) * self.way < 0 for z in heights):
            raise ask('That height lies the other way. Say "by" for a distance, or "set Z to".')
        if self.anchor:
            anchor = site.one(self.anchor)
            actors = without(actors, [anchor])
            if not actors:
                raise ask(f"Which actor should go next to {anchor.title}?")
            location_of(anchor)  # asks, if it cannot be seen
            at["anchor"] = anchor.name
        yield PlaceAt.model_validate({"actor_names": names(actors), **at})

    def sparing(self, axes: frozenset[str]) -> Wish:
        if len(self.at) < 3:
            return self
        return replace(self, at={axis: self.at[axis] for axis in self.at if axis not in axes})


def take_beside(clause: Clause) -> tuple[Mention, Values] | None:
    """As in "2 m above the table"."""
    phrase = clause.take(
        f"link:at? {LENGTH} dir:+z? beside|link:over|link:under actor",
        f"beside actor link:by {LENGTH}",
        f"beside:+z|link:over actor stop:comma {LENGTH} dir:+z",
    )
    if phrase is None:
        return None
    side = phrase.the("beside|link:over|link:under").value
    way = {"over": "+z", "under": "-z"}.get(side, side)
    return phrase.mention, dict.fromkeys("xyz", 0.0) | {way[1]: phrase.number * sign_of(way)}


def take_spot(clause: Clause) -> tuple[Mention, Values] | None:
    """As in "at the position of the table"."""
    phrase = clause.take(
        "link:to|link:at mood:same? field:location link:of|link:as actor",
        "link:to|link:at actor link:owns field:location",
        "link:at actor:pronoun field:location",
    )
    return (phrase.mention, dict.fromkeys("xyz", 0.0)) if phrase else None


def read_beside(clause: Clause) -> Sequence[Wish]:
    if not clause.verb("move put set make") and not clause.has("want"):
        raise Mismatch
    found = take_beside(clause) or take_spot(clause)
    if not found:
        raise Mismatch
    target = clause.target()
    clause.finish("link:to")
    return [Place(target, found[1], found[0], aspect="location")]


def read_drift(clause: Clause) -> Sequence[Wish]:
    """As in "it's floating by 45 cm, bring it down"."""
    state = clause.need(f"mood:be? remark link:by|link:about? {LENGTH}", f"mood:be {LENGTH} remark")
    off = _DRIFTS.get(state.the("remark").key)
    verb = clause.verb("fix move raise lower drop put")
    cure = clause.value("dir") or _VERB_WAYS.get(verb) or (off if verb == "fix" else None)
    target = clause.target()
    clause.finish()
    if not off or cure != off:
        raise Mismatch
    return [Move(target, {"z": sign_of(off) * state.number}, aspect="location")]


def read_complaint(clause: Clause) -> Sequence[Wish]:
    """As in "the torch is 30 cm too high"."""
    way = "degree:+z|degree:-z|dir"
    phrase = clause.need(
        f"{LENGTH} mood:too mood:far? {way}", f"mood:too mood:far? {way} link:by {LENGTH}"
    )
    said = phrase.the(way).value
    verb = clause.verb("fix move raise lower drop set")
    cure = clause.value("dir") or _VERB_WAYS.get(verb)
    target = clause.target()
    clause.finish("mood:be|remark|link:around")
    if phrase.number <= 0 or (cure and (cure[1] != said[1] or cure == said)):
        raise Mismatch
    by = {said[1]: -sign_of(said) * phrase.number}
    return [Move(target, by, aspect="location", implied=not verb)]


def _is_absolute(clause: Clause, verb: str) -> bool:
    """Whether the numbers say where, rather than how far."""
    value = f"frame? field:location? axis? link:eq|link:of? {LENGTH}|vec|keyword:origin"
    where = clause.has(f"link:to|link:at {value}") or verb == "reset"
    where |= clause.has(f"link:at|link:to field:height link:eq|link:of? {LENGTH}")
    how_far = clause.has(f"link:by {value}") or clause.has("mood:more|mood:another")
    if where and how_far:
        raise Mismatch
    if where or how_far or clause.has("dir") or verb in ("add", "increase", "decrease", "bump"):
        return where
    if verb in ("set", "make", "give") or clause.has("want:be"):
        return not clause.has("link:on axis") or verb == "set"
    if any(term.signed and term.text.startswith("+") for term in clause.terms):
        return False
    if verb in ("", "put"):
        return clause.has("link:eq|field:location|field:height") or (
            bool(verb) and clause.has("vec")
        )
    return False


def _vertical(clause: Clause, verb: str) -> None:
    """ "Height" is the Z axis, but only where it cannot mean how tall the actor is."""
    for i, term in enumerate(clause.terms):
        if term.fits("field:height"):
            placing = verb in ("move", "put", "raise", "lower", "drop") or clause.has("axis:z")
            if term.key.startswith("height") and not placing:
                if not clause.has("link:to|link:at|link:eq num:cm") and not any(
                    t.tag == "num" and not 0 < t.number < 20 for t in clause.terms
                ):
                    raise Mismatch
                if verb in ("increase", "decrease", "add", "make", "give", "bump"):
                    raise Mismatch
            clause.terms[i] = term.retagged("axis", "z")


def _place(clause: Clause, verb: str, target: Mention | None) -> Place:
    ways = [term.value for term in clause.terms if term.fits("dir:+z|dir:-z")]
    way = next(iter(ways), _VERB_WAYS.get(verb))
    if clause.take("keyword:origin") or (verb == "reset" and clause.take("field:location")):
        triple = clause.one("vec")
        if triple and any(triple.triple):
            raise Mismatch
        axes = "".join(term.value for term in clause.every("axis")) or "xyz"
        at = dict.fromkeys(axes, 0.0)
    elif triple := clause.one("vec:bare|vec:cm"):
        clause.take("axis:xyz")
        at = dict(zip("xyz", triple.triple, strict=True))
    else:
        upright = clause.every("dir:+z|dir:-z") or verb in _VERB_WAYS
        items = take_items(clause)
        if not items or any(
            item.tag == "dir" or (item.tag == "axis" and item.signed) for item in items
        ):
            raise Mismatch
        if verb == "reset" and all(item.tag == "axis" for item in items):
            items.append(Term("num", "bare"))
        if upright and all(item.tag == "num" for item in items):
            items.append(Term("axis", "z"))
        at = pair(items)
        if at.keys() == {"z"}:
            clause.every("keyword:ground")
    clause.every("dir:+z|dir:-z")
    clause.finish("field:location|frame:world|link:to|link:at|link:over|mood:so|mood:be")
    return Place(target, at, way=sign_of(way) if way else 0, aspect="location")


def _how_far(ways: list[Term], verb: str) -> str:
    if not ways:
        return "Move it where, or which way and how far?"
    if verb in _VERB_WAYS:
        return f"Move it {'up' if verb == 'raise' else 'down'} by how much?"
    return f"Move it {'along ' * (ways[0].tag == 'axis')}{ways[0].text} by how much?"


def _distances(items: list[Term], verb: str) -> Values:
    amounts = [item for item in items if item.tag == "num"]
    ways = [item for item in items if item.tag != "num"]
    if verb in _VERB_WAYS:
        if len(ways) < len(amounts) or all(way.value.endswith("z") for way in ways):
            ways.insert(0, Term("dir", _VERB_WAYS[verb], verb))
            items.insert(0, ways[0])
        elif verb != "drop" and all(way.tag == "axis" for way in ways) and len(ways) == 1:
            raise ask(f"Which way along {ways[0].text}? Give the distance a sign.")
        elif not any(way.value == _VERB_WAYS[verb] for way in ways):
            raise Mismatch
    if not amounts:
        raise ask(_how_far(ways, verb))
    if not ways and len(amounts) == 1:
        raise ask(f"Move it {amounts[0].text} in which direction?")
    if (
        len(amounts) > 1
        and any(way.tag == "dir" for way in ways[:1])
        and items[-2].key == "x"
        and 0 < items[-1].number <= 10
    ):
        raise ask(f"Is that {items[-1].text} times, or {items[-1].text} along X?")
    values = pair(items)
    if verb != "decrease" or all(way.value == "-z" for way in ways):  # "reduce it down 20"
        return values
    if any(way.tag == "dir" for way in ways):
        raise Mismatch
    return {axis: -value for axis, value in values.items()}


def _refuse_two_readings(clause: Clause, verb: str, opening: str) -> None:
    """ "Put it 50 on Z", "move it x=100" and "lift it at 50" may say where, or how far."""
    if clause.has("link:to|link:by|dir|mood:more|mood:another|field") or not clause.has(LENGTH):
        return
    signed = any(term.signed and term.number > 0 for term in clause.terms)
    placed = verb == "put" and clause.has("axis") and not (signed or clause.has("link:at|link:eq"))
    assigned = opening in ("move", "go", "send", "bring", "take") and clause.has("axis link:eq")
    if placed or assigned or (verb in _VERB_WAYS and clause.has(f"link:at {LENGTH}")):
        raise ask('Is that a position or a distance? Say "to" or "by".')


def _take_subtraction(clause: Clause, verb: str) -> bool:
    """As in "30 less on X" and "take 30 off X"."""
    if verb in ("", "move") and clause.has("num mood:less link:on|link:in axis"):
        clause.take("mood:less")
        return True
    if verb == "move" and clause.has(
        "num link:out? link:off|link:from link:of? actor:pronoun? axis"
    ):
        if clause.has("actor num"):
            raise Mismatch  # "move it 50 away from X"
        clause.take("link:off")
        return True
    return False


def read_move(clause: Clause) -> Sequence[Wish]:
    opening = clause.terms[0].key
    verb = clause.verb(_VERBS)
    if not clause.has("dir|axis|vec|field:location|field:height|keyword:origin") and verb not in (
        "move",
        "put",
        "raise",
        "lower",
        "drop",
    ):
        raise Mismatch
    singled_out = any(t.definite for t in clause.terms if t.tag == "actor") and clause.has(
        "actor link:at"
    )
    singled_out &= bool(verb) or not clause.has("want:wish actor link:at vec")
    if clause.has("link:from axis? num|vec") or (singled_out and verb not in ("put", "set")):
        raise Mismatch  # "from x 500", "the ones at z 0"
    if any(a.fits("num:bare") and b.key in _STEPS for a, b in pairwise(clause.terms)):
        raise Mismatch  # "up 2 places" is no distance
    verb = "decrease" if _take_subtraction(clause, verb) else verb
    _refuse_two_readings(clause, verb, opening)
    absolute = _is_absolute(clause, verb)
    dresses = clause.has("actor:named|actor:unknown link:on actor") and not clause.has("num|vec")
    if dresses or (clause.has("mood:be") and not clause.has("mood:so")):
        raise Mismatch
    _vertical(clause, verb)
    dial, target = _could_be_a_dial(clause), clause.target()
    if absolute:
        return [replace(_place(clause, verb, target), dial=dial)]
    own = target is not None and "its" in target.refs and clause.has("dir")
    local = own or clause.has("frame:local")
    clause.take("link:from field:location")
    triple = clause.one("vec:bare|vec:cm")
    clause.terms = [t.retagged("link", "by") if t.key == "distance" else t for t in clause.terms]
    how_far, stated = clause.has("link:by|link:on"), clause.has("want:be num") and not verb
    items = take_items(clause)
    vague = clause.every("mood:bit")
    clause.finish(_GLUE)
    if triple:
        if items or vague or verb not in ("move", "add", "bump") or not (how_far or verb == "add"):
            raise ask(f'Do you mean "to {triple.text}" or "by {triple.text}"?')
        return [
            Move(target, dict(zip("xyz", triple.triple, strict=True)), local, aspect="location")
        ]
    by = _distances(items, verb)
    if (
        not verb
        and not how_far
        and not any(item.signed or item.tag == "dir" for item in items)
        and items[0].tag == "axis"
    ):
        raise ask('Is that a position or a distance? Say "to" or "by".')
    lateral = any(item.tag == "dir" and item.value[1] != "z" for item in items)
    grounded = verb in ("put", "set", "make") and any(item.key in _ALOFT for item in items)
    grounded |= (opening == "hang" or stated) and [item.key for item in items[1:]] == ["up"]
    return [Move(target, by, local, lateral, grounded, dial, aspect="location")]
