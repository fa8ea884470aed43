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
    """The request's model wins, then the provider's first preferred one."""
    name = ProviderName(provider or settings.AGENT_PROVIDER)
    label = (model or "").strip() or _preferred(name) or NO_MODEL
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


def _preferred(provider: ProviderName) -> str | None:
    from planner.models import PreferredModel  # this package is imported before Django is set up

    return PreferredModel.objects.filter(provider=provider).values_list("model", flat=True).first()
