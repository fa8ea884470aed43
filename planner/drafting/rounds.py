"""One question to the model, and one more if its answer needs repair."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from django.conf import settings

from planner.drafting.answers import read_answer, storable
from planner.drafting.prompt import Prompt, write_prompt
from planner.drafting.schema import answer_schema
from planner.drafting.validation import Invalid, Unrequested, validate_draft
from planner.providers import Choice, ProviderError, complete
from planner.providers.quirks import PROVIDERS
from planner.scene.commands import Targeted
from planner.scene.plan import Action, Plan
from planner.scene.preview import addressed
from planner.scene.rehearsal import Rehearsal
from planner.scene.scene import Scene
from planner.scene.wording import ALREADY_DONE, one_line

if TYPE_CHECKING:
    from planner.intent import Intent


@dataclass(frozen=True)
class Draft:
    plan: Plan
    """As the model wrote it, but with notes of ours."""
    rehearsal: Rehearsal
    reply: str
    """What to say if there are no actions."""


class Drafter:
    def __init__(
        self, intent: "Intent", choice: Choice, cancelled: Callable[[], bool] | None = None
    ) -> None:
        deadline = time.time() + settings.AGENT_PROVIDER_TIMEOUT
        limit = settings.AGENT_PROMPT_TOKEN_BUDGET or PROVIDERS[choice.provider].prompt_tokens
        self.intent, self.prompt = intent, write_prompt(intent, limit)
        schema = answer_schema(self.prompt.commands)
        self.ask = partial(complete, choice, schema=schema, deadline=deadline, cancelled=cancelled)

    def first_try(self) -> Draft:
        return _accept(self.ask(self.prompt.messages), self.intent, self.prompt)


def draft(intent: "Intent", choice: Choice, cancelled: Callable[[], bool] | None = None) -> Draft:
    """Raises Unrequested, or ProviderError if no valid plan comes within the time allowed."""
    drafter = Drafter(intent, choice, cancelled)
    prompt, ask = drafter.prompt, drafter.ask
    text = ask(prompt.messages)
    try:
        return _accept(text, intent, prompt)
    except Unrequested:
        raise
    except Invalid as error:
        fault = one_line(str(error))
    try:
        return _accept(ask(prompt.repairing(storable(text), fault)), intent, prompt)
    except Unrequested:
        raise
    except Invalid as error:
        raise ProviderError(f"Its plan was invalid twice. {one_line(str(error))}") from None
    except ProviderError as error:
        raise ProviderError(f"Its plan was invalid. {fault} On the second try: {error}") from None


def _accept(text: str, intent: "Intent", prompt: Prompt) -> Draft:
    answer = read_answer(text, words_suffice=not prompt.commands)
    rehearsal = validate_draft(answer.plan.actions, intent)
    for action in answer.plan.actions:
        _check_target(action, intent.scene)
    notes = tuple(_limits(answer.plan.actions, intent.scene, prompt))
    plan = answer.plan.model_copy(update={"notes": notes})
    return Draft(plan, rehearsal, ALREADY_DONE if plan.actions else answer.reply)


def _check_target(action: Action, scene: Scene) -> None:
    command = action.params
    if isinstance(command, Targeted) and command.target == "selection" and command.actor_names:
        named = (scene.level.find(name) for name in command.actor_names)
        found = [{actor.name for actor in actors} for actors in named]
        selected = {actor.name for actor in scene.selection}
        if not all(names & selected for names in found) or selected.difference(*found):
            raise Invalid(
                'The target is "selection", but actorNames lists other actors than those.'
                ' Use "byName", or leave actorNames null.'
            )


def _limits(actions: Sequence[Action], scene: Scene, prompt: Prompt) -> Iterator[str]:
    """Where the model picked actors by name from a list that was cut short."""
    selected = {actor.name for actor in scene.selection}
    picked = {actor.name for name in addressed(actions) for actor in scene.level.find(name)}
    others = len(scene.level) - len(selected)
    for chosen, shown, total, which in (
        (picked & selected, prompt.selected_shown, len(selected), "selected"),
        (picked - selected, prompt.others_shown, others, "unselected"),
    ):
        if chosen and shown < total and len(chosen) < total:
            yield (
                f"The model saw {shown:,} of the {total:,} {which} actors and picked"
                f" {len(chosen):,}, so it may have missed some (AGENT_PROMPT_TOKEN_BUDGET)."
            )
