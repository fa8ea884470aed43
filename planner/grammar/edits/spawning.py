"""Creating actors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from planner.grammar.clause import LENGTH, Clause, Mismatch
from planner.grammar.edits.base import Wish, location_of, names, sign_of, vector
from planner.grammar.edits.moving import take_beside, take_spot
from planner.grammar.edits.offsets import Values, take_offset, take_point
from planner.grammar.edits.turning import HEADINGS, name_angles, pair_angles
from planner.grammar.lexicon import COLOURS
from planner.grammar.mentions import Mention, Name
from planner.grammar.readings import ask, decline, give_up
from planner.grammar.roster import assets_like, parts
from planner.grammar.targets import Site
from planner.grammar.terms import Term
from planner.scene.actors import LIGHT_CLASSES, Actor
from planner.scene.commands import Command, SpawnActor
from planner.scene.commands.bulk import MAX_ACTORS
from planner.scene.commands.internal import SpawnRow
from planner.scene.vectors import ANGLES, Rot

MOST_SPAWNS = 200
_OVERHEAD = 200.0  # cm, for "above" with no distance
_ALOFT = ("floating", "hovering")
WHERE = 'Where should it go? Say "at the origin" or "at 0, 0, 100", for example.'
ROW = "shape:row|keyword:gap|link:per|link:going|mood:more|keyword:even|actor:pronoun|link:out"
ROW += "|link:than|link:over|link:toward|frame:world"


def whole_count(term: Term, most: int, what: str) -> int:
    if term.is_factor or not term.number.is_integer() or term.number < 1:
        raise ask(f"How many {what} do you want?")
    if term.number > most:
        raise decline(f"The editor makes at most {most} {what} at a time, not {term.text}.")
    return int(term.number)


@dataclass(frozen=True)
class Spawn(Wish):
    kind: Name
    count: int
    at: Values | None
    anchor: Mention | None
    step: Values | None
    extras: dict[str, Any]
    overhead: bool = False  # "above", with no distance

    needs_actors = False

    @property
    def is_placed(self) -> bool:
        return self.at is not None

    def _class_and_mesh(self, site: Site) -> tuple[str, str | None]:
        kind, head, assets = self.kind, self.kind.head, site.scene.level.assets
        if head and head.tag != "noun" and parts(head.text.lower()) == kind.words:
            if head.tag == "class":
                return head.value, None
            return "StaticMeshActor", f"/Engine/BasicShapes/{head.value}.{head.value}"
        known = {
            *assets.actor_classes,
            *(a.actor_class for a in site.scene.selection if a.actor_class),
        }
        for name in sorted(known):
            if parts(name.removesuffix("_C")) == kind.words or name == kind.text:
                return name, None
        if kind.text.startswith("/") or (kind.text.endswith("_C") and not assets.actor_classes):
            return kind.text, None
        if kind.words in (("light",), ("lights",)):
            raise ask("Which kind of light: a point light, a spot light or a rect light?")
        meshes = assets_like(kind.words, assets.mesh_paths)
        if len(meshes) == 1 and SpawnActor.name in site.scene.commands:
            return "StaticMeshActor", meshes[0]
        if meshes and SpawnActor.name not in site.scene.commands:
            raise decline("This editor cannot spawn an actor with a mesh. Duplicate one instead.")
        raise give_up(f'I do not know which class or mesh "{kind.text}" is.')

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        actor_class, mesh = self._class_and_mesh(site)
        values = {"actor_class": actor_class, **self.extras}
        if mesh and SpawnActor.name in site.scene.commands:
            values["mesh_path"] = mesh
        if values.keys() & {"color", "intensity"} and actor_class not in LIGHT_CLASSES:
            raise ask("Only a light has a colour or an intensity. Which material should it have?")
        self._note_defaults(site)
        near = site.find(self.anchor) if self.anchor else []
        for actor in near:
            location_of(site.now(actor))  # asks, if it cannot be seen
        if len(near) > 1 and self.anchor and "all" not in self.anchor.refs:
            raise ask('One for each of them, or one in all? Say "each", or name one actor.')
        most = MAX_ACTORS if site.scene.knows_new_actors else MOST_SPAWNS
        if (total := (len(near) or 1) * self.count) > most:
            raise decline(f"The editor makes at most {most} actors at a time, not {total}.")
        site.subject = []
        yield SpawnRow(
            actor=SpawnActor.model_validate(values | {"location": vector(self.at or {})}),
            count=self.count,
            step=None if self.step is None else vector(self.step),
            near=names(near),
        )

    def _note_defaults(self, site: Site) -> None:
        if self.at is None:
            site.note("No position was given, so it is the world origin.")
        elif self.overhead and site.scene.level.complete:
            site.note(f"No distance was given, so it is {_OVERHEAD:.0f} cm above the pivot.")
        elif self.overhead:  # without the level, the user cannot preview a guess
            raise ask("How far above?")


def _take_facing(clause: Clause) -> Values:
    """As in "facing +Y", "pointing down" and "pitched down 30"."""
    upright = "dir:+z|dir:-z"
    if phrase := clause.take(
        f"angle:pitch|verb:tilt {upright} link:by? num:deg|num:bare",
        f"angle:pitch|verb:tilt num:deg|num:bare {upright}",
    ):
        return {"pitch": abs(phrase.number) * sign_of(phrase.the("dir").value)}
    if not clause.has("num:deg|angle") and (phrase := clause.take(f"verb:face {upright}")):
        return {"pitch": 90 * sign_of(phrase[-1].value)}
    if phrase := clause.take("verb:face link:on|link:toward? axis:x|axis:y"):
        axis = phrase[-1]
        return {"yaw": HEADINGS[("-" if axis.number < 0 else "+") + axis.value]}
    return {}


def _take_extras(clause: Clause) -> dict[str, Any]:
    extras: dict[str, Any] = {}
    if named := clause.take("keyword:named actor|literal"):
        extras["label"] = named[-1].text
    if scaled := clause.take(
        "field:scale|verb:scale link:of|link:eq|link:to? num:bare|num:x|vec:bare"
    ):
        extras["scale"] = vector(
            dict(zip("xyz", scaled[-1].triple or [scaled[-1].number] * 3, strict=True))
        )
    if lit := clause.take(
        "field:intensity link:of|link:eq|link:to? num:bare|num:lux", "num:bare field:intensity"
    ):
        extras["intensity"] = lit.number
    name_angles(clause)
    angles: Values = {}
    amount = "num:deg|num:bare"
    while phrase := clause.take(
        f"link:to? angle link:eq|link:of|link:to? {amount}", "num:deg link:of|link:on? angle"
    ):
        angles |= pair_angles([term for term in phrase if term.tag != "link"])
    if not angles:
        angles = _take_facing(clause)
    if not angles and (phrase := clause.take(f"verb:turn link:by|link:to? {amount}")):
        angles = {"yaw": phrase.number}
    if angles:
        clause.every("verb:turn|verb:face|field:rotation")
        extras["rotation"] = Rot(*(float(angles.get(angle, 0)) for angle in ANGLES))
    return extras


def _take_next_point(clause: Clause) -> Values | None:
    """As in "one at A and one at B"."""
    point = take_point(clause, "link:at|stop")
    if point:
        clause.terms = [term for term in clause.terms if term.key != "one"]
    return point


def _take_places(clause: Clause) -> tuple[Mention | None, list[Values | None]]:
    """What the positions are measured from, and each position; one None if there is none."""
    if over := clause.take(f"link:at? {LENGTH} beside keyword:origin"):
        way = over.the("beside").value
        return None, [{way[1]: over.number * sign_of(way)}]
    if clause.has(f"remark {LENGTH} beside") and any(t.key in _ALOFT for t in clause.terms):
        clause.take("remark")
    if clause.has(f"{LENGTH} beside") and clause.terms[-1].fits("beside"):  # "a light 150 above"
        clause.terms.append(Term("actor", "pronoun", mention=Mention(refs=frozenset({"one"}))))
    anchor, at = take_beside(clause) or take_spot(clause) or (None, None)
    for i, term in enumerate(clause.terms):  # "location 0, 0, 100"
        if term.fits("field:location") and not clause.has("link:at|link:to|link:from|link:in"):
            clause.terms[i] = Term("link", "at")
    points = [at or take_point(clause, "link:at|link:to|link:on|link:in|link:from|keyword:first")]
    while points[0] and clause.has("stop link:at|num|vec") and (more := _take_next_point(clause)):
        points.append(more)
    return anchor, points


def _without_colour(kind: Name) -> tuple[Name, dict[str, str]]:
    colour, *rest = kind.words or ("",)
    if colour in COLOURS and kind.head and kind.head.tag == "class":
        return replace(kind, words=tuple(rest)), {"color": COLOURS[colour]}
    return kind, {}


def _opens_with_class(clause: Clause) -> bool:
    """As in "point light at 0, 0, 300"."""
    mention = clause.terms[0].mention
    head = mention.names[0].head if mention and mention.names else None
    placed = clause.has("actor link:at vec|axis|keyword:origin") or clause.has(
        f"actor {LENGTH} beside"
    )
    return bool(head and head.tag == "class") and placed


def _take_verb(clause: Clause) -> str:
    verb = clause.verb("create add put make drop give")
    counted = clause.has("num:bare actor") and clause.has("link:at")
    if verb or counted or clause.has("want|keyword:new|a"):
        return verb
    if _opens_with_class(clause):
        return "create"
    raise Mismatch


def read_spawn(clause: Clause) -> Sequence[Wish]:
    verb = _take_verb(clause)
    extras = _take_extras(clause)
    anchor, points = _take_places(clause)
    at = points[0]
    above = None if at else clause.take("beside:+z|link:over actor")
    if above:
        anchor, at = above.mention, {"z": _OVERHEAD}
    phrase = clause.need("a|num:bare|num:x|mood:another? keyword:new? actor:named|actor:unknown")
    count, mention = phrase.get("num"), phrase.mention
    is_new = verb in ("create", "add") or len(phrase) > 1
    if not is_new or len(mention.names) != 1 or mention.refs or mention.tag or phrase[-1].definite:
        raise Mismatch
    kind, colour = _without_colour(mention.names[0])
    if (verb != "create" and not kind.head and at is None) or (
        phrase.get("mood") and not (kind.head and kind.head.tag == "class")
    ):
        raise Mismatch
    if not at and not clause.has("keyword:gap|link:per|actor:pronoun"):
        clause.terms.insert(0, Term("link", "at"))
        at = take_point(clause, "link:at")
        clause.take("link:at")
    spaced = clause.has("keyword:gap|link:per|actor:pronoun|shape:row")
    clause.terms = [term for term in clause.terms if not (spaced and term.key == "one")]
    clause.every(ROW)
    nowhere = clause.every("keyword:here") or verb not in ("create", "add", "make")
    clause.finish(f"keyword:first|link:at|{LENGTH}|dir|axis|vec" if spaced else "keyword:first")
    step = take_offset(clause) if spaced else None
    if at is None and nowhere:
        raise ask(WHERE)
    if (kind.plural and not count) or (step and not count):
        raise ask("How many do you want?")
    if spaced and not step:
        raise ask("How far apart, and along which axis?")
    number = whole_count(count, MAX_ACTORS, "actors") if count else 1
    spawn = Spawn(
        None, kind, number, at, anchor, step, extras | colour, bool(above), aspect="create"
    )
    if len(points) > 1 and (number != len(points) or step or anchor):
        raise Mismatch
    return [replace(spawn, count=1, at=at) for at in points] if len(points) > 1 else [spawn]
