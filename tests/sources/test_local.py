import os
import sys
from datetime import timedelta
from pathlib import Path

import docx
import openpyxl
import pytest
from filelock import FileLock

from briefd.audit.reports import keep_report
from briefd.audit.transitions import create_run
from briefd.core.clock import now
from briefd.core.errors import StorageError
from briefd.core.gap_words import describe_gap
from briefd.core.outcomes import Status, Trigger
from tests.support.site import rss


def python(code: str, *arguments: str) -> dict:
    return {"command": [sys.executable, "-c", code, *arguments]}


def write_old(file: Path) -> None:
    file.write_text("old")
    os.utime(file, (0, file.stat().st_mtime - 3 * 86400))


def test_a_glob_gives_each_file_whole_and_in_order(read, tmp_path):
    (folder := tmp_path / "data" / "deep").mkdir(parents=True)
    (folder / "a.CSV").write_bytes("\ufeff名,b\r\n1,2\r\n".encode())
    (folder / "b.txt").write_text("<html> is a tag\n\n  [see] https://example.org/x \n")
    (folder / "c.xml").write_text(rss([{"title": "One"}, {"title": "Two"}]))
    (folder / ".hidden").write_text("an editor's leftovers")
    *entries, table, text = read({"path": "data/**/*"}).items
    assert (table.title, table.text, table.exact) == ("data/deep/a.CSV", "名,b\n1,2\n", True)
    assert (text.text, text.exact) == ((folder / "b.txt").read_text(), False)
    assert (text.url, text.links) == (None, ["https://example.org/x"])
    assert [entry.title for entry in entries] == ["One", "Two"]


def test_files_with_the_same_content_are_both_kept(read, tmp_path):
    for name in ("north [1].csv", "south.csv"):
        (tmp_path / name).write_text("total\n5\n")
    assert len(read({"path": "*.csv", "only_new": True}).items) == 2
    assert len(read({"path": str(tmp_path / "north [1].csv")}).items) == 1


def test_old_files_are_left_out_and_with_no_fresh_one_the_source_is_down(read, tmp_path):
    source = {"path": "*.txt", "max_age": "1d"}
    assert "no file matches" in read(source).coverage[0].error
    write_old(tmp_path / "old.txt")
    assert "old.txt is 3d" in read(source).coverage[0].error
    (tmp_path / "new.txt").write_text("new")
    (coverage,) = read(source).coverage
    assert (coverage.error, coverage.kept, coverage.left_out) == (None, 1, {"older than max_age": 1})


@pytest.mark.parametrize(("content", "message"), [(b"\x89PNG\0\0", "not text"), (b"", "empty")])
def test_one_bad_file_is_a_gap_unless_the_source_is_required(read, tmp_path, content, message):
    (tmp_path / "bad.txt").write_bytes(content)
    (tmp_path / "good.txt").write_text("good")
    gathered = read({"path": "*.txt"})
    assert len(gathered.items) == 1
    assert f"*.txt lacks bad.txt: it is {message}" in describe_gap(gathered.gaps[0])
    assert read({"path": "*.txt", "required": True}).failed


def test_a_huge_file_is_refused(read, tmp_path):
    with (tmp_path / "huge.xml").open("wb") as file:
        file.truncate(100 * 10**6)
    assert "limit of 20 MB" in read({"path": "huge.xml"}).coverage[0].error


def test_a_command_runs_in_the_home_without_a_shell(read, tmp_path):
    (item,) = read(python("import os, sys; print(os.getcwd(), sys.argv[1])", "$HOME; *")).items
    assert (item.text, item.exact) == (f"{tmp_path} $HOME; *\n", True)


def test_a_command_that_prints_nothing_has_nothing_new(read):
    gathered = read(python("pass"))
    assert (gathered.items, gathered.failed) == ([], False)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (python("print('half'); raise SystemExit('no database')"), "exited with code 1 (no database)"),
        (python("while True: print('x' * 65536)"), "limit of 20 MB"),
        ({"command": ["no-such-program --all"]}, "cannot be started"),
    ],
)
def test_a_failing_command_is_down(read, source, message):
    assert message in read(source).coverage[0].error


def test_a_hung_command_is_killed_with_its_children(read, tmp_path):
    child = "import fcntl, time; f = open('held', 'w'); fcntl.flock(f, fcntl.LOCK_EX); time.sleep(600)"
    parent = python("import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])", child)
    assert "stopped after 2s" in read(parent, timeout="4s").coverage[0].error
    assert (tmp_path / "held").exists()
    with FileLock(tmp_path / "held", timeout=10) as lock:
        assert lock.is_locked


@pytest.mark.parametrize(
    "script", ["sleep 600 >/dev/null & echo 5", "sleep 600 & echo 5", "(sleep 0.3; echo 5) &"]
)
def test_a_command_is_done_although_its_child_holds_a_pipe(read, script):
    assert read({"command": ["sh", "-c", script]}).items[0].text == "5\n"


def test_but_its_silence_is_then_no_quiet_day(read):
    assert "`wait`" in read({"command": ["sh", "-c", "(sleep 600; echo 5) &"]}).coverage[0].error


def test_a_link_to_a_file_that_is_gone_is_a_gap(read, tmp_path):
    (tmp_path / "a.txt").write_text("good")
    (tmp_path / "b.txt").symlink_to(tmp_path / "gone")
    assert [gap.file for gap in read({"path": "*.txt"}).gaps] == ["b.txt"]


def test_an_unreadable_file_is_no_quiet_day(read, tmp_path):
    (tmp_path / "a.txt").write_text("good")
    read({"path": "*.txt", "only_new": True}, publish=True)
    (tmp_path / "b.txt").write_bytes(b"\0")
    assert read({"path": "*.txt", "only_new": True}).failed


def test_office_files_are_read_and_their_lock_files_are_not(read, tmp_path):
    workbook, document = openpyxl.Workbook(), docx.Document()
    workbook.active.append(["Blue kettle", 12])
    workbook.save(tmp_path / "sales.xlsx")
    document.add_paragraph("The board met.")
    document.save(tmp_path / "minutes.docx")
    (tmp_path / "~$sales.xlsx").write_bytes(b"\x05owner\0")
    gathered = read({"path": "*.???x"})
    minutes, sales = gathered.items
    assert (minutes.text.strip(), minutes.exact, sales.exact, gathered.gaps) == (
        "The board met.",
        False,
        True,
        [],
    )
    assert "Blue kettle,12" in sales.text


def test_another_tasks_latest_report(read, db):
    assert 'no task "daily"' in read({"task": "daily"}).coverage[0].error
    db.home.tasks.mkdir()
    db.home.task_file("daily").touch()
    assert "briefd run daily" in read({"task": "daily"}).coverage[0].error

    for words in ("Earlier", "Latest"):
        ended = {"status": Status.SUCCEEDED, "finished_at": now() - timedelta(days=2)}
        page = f"<html><head><style>p {{}}</style></head><a href='https://example.org/a'>{words}</a></html>"
        keep_report(db, create_run(db, "daily", Trigger.MANUAL, **ended).id, "reports/daily/a.html", page)
    create_run(db, "daily", Trigger.MANUAL, status=Status.FAILED)
    (item,) = read({"task": "daily"}).items
    assert (item.text, item.links) == ("[Latest](https://example.org/a)", ["https://example.org/a"])
    assert "older than max_age" in read({"task": "daily", "max_age": "1d"}).coverage[0].error


def test_a_broken_database_is_not_blamed_on_a_source(read, db):
    db.execute("DROP TABLE runs")
    with pytest.raises(StorageError):
        read({"task": "daily"})
