"""What each watched source and each table held when its readers last heard of it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from briefd.core.items import Version
from briefd.core.secrets import unseal
from briefd.store.database import Database
from briefd.store.tables import versions

# The content of a version that is the same as the kept one. The ledger then holds no copy of it for each run.
AS_KEPT = ""
# So that a source can be taken out of its task for a while.
_UNUSED_KEPT_FOR = timedelta(days=90)


@dataclass(frozen=True)
class KeptVersion:
    content: str
    read_at: datetime


def last_version(db: Database, task: str, key: str) -> KeptVersion | None:
    row = db.row(select(versions).where(versions.c.task == task, versions.c.key == key))
    return KeptVersion(unseal(row.content), row.read_at) if row else None


def version_keys(db: Database, task: str, prefix: str) -> list[str]:
    query = select(versions.c.key).where(versions.c.task == task, versions.c.key.startswith(prefix))
    return [row.key for row in db.rows(query.order_by(versions.c.key))]


def keep_versions(db: Database, task: str, newer: list[Version], read_at: datetime) -> None:
    with db.write():
        for key, content in {version.key: version.content for version in newer}.items():
            this = (versions.c.task == task) & (versions.c.key == key)
            if content == AS_KEPT:
                db.execute(versions.update().where(this).values(read_at=read_at))
            else:
                db.execute(versions.delete().where(this))
                db.execute(versions.insert().values(task=task, key=key, read_at=read_at, content=content))


def forget_unused_versions(db: Database, task: str, in_use: set[str], today: datetime) -> None:
    old = select(versions.c.key).where(versions.c.task == task, versions.c.read_at < today - _UNUSED_KEPT_FOR)
    with db.write():
        for key in {row.key for row in db.rows(old)} - in_use:
            db.execute(versions.delete().where(versions.c.task == task, versions.c.key == key))
