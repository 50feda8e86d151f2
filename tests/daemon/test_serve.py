"""The real daemon, in a process of its own."""

import os
import signal
import sqlite3
import sys
from contextlib import closing
from datetime import datetime

import pytest

from tests.support.home import wait_for
from tests.support.provider import error, say, stall
from tests.support.serving import CHUNKS, PAGE, ended, next_chunk, schedule_soon, serve

WRITER = {"tools": ["file_write"], "output": "page.html"}
OVERLOADED = error(503, {"error": {"message": "Overloaded"}}, {"retry-after": "0"})


def stall_once_at(provider, chunk):
    stalls = [stall()]
    provider.respond = lambda seen: (
        stalls.pop() if stalls and len(seen.results) == chunk else next_chunk(seen)
    )


def test_a_due_task_is_published_and_delivered(home, provider, hook):
    provider.script(say("The news."))
    assert home.cli("status").code == 1
    daemon = serve(home)
    slot = schedule_soon(home, notify=[hook.channel], ping=hook.url)

    (run,) = wait_for(
        lambda: [run for run in home.runs() if [d["status"] for d in run["deliveries"]] == ["sent"]]
    )
    assert (run["status"], datetime.fromisoformat(run["scheduled_for"])) == ("succeeded", slot)
    wait_for(lambda: len(hook.received) == 3)
    assert sorted(message.path for message in hook.received) == ["/hook", "/hook", "/hook/start"]
    assert home.json("status")["pid"] == daemon.pid
    assert home.start("serve").wait() == 2
    assert "serving this home already" in home.output
    daemon.terminate()
    assert daemon.wait(10) == 0
    assert home.cli("status").code == 1


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_run_goes_on_and_only_the_request_in_flight_is_paid_again(home, provider, stop):
    home.card(cost_input=2, cost_output=100, max_tokens=100_000)
    stall_once_at(provider, 3)
    daemon = serve(home)
    schedule_soon(home, **WRITER)
    wait_for(lambda: len(provider.requests) == 4)
    daemon.send_signal(stop)
    daemon.wait(10)
    assert [run["status"] for run in home.runs()] == ["queued"]

    serve(home)
    (run,) = wait_for(lambda: ended(home))
    assert run["status"] == "succeeded"
    assert [file.read_text() for file in home.reports()] == [PAGE]
    assert len(provider.requests) == len(CHUNKS) + 2
    assert provider.requests[3].messages == provider.requests[4].messages


def test_a_stop_while_the_libraries_load_is_no_crash(home, tmp_path):
    (tmp_path / "httpcore2.py").write_text("import time; time.sleep(60)")
    slow_disk = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    daemon = serve(home, env=os.environ | {"PYTHONPATH": slow_disk})
    schedule_soon(home)
    wait_for(lambda: [run["status"] for run in home.runs()] == ["running"])
    daemon.terminate()
    assert daemon.wait(10) == 0
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db:
        assert db.execute("SELECT status FROM runs").fetchall() == [("queued",)]


def test_a_killed_manual_run_blocks_nothing_and_the_next_one_continues_it(home, provider):
    home.task(**WRITER)
    stall_once_at(provider, 2)
    first = home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 3)
    assert home.run()["cause"] == "overlap"
    first.kill()
    first.wait()
    assert home.run()["status"] == "succeeded"
    assert [file.read_text() for file in home.reports()] == [PAGE]
    assert len(provider.requests) == len(CHUNKS) + 2


@pytest.mark.parametrize(("stop", "keys"), [(signal.SIGINT, {}), (signal.SIGKILL, {"catch_up": False})])
def test_a_manual_run_that_cannot_go_on_ends_interrupted(home, provider, stop, keys):
    home.task(**keys)
    provider.script(stall())
    process = home.start("run", "brief")
    wait_for(lambda: provider.requests)
    process.send_signal(stop)
    process.wait(10)
    assert [(run["status"], run["cause"]) for run in home.runs()] == [("failed", "interrupted")]
    assert "Traceback" not in home.output


def test_a_run_that_keeps_killing_the_process_is_given_up(home):
    home.task(sources=[{"command": [sys.executable, "-c", "import os; os.kill(os.getppid(), 9)"]}])
    assert home.start("run", "brief").wait() == -9
    assert [home.start("serve").wait(30) for _ in range(3)] == [-9] * 3
    daemon = serve(home)
    (run,) = wait_for(lambda: ended(home))
    assert (run["cause"], daemon.poll()) == ("interrupted", None)


def test_a_retry_survives_a_restart(home, provider):
    provider.respond = lambda seen: OVERLOADED
    daemon = serve(home)
    schedule_soon(home, retry_delay="4s")
    wait_for(
        lambda: [run for run in home.runs() if (run["status"], run["cause"]) == ("queued", "provider_error")]
    )
    daemon.kill()
    provider.respond = lambda seen: say("The news.")
    serve(home)
    (run,) = wait_for(lambda: ended(home))
    assert (run["status"], run["cause"], run["attempt"]) == ("succeeded", None, 2)


