import logging

from config.console import RedactingFormatter


def test_a_key_never_reaches_the_console(settings):
    settings.OPENAI_API_KEY = key = "sk-0123456789abcdefghij"
    line = RedactingFormatter().format(logging.makeLogRecord({"msg": f"sent {key}"}))
    assert line.startswith("sent ")
    assert key not in line
