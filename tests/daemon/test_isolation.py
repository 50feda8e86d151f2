"""One task's input never stops another task."""

import signal
import sys
from pathlib import Path

from filelock import FileLock

from tests.support.home import wait_for
from tests.support.processes import children
from tests.support.provider import say
from tests.support.serving import ended, schedule_soon, serve

# Parsing takes time by the square of the depth: here, many minutes.
SLOW_PAGE = "<html><body>" + "<div>a" * 1_000_000
HOLD_A_LOCK = """
import fcntl, time
fcntl.flock(held := open("held", "w"), fcntl.LOCK_EX)
open("ready", "w")
time.sleep(600)
"""


def test_slow_pages_hold_up_neither_another_task_nor_sigterm(home, provider):
    provider.respond = lambda seen: say("The news.")
    home.write("slow.html", SLOW_PAGE)
    home.write("quick.html", "<html><body>Open today</body></html>")
    daemon = serve(home)
    schedule_soon(home, "slow", sources=[{"path": "slow.html"}] * 3)
    wait_for(lambda: "Starting slow" in home.output)
    schedule_soon(home, "quick", sources=[{"path": "quick.html"}])

    assert [(run["task"], run["status"]) for run in wait_for(lambda: ended(home))] == [("quick", "succeeded")]
    parsers = children(daemon.pid)
    daemon.terminate()
    assert daemon.wait(10) == 0
    assert parsers
    wait_for(lambda: not any(map(is_running, parsers)))


def is_running(pid: int) -> bool:
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False


def test_a_slow_page_costs_only_its_source(home, provider):
    provider.script(say("The news."))
    home.write("slow.html", SLOW_PAGE)
    home.write("quick.txt", "Open today")
    home.task(sources=[{"path": "slow.html"}, {"path": "quick.txt"}], timeout="20s")
    run = home.run()
    assert run["status"] == "degraded"
    assert run["message"].startswith("slow.html could not be read: the time for sources ran out")


def test_a_page_that_takes_too_much_memory_costs_only_its_source(home):
    home.write("huge.html", "<html><body>" + "<p>a" * 4_900_000)
    home.task(sources=[{"path": "huge.html"}])
    assert "limit of 1 GB of memory" in home.run()["message"]


def test_an_idle_parser_is_let_go(home, provider):
    provider.script(say("The news."))
    home.write("a.txt", "Open today")
    daemon = serve(home)
    schedule_soon(home, sources=[{"path": "a.txt"}])
    wait_for(lambda: children(daemon.pid))
    wait_for(lambda: not children(daemon.pid))
    assert wait_for(lambda: ended(home))[0]["status"] == "succeeded"


def test_a_command_and_its_children_die_with_the_daemon(home):
    daemon = serve(home)
    schedule_soon(
        home, sources=[{"command": ["sh", "-c", '"$0" -c "$1"; true', sys.executable, HOLD_A_LOCK]}]
    )
    wait_for((home.root / "ready").exists)
    daemon.send_signal(signal.SIGKILL)
    with FileLock(home.root / "held", timeout=20) as lock:
        assert lock.is_locked
