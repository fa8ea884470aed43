"""What can go wrong with a provider. Every message is written for people and holds no key."""


class ProviderError(Exception):
    """The provider gave no usable answer."""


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

    def __init__(self, setting: str, *, by_thinking: bool) -> None:
        cause = " while it was thinking" if by_thinking else ""
        super().__init__(
            f"The model's answer was cut off at the token limit{cause}; raise {setting}."
        )
        self.by_thinking = by_thinking
