"""Asks for a plan in one question, and one more if its answer needs repair."""

from planner.drafting.answers import storable
from planner.drafting.asking import Asker, Draft
from planner.drafting.prompt import Prompt
from planner.drafting.validation import Invalid, Unrequested
from planner.providers import ProviderError
from planner.scene.wording import one_line


def draft(asker: Asker) -> Draft:
    """Raises Unrequested, or ProviderError if no valid plan comes within the time allowed."""
    prompt = asker.prompt()
    return _repaired(asker, prompt, asker.ask(prompt.messages, prompt.schema).text)


def _repaired(asker: Asker, prompt: Prompt, text: str) -> Draft:
    try:
        return asker.accept_unaided(text, prompt)
    except Unrequested:
        raise
    except Invalid as error:
        fault = one_line(str(error))
    asker.tell(f"Asked for a repair. {fault}")
    messages = prompt.repairing(storable(text), asker.aliases.shortened(fault))
    try:
        return asker.accept_unaided(asker.ask(messages, prompt.schema).text, prompt)
    except Unrequested:
        raise
    except Invalid as error:
        raise ProviderError(f"Its plan was invalid twice. {one_line(str(error))}") from None
    except ProviderError as error:
        raise ProviderError(f"Its plan was invalid. {fault} On the second try: {error}") from None
