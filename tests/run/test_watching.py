"""Watched sources from run to run. No change is lost, and none is told twice."""

import os
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.run.shorthand import BAD_KEY, codes, outcome
from tests.support.home import wait_for
from tests.support.provider import call, calls, say, stall

PRINT_THE_FILE = [sys.executable, "-c", "print(open('out.txt').read(), end='')"]
EACH = {"instruction": None, "each": "What changed?"}


def asked(seen):
    return seen.messages[0]["text"]


def willing(seen):
    is_to_choose = "<headlines>" in asked(seen)
    return say("\n".join(re.findall(r"(?m)^(\d+)\. ", asked(seen))) if is_to_choose else "A summary.")


@pytest.fixture
def run(home, provider):
    """Runs the task, and gives all that the model was asked."""

    def run(*flags, respond=willing, status="succeeded"):
        provider.respond, before = respond, len(provider.requests)
        finished = home.run("brief", *flags)
        assert finished["status"] == status, finished["message"]
        return "\n".join(map(asked, provider.requests[before:]))

    return run


@pytest.fixture
def price(site):
    def price(amount, visitors=1):
        body = f"<h1>Pro</h1><p id=price>${amount}</p><p id=count>Visitors: {visitors}</p>"
        return site.serve("/pricing", f"<html><head><title>Pricing</title></head><body>{body}</body></html>")

    return price


@pytest.fixture
def watch(home, price):
    def watch(source=None, **keys):
        home.task(sources=[{"url": price(29), "watch": True, **(source or {})}], **keys)

    return watch


@pytest.fixture
def files(home):
    def files(source=None, **keys):
        home.write("fares/bus.txt", "Bus: 2 euros")
        home.write("fares/tram.txt", "Tram: 3 euros")
        home.task(sources=[{"path": "fares/*.txt", "watch": True, **(source or {})}], **keys)

    return files


def raise_both_fares(home):
    home.write("fares/bus.txt", "Bus: 4 euros")
    home.write("fares/tram.txt", "Tram: 5 euros")


def in_database(home, statement):
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize("keys", [{}, EACH, {"top": 3}], ids=["instruction", "each", "top"])
def test_the_baseline_then_each_change_once(watch, price, run, keys):
    watch(**keys)
    assert re.search(r"(?s)This is the baseline.*\$29", run())
    assert run(status="quiet") == ""
    for old, new in [(29, 39), (39, 29), (29, 39)]:
        price(new)
        assert f"Under: Pro\nWas: ${old}\nNow: ${new}" in run()
        assert run(status="quiet") == ""


def test_old_and_new_figures_and_links_count_as_given(home, provider, site):
    home.task(check_facts="strict", sources=[{"url": f"{site.url}/get", "watch": True}])
    provider.script(
        say("Watching."), say(f"From $1,290 to $1,450: [old]({site.url}/v1), [new]({site.url}/v2).")
    )
    for amount, link in [("1,290", "v1"), ("1,450", "v2")]:
        site.serve("/get", f"<html><body><p>${amount}</p><a href=/{link}>Download</a></body></html>")
        finished = home.run()
    assert (outcome(finished), codes(finished)) == (("succeeded", None), [])
    assert finished["facts"] == {"checked": 2, "unsupported": 0}


@pytest.mark.parametrize(
    ("keys", "flags", "reply", "status"),
    [
        ({}, [], BAD_KEY, "failed"),
        ({}, ["--dry-run"], say("A summary."), "succeeded"),
        ({"on_model_failure": "headlines"}, [], BAD_KEY, "degraded"),
        ({"on_model_failure": "headlines", "top": 3}, [], BAD_KEY, "degraded"),
        ({"check_facts": "strict"}, [], say("It costs $777."), "failed"),
        ({"top": 3}, [], say("NONE"), "quiet"),
    ],
    ids=["failed", "dry", "headlines", "top headlines", "strict", "not chosen"],
)
def test_a_change_that_was_not_told_comes_again(watch, price, run, keys, flags, reply, status):
    watch(**keys)
    run()
    price(39)
    run(*flags, respond=lambda _: reply, status=status)
    price(49)
    assert "Was: $29\nNow: $49" in run()


def test_a_replay_moves_no_version(home, watch, price, run):
    watch()
    run()
    [baseline] = home.runs()
    price(39)
    run()
    assert home.cli("replay", baseline["id"]).code == 0
    run(status="quiet")


