"""The names that requests, settings and records use for providers and models."""

from enum import StrEnum

RULES_ONLY = "rules-only"
"""A pseudo-model that means "no model": the stock plugin sends nothing until one is picked."""

NO_MODEL = "model-not-selected"


class ProviderName(StrEnum):
    OPENAI = "openai"
    GEMINI = "gemini"
    LOCAL = "local"
    ANTHROPIC = "anthropic"
    OPENROUTER = "openrouter"
    OLLAMA = "ollama"
    LLAMACPP = "llamacpp"
