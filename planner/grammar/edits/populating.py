"""Creating, copying and deleting actors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from planner.grammar.clause import LENGTH, Clause, Mismatch
from planner.grammar.edits.base import Plain, Wish, location_of, names, vector
from planner.grammar.edits.moving import take_beside, take_spot
from planner.grammar.edits.offsets import Values, take_offset, take_point
from planner.grammar.edits.turning import name_angles, pair_angles
from planner.grammar.mentions import Mention, Name
from planner.grammar.readings import ask, decline, give_up
from planner.grammar.roster import assets_like, parts
from planner.grammar.targets import Site
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.commands import Command, CreateActor, Delete, Duplicate, SpawnActor
from planner.scene.vectors import ANGLES, ZERO, Rot

MOST_SPAWNS, MOST_COPIES = 200, 20
_ROW = "shape:row|keyword:gap|link:per|link:going|mood:more|keyword:even|actor:pronoun|link:out"
_ROW += "|link:than|link:over|link:toward|frame:world"


def _whole(term: Term, most: int, what: str) -> int:
    if not term.number.is_integer() or term.number < 1:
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

    needs_actors = False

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
        command = SpawnActor if values.keys() & {"mesh_path", "scale", "label"} else CreateActor
        if self.at is None:
            if self.count == 1 and not mesh:
                raise ask('Where should it go? Say "at the origin" or "at 0, 0, 100", for example.')
            site.note("No position was given, so it is the world origin.")
        bases = (
            [location_of(site.now(a)) for a in site.find(self.anchor)] if self.anchor else [ZERO]
        )
        if len(bases) > 1 and self.anchor and "all" not in self.anchor.refs:
            raise ask('One for each of them, or one in all? Say "each", or name one actor.')
        if len(bases) * self.count > MOST_SPAWNS:
            raise decline(f"The editor makes at most {MOST_SPAWNS} actors at a time.")
        site.subject = []
        for start in (base + vector(self.at or {}) for base in bases):
            if self.step is None:
                yield command.model_validate(values | {"count": self.count, "location": start})
                continue
            for n in range(self.count):
                yield command.model_validate(values | {"location": start + vector(self.step) * n})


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
    name_angles(clause)
    angles: Values = {}
    amount = "num:deg|num:bare"
    while phrase := clause.take(
        f"angle link:eq|link:of|link:to? {amount}", "num:deg link:of|link:on? angle"
    ):
        angles |= pair_angles([term for term in phrase if term.tag != "link"])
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


def read_spawn(clause: Clause) -> Sequence[Wish]:
    verb = clause.verb("create add put make drop give")
    if (
        not verb
        and not clause.has("want|keyword:new|a")
        and not (clause.has("num:bare actor") and clause.has("link:at"))
    ):
        raise Mismatch
    extras = _take_extras(clause)
    anchor, at = take_beside(clause) or take_spot(clause) or (None, None)
    at = at or take_point(clause, "link:at|link:to|link:on|link:in|link:from|keyword:first")

    points = [at]
    while at and clause.has("stop link:at|num|vec") and (more := _take_next_point(clause)):
        points.append(more)
    phrase = clause.need("a|num:bare|num:x|mood:another? keyword:new? actor:named|actor:unknown")
    count, mention = phrase.get("num"), phrase.mention
    is_new = verb in ("create", "add") or len(phrase) > 1
    if not is_new or len(mention.names) != 1 or mention.refs or phrase[-1].definite:
        raise Mismatch
    kind = mention.names[0]
    if (verb != "create" and not kind.head and at is None) or (
        phrase.get("mood") and not (kind.head and kind.head.tag == "class")
    ):
        raise Mismatch
    if not at and not clause.has("keyword:gap|link:per|actor:pronoun"):
        clause.terms.insert(0, Term("link", "at"))
        at = take_point(clause, "link:at")
        clause.take("link:at")
    spaced = clause.has("keyword:gap|link:per|actor:pronoun|shape:row")
    clause.every(_ROW)
    clause.finish(f"keyword:first|link:at|{LENGTH}|dir|axis|vec" if spaced else "keyword:first")
    step = take_offset(clause) if spaced else None
    if (kind.plural and not count) or (step and not count):
        raise ask("How many do you want?")
    if spaced and not step:
        raise ask("How far apart, and along which axis?")
    number = _whole(count, MOST_SPAWNS, "actors") if count else 1
    if len(points) > 1:
        if number != len(points) or step or anchor:
            raise Mismatch
        return [
            Spawn(None, kind, 1, point, None, None, extras, aspect="create") for point in points
        ]
    return [Spawn(None, kind, number, at, anchor, step, extras, aspect="create")]


@dataclass(frozen=True)
class Copy(Wish):
    count: int
    offset: Values | None
    at: Values | None

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        offset = vector(self.offset) if self.offset else None
        if self.at is not None:
            if len(actors) > 1 or self.count > 1:
                raise ask("They would all land on one spot. How far apart should the copies be?")
            here = location_of(site.now(actors[0]))
            offset = here.having(*map(self.at.get, "xyz")) - here
        site.subject = []
        yield Duplicate(actor_names=names(actors), count=self.count, offset=offset)


def _take_count(clause: Clause) -> tuple[Term | None, bool]:
    """How many, and whether that includes the original."""
    if phrase := clause.take(
        "num:bare link:of? actor:pronoun? link:in? keyword:total",
        "keyword:total link:of? num:bare",
        "shape:row|keyword:pile link:of num:bare",
    ):
        clause.every("mood:so|mood:be|remark|speaker|verb:make|link:to")
        return phrase.the("num"), True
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
    if clause.has("link:at") and any(head and head.tag == "class" for head in heads):
        return False  # "another point light at ..." is a new actor
    more = clause.has("num:bare mood:more actor|link:of")
    another = clause.has("mood:another actor|link:of") or any(
        a.fits("mood:another") and b.key == "one" for a, b in pairwise(clause.terms)
    )
    return more or (another and (bool(verb) or clause.has("want")))


def _as_offset(term: Term) -> Term:
    """In "copy it and raise the copy 50", the second verb is only a direction."""
    if term.fits("verb:raise|verb:lower"):
        return term.retagged("dir", "+z" if term.value == "raise" else "-z")
    return term.retagged("dir", term.value) if term.fits("beside") else term


def read_copy(clause: Clause) -> Sequence[Wish]:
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
    target = clause.target(receives=clause.has("keyword:copies link:from actor"))
    clause.terms = [term for term in clause.terms if term.key != "one" or term.number != 1]
    stays = clause.every("field:location")
    if any(" " not in term.text and term.key not in ("spot", "place") for term in stays):
        raise Mismatch  # "copy its location"
    clause.finish(
        f"{_ROW}|{LENGTH}|dir|axis|vec|keyword:copies|keyword:new|keyword:original|mood:another"
        "|link:from|link:into|link:to|link:at|mood:again|keyword:pile|verb:stack|mood:same"
    )
    if verb == "repeat" and not clause.has(f"{LENGTH}|vec"):
        raise Mismatch
    offset = take_offset(clause)
    if (at or stays) and offset:
        raise Mismatch
    if count is None and (several or verb == "repeat") and not (target and "them" in target.refs):
        raise ask("How many copies do you want?")
    if total and count:
        count = Term("num", text=count.text, number=count.number - 1)
    number = _whole(count, MOST_COPIES, "copies") if count else 1
    return [Copy(target, number, offset, at, aspect="copy")]


@dataclass(frozen=True)
class Remove(Plain):
    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        site.subject = []
        return super().commands(actors, site)


def read_delete(clause: Clause) -> Sequence[Wish]:
    if clause.terms[0].key in ("yeet", "chuck", "toss") and len(clause.terms) == 2:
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
        and not target.names
        and not target.excepted
        and not target.count
    ):
        raise ask('Do you mean everything that is selected? If so, say "delete the selection".')
    return [Remove(target, Delete, aspect="delete")]
