"""Statements that the ORM compiles once for each connection, for the routes that run most.

Django spends several times longer building a small query than the database spends on it. This
builds on the compiler's internals, so Django is pinned to one minor version.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.sql import InsertQuery, UpdateQuery

_Arguments = ParamSpec("_Arguments")
_Row = TypeVar("_Row")
_Kept = TypeVar("_Kept")


class _Slot(Expression):
    """Stands for an argument while a statement is compiled."""

    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def select(build: Callable[_Arguments, QuerySet[Any, _Row]]) -> Callable[_Arguments, list[_Row]]:
    """Turns a function that makes a queryset into one that returns its rows.

    `build` runs once, on stand-ins, so it may use its arguments only as `column=argument`.
    Pass them by position. None matches nothing.
    """

    @wraps(build)
    def rows(*values: Any) -> list[_Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        return _kept(connection, build, lambda: _select(connection, build, len(values)))(values)

    return rows  # type: ignore[return-value]


def insert(row: Model) -> None:
    """`row.save(force_insert=True)` for a model with a counting key, without the signals."""
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    sql, fields = _kept(connection, meta, lambda: _insert(connection, row))
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        returns = connection.features.can_return_columns_from_insert
        row.pk = cursor.fetchone()[0] if returns else cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, /, **values: object) -> bool:
    """Give the row these plain values, here and in the database. False if it has been deleted."""
    connection, names = connections[DEFAULT_DB_ALIAS], tuple(values)
    sql, fields = _kept(connection, (row._meta, names), lambda: _update(connection, row, names))
    pairs = zip(fields, (*values.values(), row.pk), strict=True)
    with connection.cursor() as cursor:
        cursor.execute(sql, [field.get_db_prep_save(value, connection) for field, value in pairs])
        found: bool = cursor.rowcount > 0
    for name, value in values.items():
        setattr(row, name, value)
    return found


def _kept(connection: Any, key: Hashable, make: Callable[[], _Kept]) -> _Kept:
    """A connection belongs to one thread, and so do the compilers that are kept on it."""
    statements: dict[Hashable, _Kept] = vars(connection).setdefault("_prepared", {})
    if key not in statements:
        statements[key] = make()
    return statements[key]


def _select(connection: Any, build: Any, arguments: int) -> Callable[[Any], list[Any]]:
    queryset = build(*map(_Slot, range(arguments)))
    compiler = queryset.query.get_compiler(connection=connection)
    sql, params = compiler.as_sql()
    converters = compiler.get_converters([c[0] for c in compiler.select[: compiler.col_count]])
    compiler.get_converters = lambda _: converters
    queryset.query.get_compiler = lambda *_, **__: compiler
    lookups = (each for each in queryset.query.where.leaves() if isinstance(each.rhs, _Slot))
    columns = {lookup.rhs.position: lookup.lhs.output_field for lookup in lookups}

    def run(values: tuple[object, ...]) -> list[Any]:
        bound = [columns[i].get_db_prep_value(value, connection) for i, value in enumerate(values)]
        filled = [bound[p.position] if isinstance(p, _Slot) else p for p in params]
        compiler.as_sql = lambda: (sql, filled)
        return list(queryset._iterable_class(queryset))

    return run


def _insert(connection: Any, row: Model) -> tuple[str, list[Any]]:
    meta: Any = row._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    query = InsertQuery(type(row))
    query.insert_values(fields, [row])
    compiler: Any = query.get_compiler(connection=connection)
    compiler.returning_fields = [meta.auto_field]
    return compiler.as_sql()[0][0], fields


def _update(connection: Any, row: Model, names: tuple[str, ...]) -> tuple[str, list[Any]]:
    query: Any = type(row)._base_manager.filter(pk=_Slot(len(names))).query.chain(UpdateQuery)
    query.add_update_values({name: _Slot(position) for position, name in enumerate(names)})
    sql, _ = query.get_compiler(connection=connection).as_sql()
    return sql, [*map(row._meta.get_field, names), row._meta.pk]