def test_a_bad_key_is_not_retried_alerts_once_and_recovers_when_env_is_edited(home, provider, hook):
    home.settings(alert=[hook.channel])
    home.card(api_key_env="SCRIPTED_KEY")
    home.write(".env", "SCRIPTED_KEY=the-wrong-one\n")
    home.task(schedule="every 3s")
    refusal = error(401, {"error": {"message": "Incorrect API key provided"}})
    provider.respond = lambda seen: say("News.") if "the-right-one" in str(seen.headers.values()) else refusal
    serve(home)
    failed = wait_for(lambda: len(runs := home.runs("--status", "failed")) > 1 and runs)
    assert {(run["cause"], run["attempt"]) for run in failed} == {("auth", 1)}
    assert "auth" in home.cli("status").out
    home.write(".env", "SCRIPTED_KEY=the-right-one\n")
    wait_for(lambda: "brief has recovered" in hook.titles)
    (alert,) = (message.json for message in hook.received if message.json["title"] == "brief failed: auth")
    assert f"briefd why {failed[-1]['id']}" in alert["message"]


def test_a_new_cause_is_told_although_an_alert_stands(home, provider, hook):
    home.task(alert=[hook.channel])
    for status in (402, 402, 401, 402, 401):
        provider.script(error(status, {"error": {"message": "No."}}))
        home.run()
    assert hook.titles == ["brief failed: quota", "brief failed: auth"]


def test_broken_edits_keep_the_last_good_version_across_a_restart(home, provider, hook):
    provider.respond = lambda seen: say("News.")
    home.task(schedule="every 2s", alert=[hook.channel])
    daemon = serve(home)
    home.write("tasks/brief.toml", 'instruction = "Write."\nshedule = "every 2s"\n')
    wait_for(lambda: "tasks/brief.toml does not load" in hook.titles)
    home.card(max_tokens="8k")
    home.write("config/briefd.toml", "default_model = ")
    daemon.terminate()
    daemon.wait()
    before = len(home.runs("--status", "succeeded"))

    serve(home)
    wait_for(lambda: len(home.runs("--status", "succeeded")) > before)
    told = home.cli("status").out
    assert all(part in told for part in ('"schedule"', "8k", "briefd.toml"))
    assert "last good version" in home.output
    home.task(schedule="every 2s", alert=[hook.channel])
    wait_for(lambda: "tasks/brief.toml loads again" in hook.titles)
    assert hook.titles.count("tasks/brief.toml does not load") == 1


def test_odd_files_are_reported_and_stop_no_other_task(home, provider, hook):
    provider.respond = lambda seen: say("News.")
    home.task(schedule="every 2s", alert=[hook.channel])
    home.task("far", schedule="9999-12-31 23:59", timezone="America/New_York")
    home.task(os.fsdecode(b"caf\xe9"), schedule="@daily")
    home.write(".env", "SOME_KEY=a\0b\n")
    serve(home)
    wait_for(lambda: home.runs("--status", "succeeded"))
    wait_for(lambda: sum(title.endswith("does not load") for title in hook.titles) == 3)
    assert len([matter for matter in home.json("status")["attention"] if "Rename" in matter["message"]]) == 1


def test_pausing_a_task_drops_its_retry(home, provider):
    def pause_and_fail(seen):
        with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
            db.execute("UPDATE tasks SET paused = 1")
        return OVERLOADED

    provider.respond = pause_and_fail
    serve(home)
    schedule_soon(home, retry_delay="1s")
    (run,) = wait_for(lambda: ended(home))
    assert (run["cause"], len(provider.requests)) == ("provider_error", 5)
    assert "turned off" in run["message"]


def test_a_locked_database_fails_the_run_and_the_alert_still_goes_out(home, provider, hook):
    serve(home)
    with closing(sqlite3.connect(home.root / "state/briefd.db", check_same_thread=False)) as rival:

        def lock_and_answer(seen):
            rival.execute("BEGIN IMMEDIATE")
            return say("News.")

        provider.respond = lock_and_answer
        schedule_soon(home, alert=[hook.channel])
        wait_for(lambda: "brief failed: storage" in hook.titles, 90)
        provider.respond = lambda seen: say("News.")
    (run,) = wait_for(lambda: ended(home))
    assert (run["cause"], home.reports()) == ("storage", [])
    schedule_soon(home, alert=[hook.channel])
    wait_for(lambda: "brief has recovered" in hook.titles)
    assert hook.titles.count("brief failed: storage") == 1


def test_reports_that_cannot_be_written_fail_the_run_and_the_daemon_goes_on(home, provider, hook):
    provider.respond = lambda seen: say("News.")
    # Unlike a read-only folder, a file in the folder's place stops root too.
    blocker = home.write("reports", "")
    home.task(schedule="every 3s", alert=[hook.channel])
    serve(home)
    # The daemon's own check may have warned of it first.
    wait_for(lambda: "brief failed: storage" in hook.titles)
    assert home.runs("--status", "failed")[-1]["cause"] == "storage"
    blocker.unlink()
    wait_for(lambda: home.runs("--status", "succeeded"))


def test_a_full_disk_fails_the_run_with_no_partial_report_and_alerts(home, provider, hook):
    resource = pytest.importorskip("resource")
    home.card(max_tokens=1_000_000, context_window=2_000_000)
    home.task(alert=[hook.channel])
    provider.script(say("word " * 200_000))
    home.runs()

    def no_file_over_500_kb():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    assert home.start("run", "brief", preexec_fn=no_file_over_500_kb).wait() == 1
    assert hook.titles == ["brief failed: storage"]
    assert home.reports() == []
    assert "Traceback" not in home.output
