"""Requests for a look rather than an edit, where the context says what the look is."""

from collections.abc import Sequence

from planner.grammar.edits.dressing import Dress
from planner.grammar.edits.lighting import SETTINGS, bearers
from planner.grammar.lexicon import TIMES_OF_DAY, WEATHERS
from planner.grammar.mentions import Mention, Name
from planner.grammar.readings import Edit, NoEdit, Reading, give_up
from planner.grammar.roster import parts
from planner.grammar.targets import Site
from planner.grammar.terms import Term
from planner.scene.actors import asset_name
from planner.scene.vectors import show, tidy

# The style is described in any words; a number, a limit or a second verb is something else.
_STYLE = "actor|link|a|want|level|field:lighting|field:material|stop:end|degree|frame:world|mood:be"
_NO_LOOK = (
    "Which time of day or weather should the lighting suit? Say, for example, "
    '"tune the lighting for an overcast dusk", and I will suggest sun, fog and exposure values. '
    "A weaker sun and thicker fog feel harsher; a strong sun and thin fog feel safe."
)


def _first(text: str | None, table: dict[str, list[float]]) -> str | None:
    return next((word for word in parts(text or "") if word in table), None)


def _lighting(said: str, site: Site) -> Reading | None:
    context = site.scene.context
    time = _first(said, TIMES_OF_DAY) or _first(context.hint("time_of_day"), TIMES_OF_DAY)
    weather = _first(said, WEATHERS) or _first(context.hint("weather"), WEATHERS)
    if not time and not weather:
        raise give_up(_NO_LOOK)  # a model, if there is one, may know the mood
    sun, fog, exposure = TIMES_OF_DAY[time or "day"]
    dimming, thickening, stops = WEATHERS[weather] if weather else (1, 1, 0)
    values = dict(
        zip(SETTINGS.values(), (sun * dimming, fog * thickening, exposure + stops), strict=True)
    )
    advice = []
    for setting, value in values.items():
        actors = bearers(setting, site)
        if len(actors) == 1 and setting.name in site.scene.commands:
            site.run(
                setting.model_validate({"actor_names": (actors[0].name,), setting.key: tidy(value)})
            )
        else:
            advice.append(f"{setting.noun} {show(value)}")
    look = ", ".join(filter(None, (time, weather)))
    if not site.commands:
        return NoEdit(
            f"As a starting point for {look}, I suggest {', '.join(advice)}. I changed nothing: "
            "that needs the sun, the fog or the post-process volume selected, in an editor "
            "that runs the lighting commands."
        )
    notes = [f"These values are a suggestion for {look}."]
    notes += [f"To go with them, set by hand: {', '.join(advice)}."] * bool(advice)
    return Edit(site.rehearsal, tuple(notes), suggestion=True)


def _material(mention: Mention | None, site: Site) -> Reading | None:
    materials = site.scene.context.materials
    if not materials or not materials.target_material_paths:
        return None
    path, *others = materials.target_material_paths
    wish = Dress(mention, None, Name(path, ()), 0, called_so=True, aspect="material")
    for command in wish.commands([], site):
        site.run(command)
    which = "the first material" if others else "the material"
    site.note(f"{asset_name(path)} is a suggestion: it is {which} that the context lists.")
    return Edit(site.rehearsal, tuple(site.notes), suggestion=True)


def suggest(terms: Sequence[Term], site: Site) -> Reading | None:
    verbs = [term for term in terms if term.tag == "verb"]
    if len(verbs) != 1 or not all(term.fits(f"verb|{_STYLE}") for term in terms):
        return None
    if verbs[0].value != "suit" and verbs[0].key not in (
        "adjust",
        "set up",
        "match",
        "set",
        "update",
    ):
        return None
    mentions = [term.mention for term in terms if term.mention]
    if any(term.fits("field:material") for term in terms):
        if verbs[0].value != "suit" or any(
            name.exact or name.head for m in mentions for name in m.names
        ):
            return None
        return _material(next((m for m in mentions if m.is_pronoun), None), site)
    if verbs[0].key == "relight" or any(term.fits("field:lighting") for term in terms):
        return _lighting(" ".join(term.text for term in terms), site)
    return None
