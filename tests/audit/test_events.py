"""Typed events on their way into the ledger and back."""

import json
import sqlite3
from contextlib import closing

from tests.support.home import wait_for
from tests.support.provider import say, stall
from tests.support.site import rss


def test_a_secret_that_spells_one_of_our_own_words_spoils_no_event(home, provider):
    # In processes of their own, since a secret stays one for as long as its process lives.
    home.write(".env", "A_TOKEN=source_down\nB_TOKEN=degraded\nC_TOKEN=coverage\n")
    home.write("here.txt", "news")
    home.task(sources=[{"path": "here.txt"}, {"path": "gone.txt"}])
    provider.script(say("News."))
    assert home.start("run", "brief").wait(60) == 0
    home.write(".env", "")

    assert "gone.txt could not be read" in home.json("why", "brief")["chain"][0]["message"]


def test_codes_that_format_0001_sealed_or_that_are_unknown_are_read(home, provider, monkeypatch):
    monkeypatch.setenv("SEALED_WORD", "succeeded")
    home.card(cost_input=None)
    home.task()
    provider.script(say("News."))
    home.run()
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        db.execute("UPDATE events SET data = replace(data, 'succeeded', '[secret:SEALED_WORD]')")
        db.execute("UPDATE events SET data = replace(data, 'unpriced_model', 'from_a_later_release')")

    assert home.json("transcript", "brief")[-1]["title"] == "Report ready: succeeded"
    assert home.runs()[0]["warnings"][0]["code"] == "from_a_later_release"


def test_a_damaged_event_is_named_and_costs_no_other_run(home, provider):
    home.task()
    provider.respond = lambda seen: say("News.")
    damaged = home.run()["id"]
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        db.execute("""UPDATE events SET data = '{"items": [{}], "coverage": []}' WHERE kind = 'gathered'""")

    outcome = home.cli("transcript", damaged)

    assert outcome.code == 1
    assert f"of run {damaged} cannot be read (items.0.source: Field required)" in outcome.err
    assert (home.run()["status"], home.cli("why", "brief").code) == ("succeeded", 0)


def test_an_answer_stays_with_its_item_wherever_that_stands(home, provider):
    home.write("feed.xml", rss([{"title": name, "description": f"About {name}."} for name in "abc"]))
    home.task(instruction=None, each="Summarise.", output="digest.json", sources=[{"path": "feed.xml"}])

    def summary(seen):
        return say(f"On {seen.messages[0]['text'].split('About ')[1][0]}.")

    provider.respond = lambda seen: stall() if "About b" in seen.messages[0]["text"] else summary(seen)
    process = home.start("run", "brief")
    wait_for(lambda: "[2/3]" in home.output and len(provider.requests) == 3)
    process.kill()
    process.wait()
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        gathered = json.loads(db.execute("SELECT data FROM events WHERE kind = 'gathered'").fetchone()[0])
        a, b, c = gathered["items"]
        db.execute(
            "UPDATE events SET data = ? WHERE kind = 'gathered'",
            [json.dumps(gathered | {"items": [b, c, a]})],
        )
    provider.respond = summary
    home.run()

    items = json.loads(home.cli("report", "brief").out)["items"]
    assert [(item["title"], item["summary"]) for item in items] == [(name, f"On {name}.") for name in "bca"]
    assert len(provider.requests) == 4
