"""Pairs amounts with axes, in whichever order they come: "up 50", "2 m along -Y", "x=1 y=2"."""

from collections.abc import Sequence

from planner.grammar.clause import LENGTH, Clause, Mismatch
from planner.grammar.edits.base import sign_of
from planner.grammar.readings import ask
from planner.grammar.terms import Term

Values = dict[str, float]


def _axes(term: Term) -> str:
    return term.value.lstrip("+-")


def _signed(amount: Term, ways: Sequence[Term]) -> float:
    signs = {sign_of(way.value) for way in ways if way.tag == "dir"}
    signs |= {way.number for way in ways if way.signed}
    if len(signs) > 1:
        raise Mismatch
    if signs and amount.number < 0:
        raise ask(f'"{amount.text}" and "{ways[0].text}" could cancel out. Which way do you mean?')
    return amount.number * (signs.pop() if signs else 1)


def _groups(ways: Sequence[Term]) -> dict[str, list[Term]]:
    """Directions by axis. "Back" beside an axis only gives the sign."""
    groups: dict[str, list[Term]] = {}
    named = [_axes(way) for way in ways if way.tag == "axis"]
    for way in ways:
        borrows = way.key in ("back", "backward", "backwards") and len(named) == 1
        groups.setdefault(named[0] if borrows else _axes(way), []).append(way)
    return groups


def _runs(items: Sequence[Term]) -> list[tuple[Term, list[Term]]]:
    """Each amount with the directions that go with it."""
    amounts = [item for item in items if item.tag == "num"]
    if len(amounts) == 1:
        return [(amounts[0], [item for item in items if item.tag != "num"])]
    runs, rest = [], list(items)
    while rest:
        if len(rest) < 2 or (rest[0].tag == "num") == (rest[1].tag == "num"):
            raise Mismatch
        amount, way = sorted(rest[:2], key=lambda item: item.tag != "num")
        ways, rest = [way], rest[2:]
        while rest and rest[0].tag != "num" and _axes(rest[0]) == _axes(way):
            ways.append(rest.pop(0))
        runs.append((amount, ways))
    return runs


def pair(items: Sequence[Term], *, shared: bool = False) -> Values:
    """`shared` lets "xy" or "all axes" stand for each of its axes."""
    values: Values = {}
    runs = _runs(items)
    for amount, ways in runs:
        groups = _groups(ways)
        if not groups or (len(groups) > 1 and any(way.tag == "dir" for way in ways)):
            raise Mismatch
        for axes, group in groups.items():
            if values.keys() & set(axes) or (len(axes) > 1 and not shared):
                raise Mismatch
            values |= dict.fromkeys(axes, _signed(amount, group))
    if len(runs) > 1 and any(amount.key == "one" for amount, _ in runs):
        raise Mismatch  # in "that left one up 50", it is no distance
    large_units = any(amount.size > 1 for amount, _ in runs)
    if large_units and any(a.value == "bare" and 0 < abs(a.number) < 10 for a, _ in runs):
        raise ask("One of those distances has no unit. Please give each its own.")
    return values


def take_items(clause: Clause) -> list[Term]:
    return clause.every(f"{LENGTH}|dir|axis")


def take_point(clause: Clause, lead: str) -> Values | None:
    """A position after a word such as "at": the origin, three numbers, or named coordinates."""
    if clause.take(f"{lead} field:location? keyword:origin"):
        if clause.has("vec") and not any(clause.terms[_index(clause, "vec")].triple):
            clause.take("vec")
        return dict.fromkeys("xyz", 0.0)
    place = f"{lead} frame:world? field:location? axis:xyz? link:eq|link:of?"
    if phrase := clause.take(f"{place} vec:bare|vec:cm"):
        return dict(zip("xyz", phrase.the("vec").triple, strict=True))
    coordinate = f"axis link:eq? {LENGTH}"
    for count in (3, 2, 1):
        if phrase := clause.take(f"{place} " + " stop:comma|stop:and? ".join([coordinate] * count)):
            return pair([term for term in phrase if term.fits("axis:x|axis:y|axis:z|num")])
    return None


def _index(clause: Clause, choices: str) -> int:
    return next(i for i, term in enumerate(clause.terms) if term.fits(choices))


def take_offset(clause: Clause) -> Values | None:
    """Whatever distance is left in the clause."""
    if triple := clause.one("vec:bare|vec:cm"):
        return dict(zip("xyz", triple.triple, strict=True))
    items = take_items(clause)
    if not items:
        return None
    if all(item.tag == "num" for item in items):
        if len(items) > 1:
            raise Mismatch
        raise ask(f"{items[0].text} in which direction?")
    if all(item.tag != "num" for item in items):
        raise ask(f"How far {items[0].text}?")
    return pair(items)
