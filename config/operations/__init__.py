"""Looking after an install: the relay, backups, the move to PostgreSQL, metrics and the doctor."""


class CannotProceed(Exception):
    """A command stopped, and changed nothing. The message names the cause and the cure."""
