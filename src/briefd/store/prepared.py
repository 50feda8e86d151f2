"""Statements that every turn of a conversation runs, given straight to SQLite.

SQLAlchemy still writes them and converts their values. Its work at each execution is four times SQLite's.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from sqlalchemy import ClauseElement
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler

_DIALECT = sqlite.dialect()

# A parameter's name, the value that the statement gives it, and its type's conversion.
_Parameter = tuple[str, Any, Callable[[Any], Any] | None]


def for_sqlite(statement: ClauseElement, values: Mapping[str, Any]) -> tuple[str, list[Any]]:
    """`statement` is a constant, with no list to expand."""
    sql, parameters = _compiled(statement, tuple(values))
    given = ((values.get(name, default), convert) for name, default, convert in parameters)
    return sql, [convert(value) if convert else value for value, convert in given]


@cache
def _compiled(statement: ClauseElement, names: tuple[str, ...]) -> tuple[str, list[_Parameter]]:
    compiled = statement.compile(dialect=_DIALECT, column_keys=list(names))
    assert isinstance(compiled, SQLCompiler)
    binds = [(name, compiled.binds[name]) for name in compiled.positiontup or ()]
    return compiled.string, [
        (name, bind.value, bind.type.dialect_impl(_DIALECT).bind_processor(_DIALECT)) for name, bind in binds
    ]
