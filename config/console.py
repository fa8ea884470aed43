import logging


class RedactingFormatter(logging.Formatter):
    """A library's traceback may quote a request, key and all."""

    def format(self, record: logging.LogRecord) -> str:
        from planner.providers import redact  # logging is set up before the apps are

        return redact(super().format(record))
