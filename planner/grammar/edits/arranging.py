"""Aligning, spacing, stacking, rings, grids, snapping and swapping."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from planner.grammar.clause import LENGTH, Clause, Mismatch
from planner.grammar.edits.base import Plain, Wish, location_of, names, sign_of, vector
from planner.grammar.edits.offsets import Values, take_point
from planner.grammar.mentions import Mention
from planner.grammar.readings import ask
from planner.grammar.targets import Site, without
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.commands import Command, layouts
from planner.scene.vectors import Axis, Vec

_NAMED = "actor:named"
_GLUE = "link:out|link:to|link:at|link:as|link:into|mood:so|mood:be|keyword:even|frame:world"
_GLUE += "|verb:set|verb:make|verb:move|verb:put|verb:give|field:location|actor:pronoun|link:going"
_FROM = "keyword:first|link:from link:from|link:at|link:with?"


@dataclass(frozen=True)
class Arrange(Wish):
    """A layout command, and the actor that it is measured from."""

    command: type[layouts.Layout]
    parameters: dict[str, Any]
    anchor: Mention | None = None
    pinned: bool = False  # the anchor only stays put: the others keep to their sides of it
    flat: bool = False  # heights stay as they are
    rounds: bool = False  # "round" was said, not "snap"
    ends: Mention | None = None  # the two that the others go between

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        values = dict(self.parameters)
        anchor = site.one(self.anchor, actors) if self.anchor else None
        if anchor and self.pinned and self.command is layouts.Space:
            values |= {"gap": abs(values["gap"]), "both_sides": True}
        if anchor and self.command is layouts.Ring:
            values["around"], actors = anchor.name, without(actors, [anchor])
        elif anchor and self.command is layouts.Grid:
            actors = [anchor, *without(actors, [anchor])]
        elif anchor:
            values["anchor"], actors = anchor.name, [anchor, *without(actors, [anchor])]
            if len(actors) == 1:
                raise ask(f"Which actors should be arranged by {anchor.title}?")
        if self.ends:
            actors = _between(site.find(self.ends), actors, values["axis"])
        if self.rounds:
            _refuse_ties(actors, values["axes"], values["step"])
        if self.command is layouts.Grid:
            values["columns"] = _columns(values.pop("shape"), len(actors))
        values |= {"actor_names": names(actors), "keep_heights": self.flat}
        yield self.command.model_validate(values)

    def sparing(self, axes: frozenset[str]) -> Wish:
        if self.command is layouts.Snap:
            kept = tuple(axis for axis in self.parameters["axes"] if axis not in axes)
            return replace(self, parameters=self.parameters | {"axes": kept})
        flattens = self.command in (layouts.Ring, layouts.Grid, layouts.Swap) and "z" in axes
        return replace(self, flat=True) if flattens else self


def _between(ends: list[Actor], actors: list[Actor], axis: Axis) -> list[Actor]:
    row = sorted([*ends, *without(actors, ends)], key=lambda actor: location_of(actor)[axis])
    if len(ends) != 2 or without(ends, [row[0], row[-1]]):
        raise ask("The two outermost stay where they are. Should I distribute the rest?")
    return row


def _refuse_ties(actors: list[Actor], axes: Sequence[Axis], step: float) -> None:
    """The editor snaps -150 to -100, where most people round it to -200."""
    for actor in actors:
        if any(
            location_of(actor)[a] < 0 and location_of(actor)[a] % step == step / 2 for a in axes
        ):
            raise ask(f'{actor.title} is exactly halfway. Say "snap", and halves will go up.')


def _columns(shape: tuple[int, int], count: int) -> int:
    columns, rows = shape
    columns = columns or math.ceil(count / (rows or math.ceil(math.sqrt(count))))
    if rows and columns * rows < count:
        raise ask(f"{count} actors do not fit in {columns} by {rows}. How many columns?")
    return columns


def _take_axis(clause: Clause) -> tuple[str, float]:
    """The one axis that the clause names, however often, and its sign."""
    ways = clause.every("axis|dir|field:height")
    axes = {"z" if way.tag == "field" else way.value.lstrip("+-") for way in ways}
    signs = {
        way.number if way.signed else sign_of(way.value)
        for way in ways
        if way.signed or way.tag == "dir"
    }
    if len(axes) > 1 or len(signs) > 1 or not axes <= set("xyz"):
        raise Mismatch
    return (axes.pop() if axes else ""), (signs.pop() if signs else 1)


def _take_anchor(clause: Clause, *patterns: str) -> Mention | None:
    phrase = clause.take(*patterns)
    return phrase.mention if phrase else None


def _take_reference(clause: Clause) -> Mention | None:
    return _take_anchor(clause, f"verb:give|verb:move|link:with? {_NAMED} keyword:reference")


def _take_model(clause: Clause, *, level: bool) -> Mention | None:
    """The actor whose coordinate the others take."""
    anchor = _take_reference(clause) or _take_anchor(
        clause,
        f"link:with|link:to|link:as|link:from {_NAMED}",
        f"{_NAMED} link:owns",
        f"link:of {_NAMED}",
    )
    several = sum(term.tag == "actor" for term in clause.terms) > 1
    if anchor is None and (level or several) and clause.terms[-1].fits(_NAMED):
        anchor = clause.terms.pop().mention
    axis = next((term.value for term in clause.terms if term.tag == "axis"), None)
    if anchor and axis and anchor.extreme[1:] in ("z", "scale") and " " not in anchor.text:
        return replace(anchor, extreme=anchor.extreme[0] + axis)  # "the largest X"
    return anchor


def _take_coordinate(clause: Clause, *, moves: bool) -> Term | None:
    """The value to align on. A distance is not one."""
    if clause.has(LENGTH) and not clause.has("link:to|link:at|link:eq|link:on|link:of"):
        raise Mismatch
    if moves or clause.has("verb:move"):
        clause.every("dir:+z|dir:-z")
    value = clause.one(LENGTH)
    if value and clause.has("dir|link:by"):
        raise Mismatch
    return value


def read_align(clause: Clause) -> Sequence[Wish]:
    verbs = {
        t.value
        for t in clause.every("verb:align|verb:match|verb:raise|verb:lower|verb:drop|verb:snap")
    }
    if clause.has(LENGTH) and not verbs and not clause.has("mood:same axis|field"):
        raise Mismatch  # "50 on X, same for all"
    same = clause.every("mood:same")
    lengthwise = any(term.key == "along" for term in clause.terms) and not same
    of_anchor = clause.has("link:to|link:at axis|field:height field:location? link:of actor:named")
    of_anchor |= clause.has("link:to actor:named link:owns axis|field:height")
    of_anchor |= clause.has("verb:give actor axis|field:height field:location? link:of actor:named")
    of_anchor |= clause.has("verb:give|verb:make actor:named link:owns axis|field:height")
    of_anchor |= clause.has("verb:make|verb:set actor axis link:to actor:named")
    ends = [term.mention.extreme for term in clause.terms[-1:] if term.mention]
    if ends in (["-z"], ["+z"]) and clause.has(
        "dir:+z|dir:-z|verb:raise|verb:lower|verb:drop link:to actor"
    ):
        clause.terms.insert(0, Term("axis", "z"))  # "bring them down to the lowest"
        of_anchor = True
    level = clause.has("level link:with")
    if not (verbs & {"align", "match"} or same or of_anchor or level):
        raise Mismatch
    if level:
        clause.terms = [t.retagged("axis", "z") if t.tag == "level" else t for t in clause.terms]
    anchor = _take_model(clause, level=level)
    value = _take_coordinate(clause, moves=bool(verbs - {"match", "snap"}))
    mean = clause.every("keyword:average|keyword:centre")
    axis, _ = _take_axis(clause)
    target = clause.target()
    clause.finish(f"{_GLUE}|link:off")
    if not axis:
        raise ask("On which axis should they match: X, Y or Z?")
    if lengthwise and not value:
        raise ask(f'Should they share their {axis.upper()}, or form a row along it? Say "on".')
    if value and not anchor and not mean:
        return [Plain(target, layouts.PlaceAt, {axis: value.number}, aspect="location")]
    if value or bool(anchor) == bool(mean):
        raise ask(f'Whose {axis.upper()} should they take? Name an actor, or say "the average".')
    if anchor and anchor.extreme[1:] == "z" and not anchor.names and axis == "z":
        to = "min" if anchor.extreme == "-z" else "max"
        return [Arrange(target, layouts.Align, {"axis": axis, "to": to}, aspect="location")]
    return [Arrange(target, layouts.Align, {"axis": axis}, anchor, aspect="location")]


def read_row(clause: Clause) -> Sequence[Wish]:
    """Unlike spacing, a row also brings the actors into line with its start."""
    if not clause.has(LENGTH) or not clause.has("keyword:gap|link:per"):
        raise Mismatch
    if not clause.every("shape:row|verb:align"):
        raise Mismatch
    origin = _whole_point(take_point(clause, "link:at|link:from|keyword:first"))
    anchor = _take_anchor(clause, f"{_FROM} {_NAMED}")
    gap = clause.need(LENGTH).number
    axis, sign = _take_axis(clause)
    target = clause.target()
    clause.finish(f"{_GLUE}|verb:arrange|verb:spread|keyword:gap|keyword:first|link:per")
    if axis not in ("x", "y") or (origin is None and anchor is None):
        raise ask("Where should the row start, and should it run along X or Y?")
    spacing = dict.fromkeys(("spacing_x", "spacing_y"), gap * sign)
    values = {"shape": (0, 1) if axis == "x" else (1, 0), "origin": origin, **spacing}
    return [Arrange(target, layouts.Grid, values, anchor, aspect="location")]


def read_spread(clause: Clause) -> Sequence[Wish]:
    spreads = clause.every("verb:spread")
    widens = clause.has(f"link:out|keyword:gap link:by {LENGTH}") or (
        clause.has("verb:move") and any(term.key == "apart" for term in clause.terms)
    )
    if clause.has("shape:rows|shape:grid|shape:ring") or not (
        spreads or clause.has("keyword:gap|keyword:even")
    ):
        raise Mismatch
    clause.every("verb:arrange|verb:match")
    clause.take(f"keyword:ends {_NAMED}")
    anchor = _take_reference(clause) or _take_anchor(
        clause, f"{_FROM} {_NAMED}", f"{_NAMED} link:as? keyword:first"
    )
    inner = clause.take("keyword:centre num:bare|actor:pronoun")  # only those move in any case
    gap = clause.one(LENGTH)
    if inner and (gap or not clause.has("keyword:ends")):
        raise Mismatch
    ends = None if gap else _take_anchor(clause, f"keyword:gap {_NAMED}")
    axis, sign = _take_axis(clause)
    target = clause.target()
    clause.finish(f"{_GLUE}|keyword:gap|link:per|mood:same" + "|keyword:ends" * (gap is None))
    if not axis:
        raise ask("Along which axis: X, Y or Z?")
    if gap is None:
        if anchor:
            raise ask("How far apart?")
        return [Arrange(target, layouts.Distribute, {"axis": axis}, ends=ends, aspect="location")]
    if widens:
        raise ask(f'Is {gap.text} the new gap, or an extra one? Say "space them {gap.text} apart".')
    values = {"axis": axis, "gap": gap.number * sign}
    return [Arrange(target, layouts.Space, values, anchor, aspect="location")]


def read_stack(clause: Clause) -> Sequence[Wish]:
    if not clause.every("verb:stack|keyword:pile") and not clause.has(
        "keyword:atop|keyword:mutual"
    ):
        raise Mismatch
    anchor = _take_reference(clause) or _take_anchor(
        clause,
        f"link:at|link:on {_NAMED} link:owns field:location",
        f"{_NAMED} keyword:bottom",
        f"keyword:atop|link:on|link:to|beside:+z|link:over {_NAMED}",
        f"{_FROM} {_NAMED}",
    )
    clause.take(f"link:per {_NAMED}")
    if each := clause.take(f"{_NAMED} mood:be {LENGTH}"):  # "each barrel is 90 high"
        clause.terms.append(each[-1])
    height = clause.one(LENGTH)
    target = clause.target()
    clause.finish(
        f"{_GLUE}|keyword:atop|keyword:mutual|keyword:gap|link:per|dir:+z|axis:z|field:height"
        "|degree:+height|degree:+z|beside:+z"
    )
    if height is None or height.number < (20 if height.value == "bare" else 0.001):
        raise ask("I cannot see how large actors are. How tall is each one?")
    return [Arrange(target, layouts.Stack, {"height": height.number}, anchor, aspect="location")]


def _whole_point(point: Values | None) -> Vec | None:
    if point is not None and not {"x", "y"} <= point.keys():
        raise Mismatch
    return None if point is None else vector(point)


def read_ring(clause: Clause) -> Sequence[Wish]:
    clause.need("shape:ring")
    lead = "link:around|link:about|link:at|link:on|keyword:centre"
    if out := clause.take(f"{LENGTH} link:out? link:from keyword:origin|actor:named"):
        clause.terms += [Term("keyword", "radius"), out[0], Term("link", "around"), out[-1]]
    elif out := clause.take(f"{LENGTH} link:out? link:from keyword:centre", f"{LENGTH} link:out"):
        clause.terms += [Term("keyword", "radius"), out[0]]
    center = _whole_point(take_point(clause, f"{lead}|link:in"))
    anchor = _take_anchor(clause, f"{lead} {_NAMED}")
    size = clause.take(
        f"keyword:radius|keyword:diameter link:of|link:eq? {LENGTH}",
        f"{LENGTH} link:in? keyword:radius|keyword:diameter",
    )
    clause.terms = [t.retagged("keyword", "first") if t.key == "one" else t for t in clause.terms]
    from_x = clause.has("keyword:first link:at field:rotation num")
    if from_x and clause.need("field:rotation num").number:
        raise Mismatch  # other angles could run either way
    start = clause.one("axis:x|axis:y") if clause.has("keyword:first") else None
    target = clause.target()
    clause.finish(
        f"{_GLUE}|verb:arrange|verb:spread|link:per|keyword:first|keyword:centre|keyword:gap|link:around|link:from"
    )
    if size is None or size.number <= 0:
        raise ask("What radius should the circle have?")
    angle = (90 if start.value == "y" else 0) + (180 if start.number < 0 else 0) if start else 0
    radius = size.number / (2 if size.get("keyword:diameter") else 1)
    values = {"radius": radius, "center": center, "start_angle": angle}
    return [Arrange(target, layouts.Ring, values, anchor, aspect="location")]


def _take_shape(clause: Clause) -> tuple[int, int]:
    if phrase := clause.take("num:x num:bare", "num:bare link:by|axis:x num:bare"):
        return int(phrase[0].number), int(phrase[-1].number)
    if phrase := clause.take("num:bare shape:rows link:of num:bare"):
        return int(phrase[-1].number), int(phrase[0].number)
    if phrase := clause.take("num:bare link:on axis:x link:by|stop num:bare link:on axis:y"):
        clause.terms += [phrase[2], phrase[-1]]
        return int(phrase[0].number), int(phrase[4].number)
    columns = clause.take(
        "num:bare shape:columns", "num:bare link:per shape:row", "shape:rows link:of num:bare"
    )
    rows = clause.take("num:bare shape:rows")
    return (int(columns.number) if columns else 0), (int(rows.number) if rows else 0)


def read_grid(clause: Clause) -> Sequence[Wish]:
    amounts = sum(term.tag == "num" for term in clause.terms)
    if amounts == 1 and clause.has(f"{LENGTH} shape:grid") and not clause.has("keyword:gap"):
        raise ask('Should they snap to that grid, or form one? Say "snap", or how far "apart".')
    sized = clause.has("num:x num:bare") or clause.has("num:bare link:by|axis:x num:bare")
    laid_out = sized and clause.has("verb:arrange") and clause.has("keyword:gap")
    if not (clause.every("shape:grid") or laid_out or clause.has("shape:rows|shape:columns")):
        raise Mismatch
    origin = _whole_point(take_point(clause, "link:at|link:from|keyword:first|link:on"))
    anchor = _take_anchor(clause, f"{_FROM} {_NAMED}")
    shape, gap = _take_shape(clause), clause.one(LENGTH)
    ways = clause.every("axis:x|axis:y|axis:xy")
    signs = {way.value: way.number for way in ways if way.signed}
    target = clause.target()
    clause.finish(f"{_GLUE}|verb:arrange|verb:spread|keyword:gap|keyword:first|link:toward|sign:+")
    if gap is None or min(shape) < 0:
        raise ask("How far apart should they be?")
    spacing = {f"spacing_{axis}": gap.number * signs.get(axis, 1) for axis in "xy"}
    values = {"shape": shape, "origin": origin, **spacing}
    return [Arrange(target, layouts.Grid, values, anchor, aspect="location")]


def read_snap(clause: Clause) -> Sequence[Wish]:
    rounds = any(term.key == "round" for term in clause.terms)
    verb = clause.verb("snap align put move make")
    if any(term.key in ("apart", "spaced", "between") for term in clause.terms):
        raise Mismatch  # a grid to form, not one to snap to
    gridded = clause.has("link:to|link:on|link:with a? keyword:nearest? num? shape:grid")
    if (
        not (gridded or clause.has("keyword:nearest"))
        and not (verb == "snap" and clause.has("field:location|keyword:gap"))
        and (verb != "snap" or clause.has("axis link:eq|link:to? num") or not clause.has("num"))
    ):
        raise Mismatch
    if clause.has("field:scale") and not clause.has("shape:grid|keyword:gap field:scale"):
        raise Mismatch  # the actor's size, not the grid's
    step = clause.one(LENGTH)
    if step is None and clause.terms and clause.terms[-1].key in ("meter", "metre"):
        step = replace(clause.terms.pop(), number=100)
    said = "".join("z" if t.tag == "field" else t.value for t in clause.every("axis|field:height"))
    target = clause.target()
    clause.finish(f"{_GLUE}|shape:grid|keyword:nearest|keyword:gap|field:scale|link:off")
    if step is None or step.number < 0.001:
        raise ask("What grid size should they snap to?")
    axes = tuple(axis for axis in "xyz" if axis in (said or "xyz"))
    values = {"step": step.number, "axes": axes}
    return [Arrange(target, layouts.Snap, values, rounds=rounds, aspect="location")]


def read_swap(clause: Clause) -> Sequence[Wish]:
    verb = clause.need("verb:swap|verb:replace")[0]
    if verb.value == "replace" and verb.key != "switch":
        raise Mismatch
    placed = clause.has("field:location")
    other = _take_anchor(clause, f"link:with {_NAMED}")
    target = clause.target()
    clause.finish("field:location|link:around|link:over|keyword:mutual|verb:make")
    if other:
        if (
            not placed
            and other.names
            and other.names[0].text.upper().startswith(("SM_", "M_", "MI_", "/"))
        ):
            raise Mismatch
        target = replace(target or Mention(), also=other)
    return [Arrange(target, layouts.Swap, {}, aspect="location")]
