"""Changing a task from the command line."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.run.shorthand import feed
from tests.support.home import wait_for
from tests.support.provider import say, stall
from tests.support.site import rss

FILE = """\
# My morning
schedule = "daily 07:00"  # before the train
instruction = "Write."
# notify = ["${URL}"]

# The first
[[sources]]
url = "https://a.example/feed.xml"  # good
[sources.headers]
X-Token = "abcdef123456"

# The second
[[sources]]
name = "Files"
path = "*.txt"
# the end
"""
INLINE = """\
# My morning
instruction = "Write."  # before the train
sources = [
  # The first
  { url = "https://a.example/feed.xml" },
  # The second
  { name = "Files", path = "*.txt" },
]
# the end
"""


@pytest.fixture(params=[FILE, INLINE, FILE.replace("\n", "\r\n"), FILE.removesuffix("\n")], ids=range(4))
def edit(home, request):
    """Runs a subcommand, and gives the file's values. No comment above a key may be lost."""
    file = home.write("tasks/brief.toml", request.param)

    def edit(command, *arguments):
        outcome = home.cli("tasks", command, "brief", *arguments)
        assert outcome.code == 0, outcome.err
        text = file.read_text()
        assert all(
            comment in text for comment in ("# My morning", "# before the train", "# The second", "# the end")
        )
        return tomllib.loads(text)

    return edit


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("schedule", ["weekdays 07:30"], "weekdays 07:30"),
        ("schedule", ["2031-01-05 09:00:00"], "2031-01-05 09:00:00"),
        ("retries", ["0"], 0),
        ("max_cost", ["0.5"], 0.5),
        ("enabled", ["false"], False),
        ("description", ["2027"], "2027"),
        ("description", ['He said "no" # twice\nC:\\new'], 'He said "no" # twice\nC:\\new'),
        ("exclude", ["ads", "早报"], ["ads", "早报"]),
        ("exclude", ['["a b"]'], ["a b"]),
        ("check_facts", ["strict"], "strict"),
    ],
)
def test_set(edit, key, typed, value):
    assert edit("set", key, *typed)[key] == value


def test_the_keys_of_a_source(edit):
    assert edit("set", "sources.1.max_items", "5")["sources"][0]["max_items"] == 5
    assert edit("set", "sources[1].headers", '{Accept = "text/xml"}')["sources"][0]["headers"] == {
        "Accept": "text/xml"
    }
    assert edit("set", "sources.2.watch", "true")["sources"][1] == {
        "name": "Files",
        "path": "*.txt",
        "watch": True,
    }
    edit("unset", "sources.1.headers")
    assert edit("unset", "sources.1.max_items")["sources"][0] == {"url": "https://a.example/feed.xml"}


def test_unset(edit):
    edit("set", "language", "zh")
    assert "language" not in edit("unset", "language")
    assert "language" not in edit("unset", "language")


@pytest.mark.parametrize("first", ["1", "https://a.example/feed.xml"])
def test_sources_come_and_go(edit, first):
    assert edit("add-source", "https://b.example/rss.xml", "--name", "B")["sources"][2]["name"] == "B"
    assert [source["name"] for source in edit("remove-source", first)["sources"]] == ["Files", "B"]
    assert edit("remove-source", "B")["sources"] == [{"name": "Files", "path": "*.txt"}]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("set", "schedule", "at dawn"), "schedule"),
        (("set", "top", "0"), "greater than 0"),
        (("set", "shedule", "daily 07:00"), 'Did you mean "schedule"'),
        (("set", "model", "nonesuch"), "nonesuch"),
        (("set", "tools", "file_wirte"), "unknown tool"),
        (("set", "keep", "1"), "must_contain, notify"),
        (("set", "name", "other"), "named by its file"),
        (("set", "sources", "[]"), "add-source"),
        (("set", "sources.3.name", "x"), "has 2 sources"),
        (("set", "sources.0.name", "x"), "has 2 sources"),
        (("set", "description", "\udcff"), "not Unicode"),
        (("unset", "instruction"), "give an instruction"),
        (("unset", "shedule"), 'Did you mean "schedule"'),
        (("unset", "sources.2.path"), "exactly one of"),
        (("add-source",), "Give one source"),
        (("add-source", "--task", "nonesuch"), "no task"),
        (("add-source", "*.txt", "--name", "Files"), "already"),
        (("remove-source", "Nonesuch"), "no source"),
        (("rename", "../out"), "cannot name a task"),
    ],
)
def test_a_mistake_changes_nothing(home, arguments, said):
    file = home.write("tasks/brief.toml", FILE)
    outcome = home.cli("tasks", arguments[0], "brief", *arguments[1:])
    assert (outcome.code, file.read_text()) == (2, FILE) and said in outcome.err


