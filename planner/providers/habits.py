"""What each model turned out to need, so that only its first request pays for finding out."""

import time
from dataclasses import dataclass

from django.core.signals import setting_changed
from django.dispatch import receiver

from planner.providers.names import ProviderName

# A server may be upgraded, or load another model under the same name.
_KEPT_SECONDS = 3600
_MAX_MODELS = 1000


@dataclass(frozen=True)
class Habits:
    refused: frozenset[str] = frozenset()
    """Parameters to leave out."""
    thinks_at_length: bool = False
    """Its thinking needs more than the default token limit."""
    tools_or_thinking: bool = False
    """It calls tools only with its thinking turned off."""
    no_tools: bool = False


_known: dict[tuple[ProviderName, str], tuple[float, Habits]] = {}


def of(provider: ProviderName, model: str) -> Habits:
    until, habits = _known.get((provider, model), (0, Habits()))
    return habits if time.monotonic() < until else Habits()


def remember(provider: ProviderName, model: str, habits: Habits) -> None:
    if habits == of(provider, model):
        return
    if len(_known) >= _MAX_MODELS:
        _known.clear()
    _known[provider, model] = (time.monotonic() + _KEPT_SECONDS, habits)


@receiver(setting_changed)
def _forget(setting: str, **_: object) -> None:
    if setting.endswith("_BASE_URL"):
        _known.clear()
