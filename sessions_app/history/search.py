"""Finds sessions through their terms, so that a page costs the same however many there are.

The rarest condition is read in order from the index, and the others are checked row by row.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet

from sessions_app import callers
from sessions_app.callers import Caller
from sessions_app.gate.models import Session
from sessions_app.gate.overview import Overview, overviews
from sessions_app.history import index
from sessions_app.history.index import fact
from sessions_app.history.models import SessionTerm
from sessions_app.history.wire import SessionQuery
from sessions_app.levels.models import Editor

MAX_WORDS = 24

_COUNTED = 200
_COMPLETIONS = 8
_PASSES = 5
_NOT_LISTED = ("changes", "batches", "expected", "accepted", "assumed", "plan__before")
_Condition = Sequence[str]
"""Terms, of which a session must have one."""


@dataclass(frozen=True)
class Found:
    rows: list[Overview]
    """Newest first."""
    has_more: bool
    indexing: bool
    """Some older sessions cannot be found yet."""


def search(query: SessionQuery, *, by: Caller) -> Found:
    indexing = all(index.catch_up() for _ in range(_PASSES))
    rows = SessionTerm.objects.all()
    rows = rows.filter(at__gte=query.since) if query.since else rows
    rows = rows.filter(at__lt=query.until) if query.until else rows
    conditions = list(_conditions(query, by)) or [[index.EVERY]]
    if len(conditions) > 1:
        conditions.sort(key=lambda terms: rows.filter(term__in=terms)[:_COUNTED].count())
    for terms in conditions[1:]:
        others = SessionTerm.objects.filter(session=OuterRef("session"), term__in=terms)
        rows = rows.filter(Exists(others))
    end = query.offset + query.limit
    ids = _newest(rows, conditions[0], end + 1)
    page = {session_id: place for place, session_id in enumerate(ids[query.offset : end])}
    shown = overviews(Session.objects.filter(pk__in=page).defer(*_NOT_LISTED))
    return Found(sorted(shown, key=lambda each: page[each.session.pk]), len(ids) > end, indexing)


def _newest(rows: QuerySet[SessionTerm], terms: _Condition, count: int) -> list[UUID]:
    """One query a term: asked for several at once, the database would sort all their rows."""
    lists = (rows.filter(term=t).order_by("-at").values_list("at", "session") for t in terms)
    merged = heapq.merge(*(each[:count] for each in lists), key=lambda row: row[0], reverse=True)
    return list(dict.fromkeys(session_id for _, session_id in merged))


def _conditions(query: SessionQuery, by: Caller) -> Iterator[_Condition]:
    if not callers.decides(by):  # as in `locking.visible_to`
        editors = Editor.objects.filter(owner=by.pk).values_list("pk", flat=True)
        yield [fact("owner", by.pk), *map(index.editor_term, editors)]
    if query.editor_id:
        yield [index.editor_term(query.editor_id)]
    if query.person:
        people = User.objects.filter(username__iexact=query.person).values_list("pk", flat=True)
        yield [fact("person", each) for each in people]
    if query.outcome:
        yield [fact("outcome" if query.outcome in list(index.Outcome) else "status", query.outcome)]
    for kind, value in (("client", query.client), ("actor", query.actor)):
        if value:
            yield [fact(kind, value)]
    if query.query and SessionTerm.objects.filter(term=fact("id", query.query)).exists():
        yield [fact("id", query.query)]
    elif query.query:
        if len(words := index.words_in(query.query)) > MAX_WORDS:
            raise ValidationError(f"Search for at most {MAX_WORDS} words.")
        yield from map(_completions, words) if words else [[]]


def _completions(word: str) -> list[str]:
    """The word itself, or if no session has it, the first few that start with it."""
    terms = SessionTerm.objects.order_by("term").values_list("term", flat=True)
    found, term = list[str](), terms.filter(term__gte=word).first()
    if term == word or word.isdigit():
        return [word]
    while term and term.startswith(word) and ":" not in term and len(found) < _COMPLETIONS:
        found.append(term)
        term = terms.filter(term__gt=term).first()
    return found
