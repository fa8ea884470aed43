"""Gets a plan from a model: with tools if it can use them, or else by a question and a repair."""

from planner.drafting.answers import storable
from planner.drafting.asking import Asker, Draft
from planner.drafting.loop import AnsweredAtOnce, GaveUp, Loop, token_budget
from planner.drafting.prompt import Prompt
from planner.drafting.validation import Invalid, Unrequested
from planner.providers import ProviderError
from planner.scene.wording import one_line


def draft(asker: Asker) -> Draft:
    """Raises Unrequested, or ProviderError if no valid plan comes within the time allowed."""
    if not token_budget(asker) or not (loop := Loop(asker)).fits:
        return _in_one_go(asker)
    try:
        return loop.run()
    except AnsweredAtOnce as answer:
        return _repaired(asker, loop.prompt, str(answer))
    except GaveUp as error:
        if not loop.rounds:
            return _in_one_go(asker)
        cause = str(error)
    asker.tell(f"{cause} Asked again, without tools.")
    try:
        return _in_one_go(asker).noting(f"The model planned without its tools. {cause}")
    except ProviderError as error:
        raise ProviderError(f"{cause} Without tools: {error}") from None


def _in_one_go(asker: Asker) -> Draft:
    prompt = asker.prompt()
    return _repaired(asker, prompt, asker.ask(prompt.messages, prompt.schema).text)


def _repaired(asker: Asker, prompt: Prompt, text: str) -> Draft:
    try:
        return asker.warned(asker.accept(text, prompt), prompt)
    except Unrequested:
        raise
    except Invalid as error:
        fault = one_line(str(error))
    asker.tell(f"Asked for a repair. {fault}")
    prompt = asker.prompt()  # without a word of tools
    messages = prompt.repairing(storable(text), asker.aliases.shortened(fault))
    try:
        return asker.warned(asker.accept(asker.ask(messages, prompt.schema).text, prompt), prompt)
    except Unrequested:
        raise
    except Invalid as error:
        raise ProviderError(f"Its plan was invalid twice. {one_line(str(error))}") from None
    except ProviderError as error:
        raise ProviderError(f"Its plan was invalid. {fault} On the second try: {error}") from None
