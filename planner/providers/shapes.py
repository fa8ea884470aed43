"""The bodies and replies of the provider routes."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from planner.providers import keys
from planner.providers.names import ProviderName
from planner.wire.shapes import Text, Wire

_MAX_KEY_LENGTH = 8192
_MAX_PREFERENCES = 1000
# What copying from a web page or a .env file leaves around a key.
_PASTE_DEBRIS = " \t\r\n\u00a0\u200b\ufeff\"'"


def _unwrapped(key: object) -> object:
    return key.strip(_PASTE_DEBRIS) if isinstance(key, str) else key


def _sendable(key: str) -> str:
    if not keys.fits_a_header(key):
        raise ValueError("must be plain ASCII with no spaces or line breaks; copy it again")
    return key


ModelName = Annotated[Text, Field(max_length=512)]
_Key = Annotated[
    Text, Field(max_length=_MAX_KEY_LENGTH), BeforeValidator(_unwrapped), AfterValidator(_sendable)
]


class ProviderState(Wire):
    configured: bool
    has_api_key: bool | None = None
    """Only for a provider that works without one."""
    model: str | None = None


class ProviderStates(Wire):
    selected_provider: ProviderName
    providers: dict[str, ProviderState]


class KeyOwner(Wire):
    provider: ProviderName


class NewKey(KeyOwner):
    api_key: _Key = Field(repr=False)


class KeyState(Wire):
    provider: ProviderName
    configured: bool
    message: str | None = None


class Trial(Wire):
    provider: ProviderName | None = None
    model: ModelName | None = None


class TrialResult(KeyState):
    ok: bool


class Preference(Wire):
    provider: ProviderName
    model: ModelName


class Preferences(Wire):
    models: list[Preference] = Field(default=[], max_length=_MAX_PREFERENCES)


class SavedPreferences(Wire):
    saved_count: int
    preferred_models: list[Preference]


class ModelQuery(Wire):
    provider: ProviderName | None = None


class ModelList(Wire):
    preferred_models: list[Preference]
    provider: ProviderName | None = None
    configured: bool | None = None
    models: list[str] | None = None
