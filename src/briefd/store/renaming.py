"""Moving all that is stored about a task to another name."""

from sqlalchemy import func, literal, select

from briefd.core.outcomes import REAL
from briefd.store.database import Database
from briefd.store.indexed_reports import move_passages
from briefd.store.tables import alerts, metadata, reports, runs, tasks


def has_runs(db: Database, task: str) -> bool:
    """Real ones. A name that was only previewed is free."""
    return db.row(select(runs.c.id).where(runs.c.task == task, runs.c.trigger.in_(REAL)).limit(1)) is not None


def rename_in_tables(db: Database, old: str, new: str) -> None:
    """What a task without runs left under the new name gives way."""
    old_folder, new_folder = f"reports/{old}/", f"reports/{new}/"
    columns = [table.c.task for table in metadata.sorted_tables if "task" in table.c]
    with db.write():
        move_passages(db, old, new)
        for column in (*columns, tasks.c.name, alerts.c.name):
            if column.primary_key:
                db.execute(column.table.delete().where(column == new))
            db.execute(column.table.update().where(column == old).values({column.name: new}))
        for path in (runs.c.report, reports.c.path):
            moved = literal(new_folder) + func.substr(path, len(old_folder) + 1)
            is_in_the_folder = func.substr(path, 1, len(old_folder)) == old_folder
            db.execute(path.table.update().where(is_in_the_folder).values({path.name: moved}))
