"""`briefd search`, and how its index is kept."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from briefd.config.home import Home
from briefd.control.opening import open_to_act
from briefd.daemon.pruning import prune
from briefd.store.indexed_reports import move_passages
from briefd.store.opening import open_database
from tests.support.archive import CHIP, OTTERS, day, old_report, publish_brief
from tests.support.home import cli, wait_for
from tests.support.postgres import new_database
from tests.support.provider import say, write
from tests.support.serving import schedule_soon, serve
from tests.support.site import rss

pytestmark = pytest.mark.xdist_group("postgres")


def passages(home, *arguments):
    return [each["passage"] for each in home.json("search", *arguments)]


def urls(home, *arguments):
    return [each["url"] for each in home.json("search", *arguments)]


def sql(home, statement):
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        return db.execute(statement).fetchall()


def prune_all_but_the_latest(home):
    with closing(open_database(Home(home.root))) as db:
        prune(db, timedelta(0))


@pytest.mark.parametrize("language", [None, "zh"])
@pytest.mark.parametrize("ending", ["html", "md", "json", "txt"])
@pytest.mark.parametrize("kind", [{}, {"top": None, "each": "Sum it up."}], ids=["brief", "digest"])
def test_a_story_is_found_once_with_its_link_and_the_frame_is_not(home, provider, kind, ending, language):
    run = publish_brief(
        home, provider, output=f"{{date}}.{ending}", description="Gazette", language=language, **kind
    )

    [story] = home.json("search", "factories")
    assert (story["run"], story["task"], story["date"]) == (run["id"], "brief", day(0))
    assert story["url"] == CHIP["link"] and "Wildlife" not in story["passage"]
    assert urls(home, "chips") == [CHIP["link"]]
    [item] = home.json("search", "lithography")
    assert (item["url"], item["source"]) == (CHIP["link"], "Post")
    for frame in ("Gazette", "briefd", "scripted", "font", "sources", "items", day(0)[:4], "来源", "https"):
        assert passages(home, frame) == [], frame


PAGE = f"""<html><head><style>.walrus {{ color: red }}</style></head><body><nav>Walrus</nav><h2>Industry</h2>
<div class="card"><h3>Silicon</h3><p>A factory opened.</p><a href="{CHIP["link"]}">Read more</a></div>
<h2>Briefly</h2><ul><li><p>Rain is due.</p></li></ul><svg><text>Walrus</text></svg>
<footer>Walrus Press</footer></body></html>"""
OWN = {
    "page.html": PAGE,
    "list.md": f"## News\n\n- [A factory opened]({CHIP['link']})\n- Rain is due.\n",
    "headed.md": f"**[A long headline about Saxony]({CHIP['link']})**\n\nA factory opened.\n\n# Weather\n\nRain.\n",
    "plain.txt": f"A factory opened.\n{CHIP['link']}\n\nRain is due.\n",
    "data.json": json.dumps(
        {"top": [{"title": "A factory", "link": CHIP["link"]}], "notes": ["Rain is due."]}
    ),
}


@pytest.mark.parametrize("name", OWN)
def test_a_models_own_file_gives_each_passage_its_own_link_and_only_cited_items(home, provider, name):
    home.write("feed.xml", rss([CHIP, OTTERS]))
    home.task(output=name, tools=["file_write"], sources=[{"path": "feed.xml"}])
    provider.script(write(name, OWN[name]), say("Done."))
    assert home.run()["status"] == "succeeded"

    assert urls(home, "factory") == urls(home, "lithography") == [CHIP["link"]]
    assert urls(home, "rain") == [None]
    assert passages(home, "otters") == passages(home, "walrus") == []


def test_trials_are_not_found(home, provider):
    home.task()
    provider.script(say("Real walruses."), say("Dry walruses."), say("Replayed walruses."))
    real = home.run()
    home.run("brief", "--dry-run")
    home.json("replay", real["id"])
    assert passages(home, "walrus") == ["Real walruses."]


LINES = [
    "Zürich cafés sell one chip.",
    "GPT-5 writes C++ for 40,000 companies.",
    "GPT-4 scored 5 in C.",
    "英伟达发布了新的AI芯片。",
    "照片里的灯芯。",
    "Cats and dogs are running near Nvidia's viruses, says the news.",
]
# What is typed, with the lines that it finds.
FINDS = [
    (["CHIPS", "zurich CAFE", "Zürich", '"chip', "chip*", "-chip", "chip\0", "ｃｈｉｐ", "(chip):^"], [0]),
    (["C++", "40000", "company", "writing"], [1]),
    (["芯片", "英伟达", "英伟达芯片", "ai 芯片", "AI芯片", "芯片\ud83d"], [3]),
    (["cats AND dog", "NEAR(cats, dogs)", "run", "nvidia", "virus"], [5]),
    (["chi*", "chip OR cats", "chip NOT cats", "%", "'", '""', "*", "\\", "_", " ", "", "new"], []),
    (["GPT-5"], [1, 2]),
    (["C"], [2]),
    (["芯"], [3, 4]),
    (["x" * 5000, " ".join(map(str, range(600)))], []),
]


@pytest.mark.usefixtures("either_database")
def test_whatever_is_typed_is_words(home):
    old_report(home, "\n\n".join(LINES))
    expected = {typed: lines for spellings, lines in FINDS for typed in spellings}
    assert {typed: [LINES.index(each) for each in passages(home, typed)] for typed in expected} == expected


@pytest.mark.usefixtures("either_database")
def test_the_best_come_first_and_then_the_newest_whenever_they_were_indexed(home):
    old_report(home, "A chip, newest.", 1)
    old_report(home, "A chip, of another task.", 3, task="other")
    assert len(passages(home, "chip")) == 2
    old_report(home, "A chip, older.", 2)
    old_report(home, "## Chip prices\n\nThey fell.", 400)
    old_report(home, "\n\n".join(f"A chip, number {number}." for number in range(600)), 100)

    newest = ["A chip, newest.", "A chip, older.", "A chip, of another task."]
    assert passages(home, "chip", "--limit", 4) == ["Chip prices\nThey fell.", *newest]
    assert passages(home, "chip", "--since", "10d") == newest
    assert passages(home, "chip", "--task", "other") == newest[2:]
    assert len(passages(home, "chip", "--limit", 1000)) == 604


def test_a_wrong_task_or_option_is_named(home):
    home.task()
    assert 'Did you mean "brief"?' in home.cli("search", "chip", "--task", "brif").err
    assert "There is no option --tsak" in home.cli("search", "chip", "--tsak", "brief").err


def test_no_secret_reaches_the_index(home, provider):
    home.write(".env", "SHOP_KEY=zq81vault77\nFEED_PART=k3x9plumx7q2w8e4r6t1\n")
    home.task("old", sources=[{"url": "http://127.0.0.1:9/${FEED_PART}"}])
    old_report(home, "<p>Locker zq81<b>vault77</b> and k3x9plumx7q2w8e4r6t1</p>", task="old", ending="html")
    home.write("feed.xml", rss([CHIP | {"description": "Locker zq81vault77"}]))
    home.task(sources=[{"path": "feed.xml"}], output="a.md")
    provider.script(say(f"[A plant]({CHIP['link']}) has the code zq81vault77."))
    home.run()
    (home.root / "reports/old/env.txt").symlink_to(home.root / ".env")

    assert len(passages(home, "locker")) == 2
    stored = str(sql(home, "SELECT * FROM passages"))
    assert [word for word in ("vault77", "plumx", "SHOP") if word in stored] == []


def test_a_release_before_the_index_has_its_reports_found(home):
    (home.root / "state").mkdir()
    shutil.copy(Path(__file__).parents[1] / "store/released/0001/briefd.db", home.root / "state")
    [published] = [run["id"] for run in home.runs() if run["report"]]
    assert {each["run"] for each in home.json("search", "潮汐")} == {published}


def test_a_pruned_run_keeps_its_passages_and_one_that_is_not_indexed_is_not_pruned(home, provider):
    first = publish_brief(home, provider, output="latest.html")
    home.task()
    provider.script(say("Later."))
    home.run()
    sql(home, "DELETE FROM passages")
    sql(home, "DELETE FROM indexed_reports")

    prune_all_but_the_latest(home)
    assert [each["run"] for each in home.json("search", "lithography")] == [first["id"]]
    prune_all_but_the_latest(home)
    assert [each["run"] for each in home.json("search", "lithography")] == [None]
    assert len(passages(home, "factory")) == 1


def test_a_report_that_cannot_be_indexed_is_published_and_found_later(home, provider):
    home.runs()
    sql(home, "CREATE TRIGGER broken BEFORE INSERT ON passages BEGIN SELECT no_such_function(); END")
    run = publish_brief(home, provider)
    assert run["status"] == "succeeded" and Path(run["report"]).exists()
    failed = home.cli("search", "factory", "--json")
    assert failed.json == [] and "Search may lack some reports" in failed.err

    sql(home, "DROP TRIGGER broken")
    assert urls(home, "factory") == [CHIP["link"]]


def test_a_file_that_cannot_be_read_as_a_report_keeps_no_other_out(home):
    old_report(home, '{"title": 1, "date": 1, "gaps": 1, "label": 1, "items": [1]}', 1, ending="json")
    old_report(home, b"\0walrus", 2, ending="png")
    old_report(home, "A walrus.", 3)
    found = home.cli("search", "walrus", "--json")
    assert len(found.json) == 1 and f"{day(1)}.json cannot be searched" in found.err


def test_the_daemon_indexes_old_files_and_new_reports_by_itself(home, provider):
    old_report(home, "An old walrus.")
    provider.script(say("A new walrus."))
    serve(home)
    schedule_soon(home)
    wait_for(lambda: sql(home, "SELECT text FROM passages") == [("An old walrus.",), ("A new walrus.",)])


@pytest.mark.usefixtures("either_database")
def test_a_forgotten_report_stays_out(home, provider):
    run, file = publish_brief(home, provider), old_report(home, "An old factory.")
    assert home.cli("forget", file).code == 0
    assert urls(home, "factory") == [CHIP["link"]]
    assert home.cli("forget", run["id"][:8]).code == 0
    assert passages(home, "factory") == passages(home, "lithography") == []
    assert "no published report" in home.cli("forget", "reports/brief/none.md").err


@pytest.mark.usefixtures("either_database")
@pytest.mark.usefixtures("either_database")
def test_a_renamed_task_is_found_once_under_its_new_name(home, provider):
    publish_brief(home, provider)
    old_report(home, "Old lithography.")
    before = home.json("search", "lithography")
    assert home.cli("tasks", "rename", "brief", "daily").code == 0
    after = home.json("search", "lithography", "--task", "daily")
    assert [each["report"] for each in after] == [each["report"].replace("brief", "daily") for each in before]
    assert len(after) == 2


def test_passages_move_with_a_renamed_task_also_if_its_files_were_met_first(home):
    old_report(home, "A walrus.")
    assert len(passages(home, "walrus")) == 1
    (home.root / "reports/brief").rename(home.root / "reports/daily")
    passages(home, "walrus")
    with closing(open_to_act(home.root).db) as db:
        move_passages(db, "brief", "daily")
    assert [each["report"] for each in home.json("search", "walrus")] == [f"reports/daily/{day(200)}.md"]


def test_copies_of_the_database_carry_the_index_both_ways(home, provider, tmp_path):
    publish_brief(home, provider)
    old_report(home, "Old lithography.")
    expected = home.json("search", "lithography")
    shutil.rmtree(home.root / "reports")
    assert len(expected) == 2

    def restored():
        other = tmp_path / "other"
        shutil.rmtree(other, ignore_errors=True)
        for folder in ("tasks", "state", "config"):
            (other / folder).mkdir(parents=True)
        (other / "config/briefd.toml").write_text('timezone = "UTC"')
        assert home.cli("backup", other / "state/briefd.db").code == 0
        return cli("search", "lithography", "--json", "--home", other).json

    assert restored() == expected
    home.settings(database_url=new_database())
    assert home.cli("copy-database").code == 0
    assert home.json("search", "lithography") == restored() == expected


def test_since_takes_a_date(home):
    for days_ago in (3, 2):
        old_report(home, "A walrus.", days_ago)
    assert [each["date"] for each in home.json("search", "walrus", "--since", day(2))] == [day(2)]
    assert home.cli("search", "walrus", "--since", "2027-02-30").code == 2
