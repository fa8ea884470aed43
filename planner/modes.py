from enum import StrEnum


class Mode(StrEnum):
    """In a session, chat holds every action for approval, and agent only the risky ones."""

    CHAT = "chat"
    AGENT = "agent"
