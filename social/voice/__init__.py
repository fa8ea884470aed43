"""How a character words what it has decided: from a phrase book, or through its own model."""

from social.voice.phrases import Situation, Style, check_phrase
from social.voice.wording import Wording, word

__all__ = ["Situation", "Style", "Wording", "check_phrase", "word"]
