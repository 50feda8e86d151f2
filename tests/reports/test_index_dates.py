import os
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from briefd.audit.transitions import create_run
from briefd.config.home import Home
from briefd.config.task import Task
from briefd.core.html_text import plain_text
from briefd.core.outcomes import Status, Trigger
from briefd.reports.publish import write_index
from briefd.store.opening import open_database
from briefd.store.tables import runs


@pytest.fixture
def db(tmp_path):
    (tmp_path / "tasks").mkdir()
    home = Home(tmp_path)
    home.prepare()
    (home.reports / "news").mkdir(parents=True)
    db = open_database(home)
    yield db
    db.close()


def publish(db, name, day, language=None):
    """Gives the index as text. Every file has the time of a copy, as if the folder had been moved."""
    folder = db.home.reports / "news"
    (folder / name).write_text("News.")
    for file in folder.iterdir():
        os.utime(file, (0, datetime(2030, 6, 1, tzinfo=UTC).timestamp()))
    values = {"scheduled_for": datetime(2027, 1, day, 23, tzinfo=UTC), "report": f"reports/news/{name}"}
    with db.write():
        run = create_run(db, "news", Trigger.SCHEDULE, status=Status.SUCCEEDED, **values)
    task = Task(name="news", instruction="Write.", language=language)
    write_index(db, run.id, task, ZoneInfo("Asia/Shanghai"), name, note="")
    return plain_text((folder / "index.html").read_text("utf-8"))


def test_a_pruned_run_keeps_its_slot(db):
    publish(db, "早报 #1.html", 4)
    with db.write():
        db.execute(runs.delete())
    assert "Tue 5 早报 #1.html 07:00" in publish(db, "b.html", 5)


def test_a_lost_index_is_dated_from_the_ledger(db):
    publish(db, "a.html", 4)
    (db.home.reports / "news/index.html").unlink()
    assert "Tue 5 a.html 07:00" in publish(db, "b.html", 5)


def test_a_replaced_report_takes_its_new_slot(db):
    publish(db, "a.html", 4)
    assert "6日 周三 a.html 07:00" in publish(db, "a.html", 5, "zh")


def test_a_file_of_no_run_is_dated_by_its_name_or_else_its_time(db):
    for name in ("2026-03-02.html", "2026-99-99.html"):
        (db.home.reports / "news" / name).write_text("Old.")
    index = publish(db, "a.html", 4)
    assert "March 2026" in index
    assert "Mon 2 2026-03-02.html" in index
    assert "2026-03-02.html 0" not in index
    assert "Sat 1 2026-99-99.html 08:00" in index


@pytest.mark.parametrize("language", [None, "zh"])
def test_an_index_of_reused_rows_is_the_one_that_would_be_made_anew(db, language):
    index = db.home.reports / "news/index.html"
    for day, name in enumerate(["a.html", "早报 #1.html", "b & <c>.html", "gone.html"], 1):
        publish(db, name, day)
    (index.parent / "gone.html").unlink()
    publish(db, "a.html", 9, language)
    reused = index.read_text("utf-8")
    index.unlink()
    with db.write():
        db.execute(runs.delete().where(runs.c.report == "reports/news/a.html"))
    publish(db, "a.html", 9, language)
    assert index.read_text("utf-8") == reused
    assert reused.count("<li>") == 3


@pytest.mark.parametrize("month", ["2027-31", "2027-00", "0000-01", "２０２７-01"])
def test_a_row_with_a_spoilt_date_is_made_anew(db, month):
    publish(db, "a.html", 4)
    index = db.home.reports / "news/index.html"
    index.write_text(index.read_text("utf-8").replace('data-run="2027-01', f'data-run="{month}'), "utf-8")
    assert "Tue 5 a.html 07:00" in publish(db, "b.html", 5)
