"""The ledger's copy of each report, from which any machine can publish, send or show it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from sqlalchemy import bindparam, func, select

from briefd.audit.runs import Run, unindexed
from briefd.core.disk import using_disk
from briefd.core.outcomes import OPEN, REAL, Status
from briefd.core.secrets import unseal
from briefd.store.database import Database
from briefd.store.tables import reports, runs

_OF_RUN = select(reports).where(reports.c.run == bindparam("run"))
_PUBLISHED = select(runs).where(runs.c.report.is_not(None), runs.c.trigger.in_(REAL))


@dataclass(frozen=True)
class KeptReport:
    path: str
    sha256: str
    content: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


def keep_report(db: Database, run_id: str, path: str, content: str) -> KeptReport:
    kept = KeptReport(path, hashlib.sha256(content.encode()).hexdigest(), content)
    db.execute(reports.delete().where(reports.c.run == run_id))
    db.execute(reports.insert(), {"run": run_id, **vars(kept)})
    return kept


def kept_report(db: Database, run_id: str) -> KeptReport | None:
    row = db.row(_OF_RUN, {"run": run_id})
    if not row:
        return None
    content = unseal(row.content)
    if hashlib.sha256(content.encode()).hexdigest() != row.sha256:
        content = _as_published(db, run_id, row.sha256) or content
    return KeptReport(row.path, row.sha256, content)


def _as_published(db: Database, run_id: str, sha256: str) -> str | None:
    """The ledger holds a variable's name for its value, which may have changed since. The file has not."""
    if not (path := db.value(select(runs.c.report).where(runs.c.id == run_id))):
        return None
    file = db.home.root / path
    with using_disk(file):
        published = file.read_bytes() if file.is_file() else b""
    return published.decode() if hashlib.sha256(published).hexdigest() == sha256 else None


def published_runs(
    db: Database,
    task: str | None,
    status: Status | None,
    due_before: datetime | None,
    before: int | None,
    limit: int,
) -> list[Run]:
    """The real runs that have a report, newest first. `before` is a run's number."""
    query = _PUBLISHED.order_by(runs.c.number.desc()).limit(limit)
    if task:
        query = query.where(runs.c.task == task)
    if status:
        query = query.where((unindexed(runs.c.status) if task else runs.c.status) == status)
    if due_before:
        query = query.where(func.coalesce(runs.c.scheduled_for, runs.c.created_at) < due_before)
    if before:
        query = query.where(runs.c.number < before)
    return [Run.of(row) for row in db.rows(query)]


def next_published_run(db: Database, run: Run) -> Run | None:
    later = _PUBLISHED.where(runs.c.task == run.task, runs.c.number > run.number)
    row = db.row(later.order_by(runs.c.number).limit(1))
    return Run.of(row) if row else None


def promised_paths(db: Database, prefix: str) -> list[str]:
    """The recorded paths that begin so, as far as this machine's folder may not show them."""
    query = select(reports.c.path).where(reports.c.path.startswith(prefix))
    if not db.shared:
        # The folder shows all but the name that a run recorded and was killed before it could publish.
        query = query.where(reports.c.run.in_(select(runs.c.id).where(runs.c.status.in_(OPEN))))
    return [row.path for row in db.rows(query)]
