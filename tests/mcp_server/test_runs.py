"""A run that an assistant starts."""

import os
import signal
import threading

import pytest

from tests.support.assistant import connected
from tests.support.home import wait_for
from tests.support.provider import say
from tests.support.serving import ended, serve


@pytest.fixture
def let_answer(provider):
    """The model answers once this is called."""
    allowed = threading.Event()
    provider.respond = lambda _: allowed.wait() and say("A report.")
    yield allowed.set
    allowed.set()


@pytest.mark.parametrize("has_a_daemon", [False, True])
def test_a_run_gives_its_id_at_once_and_outlives_the_server(home, hook, let_answer, has_a_daemon):
    home.task(notify=[hook.channel])
    if has_a_daemon:
        serve(home)
    with connected(home) as assistant:
        started = assistant.call("run", task="brief")
        assert assistant.call("outcome", run=started["id"], wait=0.3)["status"] == "running"
        assert "never overlaps" in assistant.refusal("run", task="brief")
        assert assistant.call("list")["daemon_running"] is has_a_daemon
    let_answer()
    (run,) = wait_for(lambda: ended(home, "--status", "succeeded"))
    assert [each["id"] for each in home.runs()] == [run["id"]] == [started["id"]]
    wait_for(lambda: hook.accepted)


def test_a_paused_task_runs_and_a_dry_run_sends_nothing(home, provider, hook, assistant):
    home.task(notify=[hook.channel])
    home.card("other")
    provider.respond = lambda _: say("A report.")
    assistant.call("pause", task="brief")
    trial = assistant.finish(dry_run=True, model="other")
    assert (trial["trigger"], trial["model"], home.reports(), hook.received) == ("dry_run", "other", [], [])
    assert "A report." in assistant.call("report", run=trial["id"])["text"]
    assert assistant.finish()["status"] == "succeeded"


def test_a_run_whose_process_dies_is_explained_and_continued(home, provider, let_answer, assistant):
    home.task(sources=[{"command": ["sh", "-c", f"echo $PPID > {home.root}/pid; echo Some news."]}])
    started = assistant.call("run", task="brief")
    wait_for(lambda: provider.requests)
    os.kill(int((home.root / "pid").read_text()), signal.SIGKILL)
    wait_for(lambda: "Its process died" in str(assistant.call("outcome", run=started["id"])["message"]))
    let_answer()
    continued = assistant.finish()
    assert (continued["id"], continued["status"]) == (started["id"], "succeeded")


def test_a_runs_command_cannot_print_what_is_in_env(home, assistant):
    home.write(".env", "GREETING=good morning to you")
    home.task(sources=[{"command": ["sh", "-c", "printenv GREETING >&2; exit 1"]}])
    assert "***" in assistant.finish()["message"]
    assert "good morning" not in assistant.heard
