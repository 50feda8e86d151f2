"""What each watched source and each table held when its readers last heard of it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from briefd.core.items import Version
from briefd.core.secrets import unseal
from briefd.store.database import Database
from briefd.store.tables import versions


@dataclass(frozen=True)
class KeptVersion:
    content: str
    read_at: datetime


def last_version(db: Database, task: str, key: str) -> KeptVersion | None:
    row = db.row(select(versions).where(versions.c.task == task, versions.c.key == key))
    return KeptVersion(unseal(row.content), row.read_at) if row else None


def keep_versions(db: Database, task: str, newer: list[Version], read_at: datetime) -> None:
    with db.write():
        for key, content in {version.key: version.content for version in newer}.items():
            db.execute(versions.delete().where(versions.c.task == task, versions.c.key == key))
            db.execute(versions.insert(), {"task": task, "key": key, "read_at": read_at, "content": content})
