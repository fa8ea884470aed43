"""Copies the rows that were set aside into our tables. Runs in a migration, on its models."""

import json
import logging
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import OuterRef, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from pydantic_core import from_json

from sessions_app.legacy.aside import PREFIX, TABLES

_Row = dict[str, str]

_BATCH = 500

_logger = logging.getLogger(__name__)


def import_rows(apps: Apps, connection: BaseDatabaseWrapper) -> None:
    """The caller's transaction also drops the old tables, so nothing is imported twice."""
    if PREFIX + "chats" not in connection.introspection.table_names():
        return
    chats = _import_chats(apps, connection)
    entries = _import_entries(apps, connection)
    preferences = _import_preferences(apps, connection)
    with connection.cursor() as cursor:
        for table in TABLES:
            cursor.execute(f"DROP TABLE IF EXISTS {PREFIX}{table}")
    _logger.warning(
        "Imported %d chats, %d entries and %d preferred models.", chats, entries, preferences
    )


def _import_chats(apps: Apps, connection: BaseDatabaseWrapper) -> int:
    users = apps.get_model(settings.AUTH_USER_MODEL).objects.using(connection.alias)
    owner, _ = users.get_or_create(
        username="owner",
        defaults={"is_staff": True, "is_superuser": True, "password": make_password(None)},
    )
    chat = apps.get_model("sessions_app", "Chat")
    chats = {
        row["id"]: chat(
            id=_uuid(row["id"]),
            owner=owner,
            title=row["title"],
            title_auto=row.get("title_auto") == "1",
            archived=row["archived"] == "1",
            created_at=_time(row["created_at"]),
            updated_at=_time(row["updated_at"]),
            last_activity_at=_time(row["last_activity_at"]),
        )
        for row in _rows(connection, "chats")
    }
    # Deleting a chat in a database browser leaves its entries behind, and they need a home.
    for row in _rows(connection, "chat_details", only="chat_id"):
        if (lost := row["chat_id"]) not in chats:
            chats[lost] = chat(id=_uuid(lost), owner=owner, title="Recovered chat", archived=True)
    return len(chat.objects.using(connection.alias).bulk_create(chats.values()))


def _import_entries(apps: Apps, connection: BaseDatabaseWrapper) -> int:
    entry = apps.get_model("sessions_app", "Entry")
    stored = entry.objects.using(connection.alias)
    entries = (
        entry(
            uuid=_uuid(row["id"]),
            chat_id=_uuid(row["chat_id"]),
            kind=row["kind"],
            route=row["route"],
            summary=row["summary"],
            # The first version of the original lacks these three columns.
            provider=row.get("provider", ""),
            model=row.get("model", ""),
            chat_type=row.get("chat_type", ""),
            created_at=_time(row["created_at"]),
            **_payload(row["payload_json"]),
        )
        for row in _rows(connection, "chat_details", order="created_at, rowid")
    )
    total = 0
    while batch := list(islice(entries, _BATCH)):
        total += len(stored.bulk_create(batch))
    last = stored.filter(chat=OuterRef("pk")).order_by("-id")[:1]
    inherited = {
        name: Coalesce(Subquery(last.values(name)), Value(""), output_field=TextField())
        for name in ("provider", "model", "chat_type")
    }
    apps.get_model("sessions_app", "Chat").objects.using(connection.alias).update(**inherited)
    return total


def _import_preferences(apps: Apps, connection: BaseDatabaseWrapper) -> int:
    preferred = apps.get_model("planner", "PreferredModel")
    models = [
        preferred(
            provider=row["provider"],
            model=row["model"],
            position=position,
            created_at=_time(row["created_at"]),
        )
        for position, row in enumerate(_rows(connection, "preferred_models"))
    ]
    return len(preferred.objects.using(connection.alias).bulk_create(models))


def _rows(
    connection: BaseDatabaseWrapper, table: str, *, only: str = "", order: str = "rowid"
) -> Iterator[_Row]:
    """Every value as text, with NULL as empty. A table that is missing has no rows."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM pragma_table_info(%s)", [PREFIX + table])
        names = [name for (name,) in cursor.fetchall() if only in ("", name)]
        if not names:
            return
        # Read as bytes, so that one text that is not UTF-8 cannot stop the import.
        columns = ", ".join(f"CAST({connection.ops.quote_name(name)} AS BLOB)" for name in names)
        cursor.execute(f"SELECT {columns} FROM {PREFIX}{table} ORDER BY {order}")
        for values in cursor:
            texts = ((value or b"").decode(errors="replace") for value in values)
            yield dict(zip(names, texts, strict=True))


def _uuid(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        return uuid5(NAMESPACE_OID, text)


def _time(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return datetime.fromtimestamp(0, UTC)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _payload(text: str) -> dict[str, Any]:
    """A payload that we could not serve as it stands is kept as text, beside what can be read."""
    if payload := _json_object(text):
        return {"payload": payload}
    try:
        # JavaScript writes half an emoji as an escape, which no UTF-8 answer can carry.
        halves = json.dumps(json.loads(text), ensure_ascii=False).encode("utf-16", "surrogatepass")
        payload = _json_object(halves.decode("utf-16", "replace"))
    except (ValueError, RecursionError):
        payload = None
    return {"payload": payload, "damaged_payload": "" if payload == {} else text}


def _json_object(text: str) -> dict[str, Any] | None:
    try:
        value = from_json(text, allow_inf_nan=False)
        json.dumps(value, allow_nan=False)  # 1e999 parses, as infinity.
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
