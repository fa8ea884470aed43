"""The sun, the fog, the exposure, and the colour and intensity of any light."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits.base import Plain, Wish, names
from planner.grammar.edits.changes import factor, take_wording
from planner.grammar.lexicon import COLOURS
from planner.grammar.mentions import Mention
from planner.grammar.readings import ask, decline
from planner.grammar.roster import describes, parts
from planner.grammar.targets import Site, titles
from planner.grammar.terms import Term
from planner.scene.actors import LIGHT_CLASSES, Actor
from planner.scene.commands import (
    Command,
    SetExposure,
    SetFogDensity,
    SetLight,
    SetSunIntensity,
    Setting,
    internal,
)
from planner.scene.commands.base import merged
from planner.scene.vectors import tidy

SETTINGS: dict[str, type[Setting]] = {
    "intensity": SetSunIntensity,
    "density": SetFogDensity,
    "exposure": SetExposure,
}
_VERBS = "set make give put move turn increase decrease bump raise lower drop add scale divide"
_VERBS += " brighten dim thicken thin"
_SUBJECTS = {"density": ("fog",), "intensity": ("directional", "light"), "exposure": ("process",)}
_VERB_ASPECTS = {
    "brighten": "intensity",
    "dim": "intensity",
    "thicken": "density",
    "thin": "density",
}
_FIELDS = "field:intensity|field:density|field:exposure"
_DEGREES = "degree:+intensity|degree:-intensity|degree:+density|degree:-density"
_GLUE = "link:to|link:at|link:as|link:than|link:out|link:around|mood:more|mood:another|mood:far"
_GLUE += "|mood:bit|level|frame:world|mood:again"


def current(setting: type[Setting], actor: Actor, site: Site) -> float | None:
    """The actor's own value, or for one that we cannot see, the one in the context."""
    own: float | None = getattr(site.now(actor), setting.key)
    lighting = site.scene.context.lighting
    if own is not None or actor.actor_class or lighting is None:
        return own
    if setting is SetSunIntensity:
        return lighting.directional_light_intensity
    return lighting.fog_density if setting is SetFogDensity else lighting.exposure_compensation


def bearers(setting: type[Setting], site: Site) -> list[Actor]:
    """The known actors that have this setting: the selected ones, if there are any."""
    selected = [a for a in site.scene.selection if a.actor_class == setting.actor_class]
    return selected or [a for a in site.scene.level if a.actor_class == setting.actor_class]


@dataclass(frozen=True)
class Adjust(Wish):
    mode: str  # "to", "plus" or "times"
    amount: float

    needs_actors = False

    def _actors(self, setting: type[Setting], site: Site) -> list[Actor]:
        said = self.target.names if self.target and not self.target.tag else ()
        head = said[0].head if len(said) == 1 and said[0].words != ("light",) else None
        generic = head is not None and describes(said[0].words, parts(setting.actor_class))
        unspoken = self.target is None and site.subject is None
        known = bearers(setting, site) if generic or unspoken else []
        lights = [a for a in site.scene.selection if a.actor_class in LIGHT_CLASSES]
        prefers_lights = unspoken and setting is SetSunIntensity and lights
        if len(known) == 1 and not prefers_lights:
            return known
        if head and generic and not known and not head.capital and head.key != "sun":
            raise ask(f"Which actor has the {setting.noun}? Select it, or give its label.")
        return site.find(self.target)

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        setting = SETTINGS[self.aspect]
        site.subject = self._actors(setting, site)
        commands = merged(self._command(setting, actor, site) for actor in site.subject)
        if self.mode == "to" or not site.scene.level.complete:
            return commands
        values = {"actor_names": names(site.subject), "key": setting.key, self.mode: self.amount}
        return [internal.Adjust.model_validate(values)]

    def _command(self, setting: type[Setting], actor: Actor, site: Site) -> Setting | SetLight:
        named_so = actor.name if actor.name in LIGHT_CLASSES else None  # an unseen "SkyLight"
        kind = actor.actor_class or named_so or setting.actor_class
        other_light = setting is SetSunIntensity and kind != setting.actor_class
        if kind != setting.actor_class and not (other_light and kind in LIGHT_CLASSES):
            raise ask(f"{titles([actor])} has no {setting.noun}. Which actor do you mean?")
        if other_light and SetLight.name not in site.scene.commands:
            raise decline("This editor cannot set the intensity of any light but the sun.")
        value = self.amount
        if self.mode != "to":
            now = current(setting, actor, site)
            if now is None:
                raise ask(f"I cannot see the present {setting.noun}. What should it be set to?")
            value = now + value if self.mode == "plus" else now * value
        if value < 0 and setting is not SetExposure:
            raise ask(f"The {setting.noun} cannot be less than 0. What should it be set to?")
        command = SetLight if other_light else setting
        return command.model_validate({"actor_names": (actor.name,), setting.key: tidy(value)})


