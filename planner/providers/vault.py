"""API keys in the database, for processes that share no disk. A dump of it does not give them."""

import base64
import time

from cryptography.fernet import Fernet, InvalidToken
from django.core.exceptions import SynchronousOnlyOperation
from django.db import Error as DatabaseError
from django.utils.crypto import salted_hmac

from planner import connections
from planner.models import SavedKey
from planner.providers.names import ProviderName

# Redaction asks many times a request, so it is answered from a copy this recent.
_FRESH_SECONDS = 0.25

_Keys = dict[str, str | None]
"""None stands for a key that was saved under another SECRET_KEY."""


class DatabaseStore:
    def __init__(self) -> None:
        self._copy: tuple[float, _Keys] = (-float("inf"), {})

    def read(self, provider: ProviderName) -> str | None:
        return self._load().get(provider)

    def write(self, provider: ProviderName, key: str) -> None:
        sealed = _cipher().encrypt(key.encode()).decode()
        SavedKey.objects.update_or_create(provider=provider.value, defaults={"sealed": sealed})
        _outlast_copies()

    def delete(self, provider: ProviderName) -> None:
        SavedKey.objects.filter(provider=provider.value).delete()
        _outlast_copies()

    def recent(self) -> _Keys:
        """Never fails: where the database cannot be asked, the last copy must do."""
        if time.monotonic() - self._copy[0] >= _FRESH_SECONDS:
            try:
                return self._load()
            except SynchronousOnlyOperation:
                pass
            except DatabaseError:  # the next text need not wait for the pool's timeout again
                self._copy = (time.monotonic(), self._copy[1])
        return self._copy[1]

    def _load(self) -> _Keys:
        asked_at = time.monotonic()
        rows = SavedKey.objects.values_list("provider", "sealed")
        found = {provider: _unseal(sealed) for provider, sealed in rows}
        self._copy = (asked_at, found)
        return found


def _outlast_copies() -> None:
    """So that every process knows of a change by the time that it is acknowledged."""
    connections.sleep(_FRESH_SECONDS)


def _unseal(sealed: str) -> str | None:
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        return None


def _cipher() -> Fernet:
    derived = salted_hmac("callboard saved keys", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(derived))
