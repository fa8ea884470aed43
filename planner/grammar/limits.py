"""What a request rules out: "don't delete it", "keep the height", "leave the crates alone"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits import Wish
from planner.grammar.edits.arranging import Arrange
from planner.grammar.mentions import Mention
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.commands import Command, ModifyActor
from planner.scene.commands.layouts import Distribute
from planner.scene.vectors import ANGLES

_ASPECTS = {
    "location": "move put raise lower drop align spread stack arrange snap swap height",
    "rotation": "turn tilt flip face",
    "scale": "grow shrink breadth",
    "delete": "",
    "copy": "repeat copies",
    "create": "add",
    "visibility": "hide show",
    "label": "rename prefix",
    "folder": "file",
    "tag": "untag",
    "intensity": "brighten dim",
    "density": "thicken thin",
    "exposure": "",
    "material": "",
    "mesh": "",
    "colour": "",
}
ASPECT_OF = {
    word: aspect for aspect, words in _ASPECTS.items() for word in (aspect, *words.split())
}
_GLUE = (
    "mood:not|mood:keep|mood:stays|mood:unchanged|mood:touch|mood:same|mood:or|mood:be|mood:else"
)
_GLUE += "|link:to|link:at|link:as|link:around|link:out|link:from|keyword:current|speaker|frame"
_GLUE += "|mood:more|remark|literal|mood:so|degree"
_ALTERS = "mood:touch|verb:set|verb:replace|verb:swap|verb:delete"


@dataclass(frozen=True)
class Limit:
    """Empty fields do not narrow it: with nothing at all, it rules out every edit."""

    text: str
    mention: Mention | None
    aspects: frozenset[str]
    axes: frozenset[str]
    ways: frozenset[str]  # such as "-z"
    amounts: frozenset[float]
    follows_edit: bool
    kept: str = ""  # "ends" or "original", which one kind of edit spares; "feature", which all do
    held: frozenset[float] = frozenset()  # the 100 of "keep Z at 100"
    keeps_a_part: bool = False  # "keep the mesh", which a deletion cannot
    opening: str = ""  # its first term, such as "instead of"
    protects: bool = False  # "don't touch M_Gold", as against "don't use M_Gold"

    def concerns(self, wish: Wish) -> bool:
        if self.kept == "feature":
            return False
        if self.kept == "ends":
            return not (isinstance(wish, Arrange) and wish.command is Distribute)
        if self.kept == "original":
            return wish.aspect != "copy"
        if self.aspects:
            return wish.aspect in self.aspects
        return wish.aspect in ("location", "rotation", "scale") if self.axes or self.ways else True

    @property
    def replaces(self) -> bool:
        """As in "tag it Loot instead of Cover", where Cover may be a tag that it has."""
        return self.follows_edit and not self.aspects and self.opening == "instead of"

    @property
    def is_partial(self) -> bool:
        """It rules out one axis, way or amount, and not the whole edit."""
        return bool(self.axes or self.ways or self.amounts)

    def holds_for(self, actor: Actor, lighting: Mapping[str, float | None]) -> bool:
        """Whether the values to be kept are the ones that the actor is known to have."""
        settings = {
            "intensity": actor.intensity,
            "density": actor.density,
            "exposure": actor.exposure_compensation,
        }
        vectors = {"location": actor.location, "rotation": actor.rotation, "scale": actor.scale}
        readings = [
            [lighting.get(name) if value is None else value]
            for name, value in settings.items()
            if self._is_about(name) and not self.axes
        ]
        for name, vector in vectors.items():
            axes = ANGLES if name == "rotation" else "xyz"
            named = [axis for axis in axes if axis in self.axes or not self.axes]
            if vector is not None and self._is_about(name):
                readings.append([getattr(vector, axis) for axis in named])
        return any(
            {round(value, 3) for value in values if value is not None}
            == {round(value, 3) for value in self.held}
            for values in readings
        )

    def _is_about(self, aspect: str) -> bool:
        return aspect in self.aspects or not self.aspects

    def forbids(self, command: Command, scale_before: Sequence[float] | None) -> bool:
        """Whether a partial limit is broken by what was planned."""
        if not isinstance(command, ModifyActor):
            return False
        moved = dict(zip("xyz", command.delta_location or (), strict=False))
        turned = dict(zip(ANGLES, command.delta_rotation or (), strict=False))
        sized = dict(zip("xyz", command.delta_scale or (), strict=False))
        if command.scale and scale_before:
            sized = {
                a: new - old for a, new, old in zip("xyz", command.scale, scale_before, strict=True)
            }
        changes = {axis: by for axis, by in (moved | turned | sized).items() if by}
        if (
            self.amounts
            and not self.amounts & {abs(by) for by in changes.values()}
            and (self.ways or not self.axes)
        ):
            return False
        ways = {("+" if by > 0 else "-") + axis.replace("yaw", "y") for axis, by in changes.items()}
        if self.ways or self.axes:
            return bool(self.ways & ways or self.axes & changes.keys())
        return True


def _ways_of(verbs: Sequence[Term]) -> set[str]:
    """ "Don't raise it" leaves us free to lower it."""
    ways = {{"raise": "+z", "lower": "-z"}.get(verb.value, "") for verb in verbs}
    return set() if "" in ways else ways


def _asks_for_more(clause: Clause) -> bool:
    """After an edit, "no shadows", "lock it" and "without clipping" ask for what we cannot do."""
    opening, ending = clause.terms[0].key, clause.terms[-1]
    switches = clause.has("feature") and (
        ending.fits("link:on")
        or opening == "stop"
        or (clause.has("mood:not") and not clause.has("verb|mood:touch"))
    )
    locks = opening == "lock" and not clause.has("axis|angle")
    switches |= opening in ("no", "without") and ending.fits("keyword:tag|field:material")
    return switches or locks or clause.has("mood:not remark")


def read_limit(terms: Sequence[Term], text: str, *, follows_edit: bool) -> Limit | None:
    """None where it rules out nothing that we would do. Raises Mismatch if it is not understood."""
    clause = Clause(terms)
    if follows_edit and _asks_for_more(clause):
        raise Mismatch
    keeps_a_part = clause.has("feature|field|keyword:tag") and not clause.has("verb|actor:named")
    kept = {term.value for term in clause.every("keyword:ends|keyword:original")}
    harmless = clause.every("feature|mood:else")
    contrast = clause.has("mood:not")
    named = clause.every("verb|field|keyword:tag|keyword:folder|keyword:prefix|keyword:copies")
    aspects = {ASPECT_OF[term.value] for term in named if term.value in ASPECT_OF}
    axes = {axis for term in clause.every("axis") for axis in term.value}
    if angles := {term.value for term in clause.every("angle")}:
        axes, aspects = axes | angles, aspects | {"rotation"}
    if any(term.fits("field:height|field:breadth") for term in named):
        axes |= {"z"} if any(term.value == "height" for term in named) else {"x", "y"}
        aspects |= {"scale"}
    ways = {term.value + "y" * (term.tag == "spin") for term in clause.every("dir|spin")}
    ways = ways or _ways_of(named if contrast and not follows_edit else [])
    amounts = {abs(term.number) for term in clause.every("num")} if contrast else set()
    held = frozenset(term.number for term in clause.every("num"))
    mention = clause.target(receives=True)
    clause.finish(_GLUE)
    if not contrast and (ways or any(term.fits("keyword:copies") for term in named)):
        raise Mismatch  # "leaving a copy" and "keep it up 50" ask for something
    nothing: frozenset[Any] = frozenset()
    if "ends" in kept or (kept and not axes and not any(t.tag == "field" for t in named)):
        return Limit(text, None, nothing, nothing, nothing, nothing, follows_edit, min(kept))
    lacks = contrast and not any(term.fits("verb|mood:touch") for term in terms)
    if lacks and (any(t.tag == "feature" for t in harmless) or aspects & {"tag", "material"}):
        # A new actor cannot be made without its shadows or its tags.
        aspects, harmless = aspects | {"copy", "create"}, []
    harmless = [] if mention and mention.names else harmless
    # In "don't tag it Loot, tag it Cover", only one tag is ruled out.
    one_name = not follows_edit and any(term.tag == "literal" for term in terms)
    if harmless or one_name or (mention and "rest" in mention.refs):
        idle = Limit(text, None, nothing, nothing, nothing, nothing, follows_edit, "feature")
        return replace(idle, keeps_a_part=True) if harmless and keeps_a_part else None
    if amounts and follows_edit and any(term.tag == "verb" for term in named):
        amounts = set()  # "move it up 50, no, don't move it 50" takes the edit back
    return Limit(
        text,
        mention,
        frozenset(aspects),
        frozenset(axes),
        frozenset(ways),
        frozenset(amounts),
        follows_edit,
        held=held,
        keeps_a_part=keeps_a_part,
        opening=terms[0].key,
        protects=not contrast or any(term.fits(_ALTERS) for term in terms),
    )