def _aspect_of(target: Mention | None) -> str:
    words = target.names[0].words if target and target.names else ()
    for aspect in ("density", "intensity"):
        if any(describes((word,), _SUBJECTS[aspect][:1]) for word in words):
            return aspect
    return ""


def _aspect(clause: Clause, verb: str, degree: Term | None, target: Mention | None) -> str:
    aspects = {term.value for term in clause.every(_FIELDS)}
    subject = _aspect_of(target)
    if clause.has("num:stop"):
        aspects.add("exposure")
    if clause.has("num:lux"):
        aspects.add("intensity")
    hinted = degree.value[1:] if degree else _VERB_ASPECTS.get(verb, "")
    if verb == "turn" and clause.has("dir:+z|dir:-z link:by|link:to? num:%") and not subject:
        hinted = hinted or "intensity"  # "turn it up 20%"
    # "Lower the sun by 2" may well be a move.
    moves = verb in ("move", "put", "raise", "lower", "drop", "turn", "scale", "bump")
    moves |= not verb and clause.has("dir")
    dials = verb in ("", "turn", "drop", "lower", "bump", "move", "put") and clause.has(
        "link:to num:bare"
    )
    dials &= all(term.number <= 20 and term.tag != "axis" for term in clause.terms)
    dials |= (
        verb == "turn"
        and clause.has("dir:+z|dir:-z link:by num:bare")
        and all(t.number < 10 for t in clause.terms)
    )
    dials |= verb != "scale" and clause.has("num:%|num:part")
    small = any(term.fits("num:bare") and abs(term.number) < 10 for term in clause.terms)
    if subject and small and verb in ("raise", "lower", "drop") and not (dials or aspects):
        raise ask(
            "Should it move, or should its strength change? Give a unit, or name the setting."
        )
    aspect = aspects.pop() if aspects else hinted or (subject if dials or not moves else "")
    if subject == "density" and aspect == "intensity":
        aspect = "density"
    if aspects or not aspect:
        raise Mismatch
    return aspect


def _take_verb(clause: Clause) -> str:
    if clause.terms[0].key == "move" and not clause.has(f"{_FIELDS}|num:lux|num:stop"):
        raise Mismatch
    if clause.terms[0].key == "zero" and clause.has(_FIELDS) and clause.take("verb:reset"):
        clause.terms.append(Term("num", "bare", "0"))
        return "set"
    verb = clause.verb(_VERBS)
    if verb == "move" and clause.has("num link:off") and clause.take("link:off link:of?"):
        clause.terms[:0] = [Term("link", "by"), *clause.every("num")]  # "take a fifth off"
        return "decrease"
    return verb


def read_adjust(clause: Clause) -> Sequence[Wish]:
    verb = _take_verb(clause)
    degree, said_be = clause.one(_DEGREES), clause.has("want:be")
    target = clause.target()
    aspect = _aspect(clause, verb, degree, target)
    clause.take("link:from num")
    wording = take_wording(clause, verb, degree)
    amount = clause.one("num:bare|num:stop|num:lux|num:x|num:%|num:part")
    clause.finish(_GLUE)
    if amount is None:
        raise ask(f"What should the {SETTINGS[aspect].noun} be, or by how much should it change?")
    if amount.value in ("x", "%", "part") or verb in ("scale", "divide"):
        if aspect == "exposure":
            raise ask("Exposure is counted in stops. By how many should it change?")
        return [Adjust(target, "times", factor(amount, wording), aspect=aspect)]
    relative = wording.by or wording.way or verb == "bump"
    if wording.to or (not relative and (verb or said_be or not amount.text.startswith("+"))):
        if amount.value == "stop" and verb in ("", "give") and not said_be and not wording.to:
            raise ask('Is that the new value, or a change? Say "to" or "by".')
        return [Adjust(target, "to", amount.number, aspect=aspect)]
    if (wording.way and amount.number < 0) or not (wording.way or amount.signed or verb == "bump"):
        raise ask(f"Up or down by {amount.text}?")
    return [Adjust(target, "plus", amount.number * (wording.way or 1), aspect=aspect)]


@dataclass(frozen=True)
class Tint(Plain):
    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        if others := [a for a in actors if a.actor_class and a.actor_class not in LIGHT_CLASSES]:
            raise ask(f"{titles(others)} is not a light. Which material should it have?")
        return super().commands(actors, site)


def read_tint(clause: Clause) -> Sequence[Wish]:
    clause.verb("set make turn give")
    for term in clause.terms:
        code = term.text if re.fullmatch("#[0-9A-Fa-f]{6}", term.text) else COLOURS.get(term.key)
        if code:
            clause.terms.remove(term)
            target = clause.target()
            clause.finish("field:colour|link:to")
            return [Tint(target, SetLight, {"color": code}, aspect="colour")]
    raise Mismatch