def test_a_resumed_run_keeps_the_version_that_it_read(home, provider, watch, price, run):
    watch()
    run()
    price(39)
    provider.respond = lambda _: stall()
    process = home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 2)
    process.kill()
    process.wait()
    price(49)
    assert "Was: $29\nNow: $39" in run()
    assert "Was: $39\nNow: $49" in run()


def test_a_change_that_the_model_finds_unimportant_is_done_with(watch, price, run):
    watch(tools=["nothing_new"])
    run()
    price(30)
    run(respond=lambda _: calls(call("nothing_new", {"reason": "Too small."})), status="quiet")
    assert run(status="quiet") == ""


def test_an_outage_is_no_change(site, watch, price, run):
    watch()
    run()
    site.serve("/pricing", status=404)
    run(status="failed")
    price(29)
    run(status="quiet")


@pytest.mark.parametrize(
    ("source", "keys"), [({"max_items": 1}, {}), ({}, {"top": 1})], ids=["max_items", "top"]
)
def test_a_change_without_room_waits_its_turn(home, files, run, source, keys):
    files(source, **keys)
    run()
    run(status="quiet")
    raise_both_fares(home)
    first, second = (re.findall(r"(?m)^Now: .*", run()) for _ in range(2))
    assert sorted([*first, *second]) == ["Now: Bus: 4 euros", "Now: Tram: 5 euros"]
    assert len(first) == 1
    run(status="quiet")


@pytest.mark.parametrize("keys", [EACH, {"top": 3}], ids=["each", "top"])
@pytest.mark.parametrize("reply", [say(""), say("It costs $777.")], ids=["unanswered", "strict"])
def test_only_the_change_that_got_no_summary_comes_again(home, files, run, keys, reply):
    files(check_facts="strict", **keys)
    run()
    raise_both_fares(home)
    run(respond=lambda seen: reply if "\nNow: Tram" in asked(seen) else willing(seen), status="degraded")
    assert re.findall(r"(?m)^Now: .*", run()) == ["Now: Tram: 5 euros"]


def test_a_change_that_was_shortened_waits_for_a_model_with_room(home, run):
    home.card(context_window=8000, max_tokens=1000)
    home.card("large")
    home.task(sources=[{"path": "doors.txt", "watch": True}])
    doors = "".join(f"Door {number} is open\n" for number in range(3000))
    home.write("doors.txt", doors)
    run(status="degraded")
    run(status="quiet")
    home.write("doors.txt", doors.replace("open", "shut"))
    assert "Door 2999 is shut" not in run(status="degraded")
    assert "Door 2999 is shut" in run("--model", "large")
    run(status="quiet")


def test_changes_past_the_limit_are_not_blamed_on_the_model(home, run):
    home.card(context_window=1_000_000)
    home.task(sources=[{"name": "Doors", "path": "doors.txt", "watch": True}])
    doors = "".join(f"Door {number} is open\n" for number in range(6000))
    home.write("doors.txt", doors)
    run()
    home.write("doors.txt", doors.replace("open", "shut"))

    assert "6,000 changes in all" in run(status="degraded")
    assert home.runs()[0]["message"].startswith("Doors has changed so much that")
    assert "Doors has more changes than are told here." in "".join(map(Path.read_text, home.reports()))


def test_the_baseline_of_many_files_is_shortened_to_fit(home, files, run):
    home.card(context_window=8000, max_tokens=1000)
    files()
    for number in range(12):
        home.write(f"fares/{number}.txt", "The night bus is free. " * 300)
    run(status="degraded")
    run(status="quiet")


def test_files_appear_vanish_and_are_emptied(home, files, run):
    files()
    run()
    home.write("fares/ferry.txt", "Ferry: 9 euros")
    home.write("fares/bus.txt", "")
    (home.root / "fares/tram.txt").unlink()
    prompt = run()
    assert "This file is new since the last report.\n\nFerry: 9 euros" in prompt
    assert "It is now empty.\n\nRemoved: Bus: 2 euros" in prompt
    assert re.search(r"This file is gone.*\n\nTram: 3 euros", prompt)
    run(status="quiet")
    for file in (home.root / "fares").iterdir():
        file.unlink()
    assert run().count("This file is gone") == 2
    run(status="quiet")
    (home.root / "fares").rmdir()
    run(status="failed")


