"""Looking passages up in the search index."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, cast, column, literal, or_, select, table
from sqlalchemy.types import UserDefinedType

from briefd.core.batches import batches
from briefd.store import full_text
from briefd.store.database import Database
from briefd.store.full_text import Clauses
from briefd.store.indexed_reports import MOST_PASSAGES, IndexedReport, Passage, first_number_at
from briefd.store.tables import indexed_reports, passages

_FTS5 = table(full_text.NAME, column("rowid", BigInteger))
_BATCH = 5000
_FEW_REPORTS = 100


@dataclass(frozen=True)
class Scope:
    task: str | None = None
    since: datetime | None = None


@dataclass(frozen=True)
class Candidate:
    """What ranking needs of a passage."""

    id: int
    # The report's number, and the story's in it.
    story: tuple[int, int]
    is_an_item: bool
    terms: str


@dataclass(frozen=True)
class Hit:
    report: IndexedReport
    passage: Passage


class _TsQuery(UserDefinedType[str]):
    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return "tsquery"


def newest_matches(db: Database, clauses: Clauses, scope: Scope, limit: int) -> list[int]:
    """Their ids, newest first. With no clause, every passage matches."""
    query, passage_id = _matching(db, clauses)
    if scope.since:
        query = query.where(passage_id >= first_number_at(scope.since) * MOST_PASSAGES)
    if scope.task:
        query = query.where(_is_of_task(db, passage_id, scope.task))
    return [row[0] for row in db.rows(query.order_by(passage_id.desc()).limit(limit))]


def candidates(db: Database, ids: Sequence[int]) -> list[Candidate]:
    query = select(passages.c.id, passages.c.story, passages.c.source, passages.c.terms)
    return [
        Candidate(passage_id, (passage_id // MOST_PASSAGES, story), source is not None, terms)
        for batch in batches(ids, _BATCH)
        for passage_id, story, source, terms in db.rows(query.where(passages.c.id.in_(batch)))
    ]


def hits(db: Database, ids: Sequence[int]) -> list[Hit]:
    """In the order of `ids`."""
    joined = passages.join(indexed_reports, indexed_reports.c.number == _report_number(passages.c.id))
    query = select(passages, indexed_reports).select_from(joined).where(passages.c.id.in_(ids))
    found = {
        row.id: Hit(IndexedReport(**_values(row, IndexedReport)), Passage(**_values(row, Passage)))
        for row in db.rows(query)
    }
    return [found[passage_id] for passage_id in ids if passage_id in found]


def _matching(db: Database, clauses: Clauses) -> tuple[Select[Any], ColumnElement[int]]:
    if not clauses:
        return select(passages.c.id), passages.c.id
    index: ColumnElement[str] = column(full_text.NAME)
    if db.shared:
        wanted = cast(literal(full_text.tsquery(clauses)), _TsQuery())
        return select(passages.c.id).where(index.bool_op("@@")(wanted)), passages.c.id
    return select(_FTS5.c.rowid).where(index.bool_op("MATCH")(full_text.fts5_query(clauses))), _FTS5.c.rowid


def _is_of_task(db: Database, passage_id: ColumnElement[int], task: str) -> ColumnElement[bool]:
    of_task = select(indexed_reports.c.number).where(indexed_reports.c.task == task)
    # For a small task, PostgreSQL would read every other task's matches. SQLite has them in its index.
    numbers = [row.number for row in db.rows(of_task.limit(_FEW_REPORTS))] if db.shared else []
    if 0 < len(numbers) < _FEW_REPORTS:
        firsts = (number * MOST_PASSAGES for number in numbers)
        return or_(*(passage_id.between(first, first + MOST_PASSAGES - 1) for first in firsts))
    return _report_number(passage_id).in_(of_task)


def _report_number(passage_id: ColumnElement[int]) -> ColumnElement[int]:
    return passage_id // MOST_PASSAGES


def _values(row: object, kind: type[IndexedReport | Passage]) -> dict[str, Any]:
    return {field.name: getattr(row, field.name) for field in fields(kind)}
