"""The folder beside the database, and the secret key that is generated into it."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def prepare_data_folder(database: Path) -> str:
    """Create the database's folder if need be, and return its secret key."""
    if database.is_dir():
        raise ImproperlyConfigured(
            f"AGENT_DB_PATH must name a file, such as {database / 'agent.db'}, not a folder"
        )
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
        return _secret_key(database.with_name("secret_key"))
    except OSError as error:
        raise ImproperlyConfigured(
            f"the data folder {database.parent} cannot be used ({error.strerror}); "
            "set AGENT_DB_PATH to a file in a folder that you can write to"
        ) from None


def _secret_key(path: Path) -> str:
    if path.exists() and (key := path.read_text(encoding="latin-1").strip()):
        return key
    key = secrets.token_urlsafe(50)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="ascii") as file:
        file.write(key)
    return key