def test_a_file_with_a_bad_value_is_shown_and_can_be_mended(home):
    home.task(shedule="daily 07:00")
    assert "shedule" in home.json("tasks", "show", "brief")["problem"]
    assert home.cli("tasks", "unset", "brief", "shedule").code == 0
    assert home.json("tasks", "show", "brief")["problem"] is None


@pytest.mark.parametrize("rest", [{}, {"top": 0}])
def test_show_masks_secrets(home, rest):
    home.task(notify=["tgram://123456789:abcdefGHIJKL0123456789/55"], **rest)
    for flags in ((), ("--json",)):
        shown = home.cli("tasks", "show", "brief", *flags).out
        assert "Write the brief." in shown and "abcdefGHIJKL" not in shown


def test_edits_at_the_same_time_are_all_kept(home):
    home.task()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda n: home.start("tell", "brief", f"wish {n}").wait(), range(4))) == {0}
    assert len(home.json("tell", "brief")) == 4


def test_a_renamed_task_keeps_its_history_and_what_it_has_seen(home, provider):
    home.write("price.txt", "Price 3")
    home.task("old_", sources=[feed(home, "a"), {"path": "price.txt", "watch": True}])
    home.task("olds")
    home.task("week", sources=[{"task": "old_"}])
    provider.respond = lambda _: say("A report.")
    first, other = home.run("old_"), home.run("olds")
    home.cli("tasks", "pause", "old_")

    assert home.json("tasks", "rename", "old_", "早报")["readers"] == ["week"]

    (kept,) = home.runs("早报")
    assert kept["id"] == first["id"] and kept["report"] == str(home.reports("早报")[0])
    assert home.runs("olds")[0]["report"] == other["report"]
    assert {task["name"]: task["state"] for task in home.json("tasks")}["早报"] == "paused"
    assert home.run("早报")["status"] == "quiet"
    assert home.run("week")["status"] == "succeeded"
    assert not (home.root / "reports/old_").exists()


def test_a_rename_that_cannot_finish_changes_nothing(home, provider):
    home.task()
    home.task("week", sources=[{"task": "brief"}])
    provider.script(say("A report."))
    home.run()
    files = {file: file.read_bytes() for file in (home.root / "tasks").iterdir()}
    (home.root / "reports/new").symlink_to("nowhere")  # a folder cannot take its place

    assert home.cli("tasks", "rename", "brief", "new").code == 1

    assert {file: file.read_bytes() for file in (home.root / "tasks").iterdir()} == files
    assert len(home.runs("brief")) == 1


def test_a_name_that_is_taken_and_a_task_that_runs_are_refused(home, provider):
    for name in ("brief", "taken", "gone"):
        home.task(name)
    provider.script(say("A report."), stall())
    home.run("gone")
    home.cli("tasks", "remove", "gone")
    assert "exists already" in home.cli("tasks", "rename", "brief", "taken").err
    assert "has left runs" in home.cli("tasks", "rename", "brief", "gone").err
    home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 2)
    assert "is running" in home.cli("tasks", "rename", "brief", "new").err


def test_remove_keeps_the_reports_and_a_copy_and_spares_a_task_that_is_read(home, provider):
    file = home.write("tasks/brief.toml", 'instruction = "Write."')
    home.task("week", sources=[{"task": "brief"}])
    provider.script(say("A report."))
    home.run()
    assert "week reads the reports" in home.cli("tasks", "remove", "brief").err
    home.cli("tasks", "remove-source", "week", "brief")

    kept = home.json("tasks", "remove", "brief")["kept"]

    assert (home.root / kept).read_text() == 'instruction = "Write."' and not file.exists()
    assert len(home.reports()) == len(home.runs("brief")) == 1


def test_unquoted_words_are_a_sentence_where_the_key_takes_one(home):
    home.task()
    assert home.json("tasks", "set", "brief", "schedule", "weekdays", "08:30")["in_words"].startswith(
        "At 08:30"
    )


def test_a_site_whose_feed_the_task_has_is_not_added(home, site):
    feed = site.serve("/feed.xml", rss([]))
    page = site.serve("/", f'<html><link rel="alternate" type="application/rss+xml" href="{feed}"></html>')
    home.task(sources=[{"url": feed}])
    assert "has that source already" in home.cli("tasks", "add-source", "brief", page).err
