"""Which providers have what they need."""

from planner.providers import keys
from planner.providers.choice import choose
from planner.providers.names import ProviderName
from planner.providers.quirks import PROVIDERS
from planner.providers.shapes import KeyState, ProviderState, ProviderStates


def of_providers() -> ProviderStates:
    return ProviderStates(
        selected_provider=choose(None, None).provider,
        providers={name.value: _of_provider(name) for name in ProviderName},
    )


def of_key(provider: ProviderName) -> KeyState:
    """After a stored key has changed."""
    overridden = f"{keys.variable(provider)} is set, and wins over any saved key."
    return KeyState(
        provider=provider,
        configured=keys.exists(provider),
        message=overridden if keys.from_environment(provider) else None,
    )


def _of_provider(name: ProviderName) -> ProviderState:
    has_key = keys.read(name) is not None
    choice = choose(name, None)
    return ProviderState(
        configured=choice.configured,
        has_api_key=None if PROVIDERS[name].needs_key else has_key,
        model=choice.model,
    )
