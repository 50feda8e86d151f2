"""The ledger's copy of each report, from which any machine can publish, send or show it."""

import hashlib
from dataclasses import dataclass
from pathlib import PurePosixPath

from sqlalchemy import bindparam, select

from briefd.core.disk import using_disk
from briefd.core.outcomes import OPEN
from briefd.core.secrets import unseal
from briefd.store.database import Database
from briefd.store.tables import reports, runs

_OF_RUN = select(reports).where(reports.c.run == bindparam("run"))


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


def sealed_report(db: Database, run_id: str) -> KeptReport | None:
    """With the names of its secrets in their place."""
    row = db.row(_OF_RUN, {"run": run_id})
    return KeptReport(row.path, row.sha256, row.content) if row else None


def _as_published(db: Database, run_id: str, sha256: str) -> str | None:
    """The ledger holds a variable's name for its value, which may have changed since. The file has not."""
    if not (path := db.value(select(runs.c.report).where(runs.c.id == run_id))):
        return None
    file = db.home.root / path
    with using_disk(file):
        published = file.read_bytes() if file.is_file() else b""
    return published.decode() if hashlib.sha256(published).hexdigest() == sha256 else None


def promised_paths(db: Database, prefix: str) -> list[str]:
    """The recorded paths that begin so, as far as this machine's folder may not show them."""
    query = select(reports.c.path).where(reports.c.path.startswith(prefix))
    if not db.shared:
        # The folder shows all but the name that a run recorded and was killed before it could publish.
        query = query.where(reports.c.run.in_(select(runs.c.id).where(runs.c.status.in_(OPEN))))
    return [row.path for row in db.rows(query)]
