"""What can go wrong with a provider. Every message is written for people and holds no key."""

from planner.providers.formats import Usage


class ProviderError(Exception):
    """The provider gave no usable answer."""

    usage: Usage | None = None
    """The tokens that were spent all the same."""


class OutOfTime(ProviderError):
    """The deadline passed."""


class Cancelled(ProviderError):
    """The caller no longer wants the answer."""

    def __init__(self) -> None:
        super().__init__("The request was cancelled.")


class Dropped(ProviderError):
    """The connection broke after it was made, so another try may work."""


class Declined(ProviderError):
    """The model or its safety filter would not answer."""


class Truncated(ProviderError):
    """The answer hit the token limit."""


class NoTools(ProviderError):
    """The request failed because of its tools, so one without them may work."""
