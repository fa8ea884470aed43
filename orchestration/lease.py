"""A worker's hold on a row, which lapses seconds after the worker dies.

The row has a column that says until when it is held. While the work goes on, a thread keeps moving
that time forward, so that a periodic job can tell dead work from slow work.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Generic, Self, TypeVar

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

_Row = TypeVar("_Row", bound=Model)
_RENEWALS_PER_TERM = 5

_logger = logging.getLogger(__name__)


class Lost(Exception):
    """The work was ended, or another worker has it now."""


class Lease(Generic[_Row]):
    """Renews `column` inside a `with` block. `mine` matches the row only while it is ours."""

    def __init__(self, mine: QuerySet[_Row], column: str, term: timedelta) -> None:
        self.over = threading.Event()
        self._mine, self._column, self._term = mine, column, term

    def __enter__(self) -> Self:
        threading.Thread(target=self._renew, name="lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.over.set()

    @contextmanager
    def locked(self) -> Iterator[_Row]:
        """A transaction on the row. A worker that has lost it can write nothing."""
        with transaction.atomic():
            if not (row := self._mine.select_for_update().first()):
                raise Lost
            yield row

    def _renew(self) -> None:
        while not self.over.wait(self._term.total_seconds() / _RENEWALS_PER_TERM):
            try:
                if not self._mine.update(**{self._column: timezone.now() + self._term}):
                    self.over.set()
            except DatabaseError as error:  # the next try may still be in time
                _logger.warning(
                    "A %s's lease was not renewed: %s", self._mine.model.__name__, error
                )
            finally:
                connection.close()
