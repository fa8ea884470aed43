"""What a person types, to the assistant or to a character."""

from django.conf import settings

from planner.providers import redact


def admitted(text: str) -> str:
    """A pydantic validator: the text, if it is within the limit."""
    limit = settings.AGENT_MAX_PROMPT_LENGTH
    if len(text) > limit:
        raise ValueError(
            f"is {len(text):,} characters long, and the limit is {limit:,}"
            " (AGENT_MAX_PROMPT_LENGTH)"
        )
    return redact(text)  # a pasted key must not travel on into plans and prompts
