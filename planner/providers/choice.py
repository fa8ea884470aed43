"""Which provider and model a request gets. Nothing here touches the network."""

from dataclasses import dataclass
from typing import Literal

from django.conf import settings

from planner.providers import keys
from planner.providers.names import NO_MODEL, RULES_ONLY, ProviderName
from planner.providers.quirks import PROVIDERS


@dataclass(frozen=True)
class Choice:
    provider: ProviderName
    model: str | None
    configured: bool
    label: str = NO_MODEL
    """The model's name for records, which may be the pseudo-model."""

    @property
    def adapter(self) -> Literal["live", "stub"]:
        return "live" if self.configured else "stub"

    @property
    def usable(self) -> bool:
        return self.configured and self.model is not None


def choose(provider: ProviderName | None, model: str | None) -> Choice:
    """What the request names wins, then the default provider and its first preferred model."""
    named = (model or "").strip()
    needs_no_list = named == RULES_ONLY or (provider and named)
    saved = [] if needs_no_list else _saved()
    name = ProviderName(provider or _default(saved))
    label = named or next((each for owner, each, _ in saved if owner == name), NO_MODEL)
    return Choice(
        provider=name,
        model=None if label in (RULES_ONLY, NO_MODEL) else label,
        configured=not PROVIDERS[name].needs_key or keys.exists(name),
        label=label,
    )


def describe_state() -> str:
    """One line for the start-up banner."""
    choice = choose(None, None)
    if not choice.configured:
        return f"{choice.provider}, no API key (set {keys.variable(choice.provider)}): rules only"
    where = f"{choice.provider} at {PROVIDERS[choice.provider].address()}"
    return f"{where}, model {choice.model}" if choice.model else f"{where}, no model: rules only"


def default_is_fixed() -> bool:
    """As with keys, the environment wins over the Settings page."""
    return "AGENT_PROVIDER" in settings.EXPLICIT_SETTINGS


def _default(saved: list[tuple[str, str, bool]]) -> str:
    marked = (provider for provider, _, is_default in saved if is_default)
    given: str = settings.AGENT_PROVIDER
    return given if default_is_fixed() else next(marked, given)


def _saved() -> list[tuple[str, str, bool]]:
    from planner.models import PreferredModel  # this package is imported before Django is set up

    return list(PreferredModel.objects.values_list("provider", "model", "of_default_provider"))
