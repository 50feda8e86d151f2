"""Two daemons with homes of their own and one PostgreSQL database."""

import signal
import threading

import pytest

from tests.support.home import UserHome, wait_for
from tests.support.inbox import Webhook
from tests.support.postgres import new_database, restart_server
from tests.support.provider import say
from tests.support.serving import CHUNKS, PAGE, ended, next_chunk, schedule_soon, serve

pytestmark = pytest.mark.xdist_group("postgres")


@pytest.fixture
def nodes(home, provider, tmp_path):
    other, url = UserHome(tmp_path / "other", provider.url), new_database()
    for node in (home, other):
        node.settings(database_url=url)
    yield home, other
    other.stop_processes()


@pytest.fixture
def held(provider):
    """The fourth request is held until this is set."""
    release = threading.Event()

    def respond(seen):
        if len(provider.requests) == 4:
            release.wait(120)
        return next_chunk(seen)

    provider.respond = respond
    yield release
    release.set()


def begin_on_first(nodes, provider, hook):
    """Start a run on the first node, and only then start the second."""
    first, second = nodes
    daemon = serve(first)
    schedule_soon(first, tools=["file_write"], output="page.html", notify=[hook.channel])
    second.write("tasks/brief.toml", (first.root / "tasks/brief.toml").read_text())
    wait_for(lambda: len(provider.requests) == 4)
    serve(second)
    return daemon


def test_each_slot_runs_once_and_any_node_shows_its_report(nodes, provider):
    provider.respond = lambda seen: say("News.")
    for node in nodes:
        for name in "abc":
            node.task(name, schedule="every 2s", output="{date}.md")
    daemons = [serve(node) for node in nodes]
    wait_for(lambda: all(any(node.reports(name) for name in "abc") for node in nodes), 90)
    for name in "abc":
        nodes[0].cli("tasks", "pause", name)
    wait_for(lambda: len(ended(nodes[0])) == len(nodes[0].runs()))
    runs = nodes[1].runs("--status", "succeeded")
    assert (
        len(provider.requests)
        == len(runs)
        == sum(len(node.reports(name)) for node in nodes for name in "abc")
    )
    assert {node.cli("report", run["id"]).out for node in nodes for run in runs} == {"News."}
    for daemon in daemons:
        daemon.terminate()
    assert [daemon.wait(10) for daemon in daemons] == [0, 0]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGSTOP])
def test_another_node_finishes_the_run_of_one_that_died_or_froze(nodes, provider, held, stop):
    first, second = nodes
    with Webhook() as hook:
        daemon = begin_on_first(nodes, provider, hook)
        daemon.send_signal(stop)
        held.set()
        (run,) = wait_for(lambda: ended(second), 60)
        if stop == signal.SIGSTOP:
            daemon.send_signal(signal.SIGCONT)
            wait_for(lambda: "taken over" in first.log or "LeaseLost" in first.log)
        wait_for(lambda: [delivery["status"] for delivery in second.runs()[0]["deliveries"]] == ["sent"])
        assert len(hook.received) == 1
    assert run["status"] == "succeeded"
    assert ([file.read_text() for file in second.reports()], first.reports()) == ([PAGE], [])
    assert len(provider.requests) == len(CHUNKS) + 2


def test_a_run_and_the_next_slot_survive_a_database_restart(nodes, provider, held):
    with Webhook() as hook:
        begin_on_first(nodes, provider, hook)
        threading.Timer(0.2, held.set).start()
        restart_server()
        (run,) = wait_for(lambda: ended(nodes[1]), 60)
    assert (run["status"], nodes[1].cli("report", run["id"]).out) == ("succeeded", PAGE)
    provider.respond = lambda seen: say("News.")
    for node in nodes:
        node.task("later", schedule="every 2s")
    wait_for(lambda: nodes[0].runs("later", "--status", "succeeded"))


def test_the_daily_limit_holds_across_nodes(nodes, provider):
    for node in nodes:
        node.write(
            "config/briefd.toml", "daily_cost_limit = 0.01\n" + (node.root / "config/briefd.toml").read_text()
        )
        node.card(cost_input=0, cost_output=100)
        node.task()
    provider.respond = lambda seen: say("x" * 180)
    assert [node.run()["cause"] for node in nodes] == [None, "cost_limit"]


def test_a_sqlite_home_is_copied_whole(home, provider):
    provider.respond = next_chunk
    home.write("feed.txt", "Text with a [secret:LOOK_ALIKE] in it.")
    home.task(tools=["file_write"], output="page.html", sources=[{"path": "feed.txt"}], schedule="@daily")
    run = home.run()
    home.cli("tasks", "pause", "brief")

    def everything():
        return [
            home.json(*command) for command in (["runs"], ["audit"], ["tasks"], ["transcript", run["id"]])
        ]

    before = everything()
    home.settings(database_url=new_database())
    assert home.json("copy-database")["runs"] == 1
    assert everything() == before
    assert home.run()["status"] == "succeeded"
    assert "has runs already" in home.cli("copy-database").err


def test_a_home_without_the_files_sees_what_needs_attention_on_a_node(nodes, provider):
    node, observer = nodes
    node.task()
    node.write(".env", "not = 'closed\n")
    serve(node)
    schedule_soon(node, retries=0, sources=[{"path": "gone.txt"}])
    wait_for(lambda: ended(observer))

    assert [each["message"] for each in observer.json("status")["attention"]] == [
        ".env does not load on another node. `briefd check` there says why.",
        "brief failed: sources_failed",
    ]
