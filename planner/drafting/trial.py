"""Tests a provider with a real planning request, about a level of three actors."""

from dataclasses import dataclass

from planner.drafting.asking import Asker
from planner.drafting.validation import Invalid
from planner.grammar import NotUnderstood
from planner.intent import Intent
from planner.providers import Choice, probes, redact
from planner.providers.quirks import PROVIDERS
from planner.scene.actors import Actor
from planner.scene.commands import COMMANDS
from planner.scene.level import Level
from planner.scene.scene import Scene
from planner.scene.vectors import Vec
from planner.scene.wording import one_line, summary

_REQUEST = "Raise Crate by 50 cm."
_PLACES = {"Crate": 0, "Bench": 300, "Table": 600}


@dataclass(frozen=True)
class Verdict:
    """The provider answered."""

    message: str
    is_usable: bool = True


def try_out(choice: Choice) -> Verdict:
    """Raises ProviderError if there is no answer. With no model, listing them tests the key."""
    title = PROVIDERS[choice.provider].title
    if choice.model is None:
        count = len(probes.list_models(choice.provider))
        models = f"{count} model{'' if count == 1 else 's'}"
        return Verdict(f"{title} answers and lists {models}; none is chosen.")
    asker, who = Asker(_intent(), choice), redact(f"{title} answers with {choice.model}")
    prompt = asker.prompt()
    text = asker.ask(prompt.messages, prompt.schema).text
    try:
        rehearsal = asker.accept(text, prompt).rehearsal
    except Invalid as error:
        return Verdict(f"{who}, but its plan cannot be used. {one_line(str(error))}", False)
    if not rehearsal.steps:
        return Verdict(f'{who}, but it planned no edit for "{_REQUEST}"', False)
    plan = summary(rehearsal.steps, rehearsal.named)
    return Verdict(f'{who}. Asked "{_REQUEST}", it planned: {plan}')


def _intent() -> Intent:
    actors = [
        Actor(name, actor_class="StaticMeshActor", location=Vec(x, 0, 0))
        for name, x in _PLACES.items()
    ]
    scene = Scene(Level(actors, complete=True), commands=frozenset(COMMANDS))
    return Intent(_REQUEST, scene, (), NotUnderstood(""))
