"""Putting reports into the search index, and taking them out.

A report's number begins with its time, and a passage's id with its report's number. So the order of the
ids is that of time, in whatever order reports were indexed, and a search can stop at the newest matches.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, exists, func, select

from briefd.store.database import Database
from briefd.store.tables import indexed_reports, passages

MOST_PASSAGES = 2**16
_REPORTS_A_SECOND = 2**14
_LAST_SECOND = 2**33 - 2

_REPORT = indexed_reports.c


class IndexState(StrEnum):
    # Its passages go in a few at a time, so that other work gets its turn.
    BEGUN = "begun"
    DONE = "done"
    # It has no passages, and must get none again.
    FORGOTTEN = "forgotten"


@dataclass(frozen=True)
class IndexedReport:
    task: str
    # Of its file in reports/TASK.
    name: str
    # None for a file of which the ledger knew nothing.
    run: str | None
    at: datetime
    sha256: str


@dataclass(frozen=True)
class Passage:
    # Shared by a story's passages and those of its items, within one report.
    story: int
    # An item's source. None for the report's own words.
    source: str | None
    title: str
    text: str
    # Set if the report's check did not find all of its facts: its title and text without those sentences.
    sound_text: str | None
    url: str | None
    terms: str


def first_number_at(moment: datetime) -> int:
    return min(max(int(moment.timestamp()), 0), _LAST_SECOND) * _REPORTS_A_SECOND


def is_indexed(run_id: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(_REPORT.run == run_id, _REPORT.state != IndexState.BEGUN.value)


def indexed_files(db: Database) -> dict[str, set[str]]:
    """The names by task. One that a run has begun counts, since that run will finish it."""
    is_dealt_with = (_REPORT.state != IndexState.BEGUN.value) | _REPORT.run.is_not(None)
    names = defaultdict(set)
    for task, name in db.rows(select(_REPORT.task, _REPORT.name).where(is_dealt_with)):
        names[task].add(name)
    return names


def begin_report(db: Database, report: IndexedReport) -> int | None:
    """Its number, or None if nothing is left to do. Two processes may index one report side by side."""
    is_its_file = (_REPORT.task == report.task) & (_REPORT.name == report.name)
    with db.write():
        db.take_turns("index")
        is_known = _REPORT.run == report.run if report.run else is_its_file
        if known := db.row(select(indexed_reports).where(is_known)):
            return known.number if known.state == IndexState.BEGUN else None
        # A file is in place a moment before its run has ended, and another process may have met it then.
        _delete(db, is_its_file & _REPORT.run.is_(None) & (_REPORT.sha256 == report.sha256))
        first = first_number_at(report.at)
        is_of_that_second = _REPORT.number.between(first, first + _REPORTS_A_SECOND - 1)
        last: int | None = db.value(select(func.max(_REPORT.number)).where(is_of_that_second))
        number = first if last is None else last + 1
        db.execute(indexed_reports.insert(), {"number": number, "state": IndexState.BEGUN, **vars(report)})
    return number


def add_passages(db: Database, number: int, start: int, batch: Sequence[Passage], *, is_last: bool) -> None:
    """`start` is the first one's place in its report."""
    first_id = number * MOST_PASSAGES + start
    rows = [{"id": passage_id, **vars(passage)} for passage_id, passage in enumerate(batch, first_id)]
    with db.write():
        db.take_turns("index")
        if db.value(select(_REPORT.state).where(_REPORT.number == number)) != IndexState.BEGUN:
            return
        if rows:
            db.execute(db.insert_new(passages), rows)
        if is_last:
            db.execute(indexed_reports.update().where(_REPORT.number == number).values(state=IndexState.DONE))


def has_reports(db: Database, task: str) -> bool:
    return db.row(select(_REPORT.number).where(_REPORT.task == task).limit(1)) is not None


def forget_run(db: Database, run_id: str) -> int:
    """How many reports that was."""
    return _forget(db, _REPORT.run == run_id)


def forget_file(db: Database, task: str, name: str) -> int:
    """Every report that was published under this name. Gives their number."""
    return _forget(db, (_REPORT.task == task) & (_REPORT.name == name))


def move_passages(db: Database, old_task: str, new_task: str) -> None:
    """For a task that is renamed. It may be part of a larger transaction."""
    if old_task == new_task:
        return
    old = indexed_reports.alias("old")
    is_moved = exists().where(
        old.c.task == old_task, old.c.name == _REPORT.name, old.c.sha256 == _REPORT.sha256
    )
    with db.write():
        db.take_turns("index")
        # Files that were moved first may have been taken for new ones.
        _delete(db, (_REPORT.task == new_task) & _REPORT.run.is_(None) & is_moved)
        db.execute(indexed_reports.update().where(_REPORT.task == old_task).values(task=new_task))


def _forget(db: Database, which: ColumnElement[bool]) -> int:
    with db.write(durable=True):
        db.take_turns("index")
        numbers = _delete_passages(db, which)
        db.execute(indexed_reports.update().where(which).values(state=IndexState.FORGOTTEN))
    return len(numbers)


def _delete(db: Database, which: ColumnElement[bool]) -> None:
    for number in _delete_passages(db, which):
        db.execute(indexed_reports.delete().where(_REPORT.number == number))


def _delete_passages(db: Database, which: ColumnElement[bool]) -> list[int]:
    numbers = [row.number for row in db.rows(select(_REPORT.number).where(which))]
    for number in numbers:
        first_id = number * MOST_PASSAGES
        db.execute(passages.delete().where(passages.c.id.between(first_id, first_id + MOST_PASSAGES - 1)))
    return numbers