def test_a_file_that_cannot_be_read_is_not_gone(home, files, run):
    files()
    run()
    home.write("fares/bus.txt", b"%PDF-1.7 cut off")
    home.write("fares/tram.txt", "Tram: 5 euros")
    assert "is gone" not in run(status="degraded")
    home.write("fares/bus.txt", "Bus: 4 euros")
    assert "Was: Bus: 2 euros" in run()


@pytest.mark.parametrize(
    "output", ["nginx failed", '{"failed": ["nginx"]}', '{"failed": ["nginx', "[1] nginx"]
)
def test_a_command_begins_and_ceases_to_print(home, run, output):
    home.task(sources=[{"command": PRINT_THE_FILE, "watch": True, "ignore": ["took"]}])
    home.write("out.txt", "")
    run(status="quiet")
    home.write("out.txt", output)
    assert f"Added: {output}" in run()
    home.write("out.txt", "")
    assert f"It is now empty.\n\nRemoved: {output}" in run()
    run(status="quiet")


def test_a_selected_part_may_become_empty(home, site, run):
    home.task(sources=[{"url": f"{site.url}/jobs", "watch": True, "select": "#jobs"}])
    site.serve("/jobs", "<html><body><h1>Jobs</h1><ul id=jobs><li>Welder</li></ul></body></html>")
    run()
    site.serve("/jobs", "<html><body><h1>Jobs</h1><ul id=jobs></ul></body></html>")
    assert "Removed: - Welder" in run()


def test_two_selectors_on_one_page_are_kept_apart(home, price, run):
    home.task(sources=[{"url": price(29), "watch": True, "select": part} for part in ("#price", "#count")])
    run()
    run(status="quiet")
    price(29, visitors=2)
    prompt = run()
    assert "Now: Visitors: 2" in prompt
    assert "$29" not in prompt


def test_changing_ignore_is_no_change(watch, price, run):
    watch()
    run()
    watch({"ignore": ["Visitors"]})
    price(29, visitors=2)
    run(status="quiet")
    watch()
    price(29, visitors=2)
    run(status="quiet")


def test_a_change_that_a_filter_left_out_is_done_with(watch, price, run):
    watch({"exclude": ["Visitors"]})
    assert "$29" in run()
    price(29, visitors=2)
    run(status="quiet")
    price(39, visitors=2)
    assert "Now: $39" in run()


def test_a_version_holds_no_secret(home, site, run):
    secret = "tok-9f8e7d6c5b4a39281706"
    home.write(".env", f"SHOP_TOKEN={secret}\n")
    url = site.serve("/account", f'{{"token": "{secret}", "credit": 5}}')
    home.task(sources=[{"url": url, "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}, "watch": True}])
    run()
    run(status="quiet")
    [(content,)] = in_database(home, "SELECT content FROM versions")
    assert "credit" in content
    assert not any(secret.encode() in file.read_bytes() for file in (home.root / "state").glob("briefd.db*"))


def test_versions_that_no_source_uses_are_forgotten_in_time(home, watch, run):
    for selector in ("#price", "#count"):
        watch({"select": selector})
        run()
    assert len(in_database(home, "SELECT key FROM versions")) == 2
    in_database(home, "UPDATE versions SET read_at = '2001' || substr(read_at, 5)")
    run(status="quiet")
    [(content,)] = in_database(home, "SELECT content FROM versions")
    assert "Visitors" in content


def test_the_editor_of_a_brief_sees_what_has_changed(home, run, price):
    home.task(top=3, sources=[{"url": price(29), "watch": True}])
    run()
    price(39)
    headlines = run().partition("<headlines>")[2].partition("</headlines>")[0]
    assert "Was: $29 Now: $39" in headlines


def test_the_tasks_max_age_hides_no_change_in_a_file(home, run):
    home.task(max_age="2d", sources=[{"path": "a.txt", "watch": True}])
    for text in ("Price 3", "Price 4"):
        os.utime(home.write("a.txt", text), (0, 0))
        assert text in run()


def test_json_that_is_too_deep_for_values_is_compared_by_lines(home, run):
    home.task(sources=[{"path": "a.json", "watch": True}])
    for value in ("41", "42"):
        home.write("a.json", '{"a":' * 600 + value + "}" * 600)
        assert value in run()
