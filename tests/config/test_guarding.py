"""What counts as a secret. Each command has a process of its own, since a process remembers its secrets."""

import hashlib
import json
import re
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support.inbox import Webhook
from tests.support.provider import say
from tests.support.site import article, rss
from tests.web.served import Served

TOKEN = "Zq8kR2vXw4LmN7pT1bYc"
UUID = "3f2b8c1e-77aa-4d0c-9b1e-5a6c7d8e9f01"


def printed(home, *arguments):
    before = len(home.output) if home.has_started else 0
    home.start(*arguments).wait(60)
    return home.output[before:]


def all_that_is_written(home, hook):
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db:
        tables = "".join(db.iterdump())
    commands = [printed(home, *command) for command in (["why"], ["status"], ["check", "--online"])]
    return "".join(
        [tables, home.log, home.output, *commands, *(each.body.decode() for each in hook.received)]
    )


@pytest.mark.parametrize("base", ["", "/blog"])
def test_a_referer_and_a_site_in_a_variable_stay_in_every_tasks_report(home, provider, site, base):
    origin = f"http://{site.host}"
    link = f"{origin}{base}/tides"
    site.serve(f"{base}/feed.xml", rss([{"title": "Tides", "link": link, "description": "In technology."}]))
    home.write(".env", f"SITE={origin}{base}\nTOPIC=technology\n")
    headers = {"Referer": f"{origin}/", "Accept-Language": "en-GB,en"}
    home.task(sources=[{"url": "${SITE}/feed.xml?topic=${TOPIC}", "headers": headers}], output="a.md")
    provider.script(say(f"[Tides]({link}) in technology, en-GB,en."))
    printed(home, "run", "brief")
    published = home.reports()[0].read_text()

    assert link in published
    assert Served(home).get("/runs/brief/report").text == published
    assert link in printed(home, "transcript", "brief")

    home.write(".env", "TOPIC=gardening\n")
    assert published in printed(home, "report", "brief")


def test_a_private_address_in_a_variable_is_no_base_for_links(home, provider, site):
    site.serve("/u/harbour/feed.xml", rss([{"title": "Tides", "link": "posts/1"}]))
    home.write(".env", f"FEEDS=http://{site.host}/u/harbour\n")
    home.task(sources=[{"url": "${FEEDS}/feed.xml"}])
    provider.script(say("Tides."))
    printed(home, "run", "brief")
    assert f"{site.host}/posts/1" in provider.requests[0].messages[0]["text"]


def test_a_variables_word_stays_in_the_subject_and_in_a_replaced_report(home, provider):
    home.write(".env", "TOPIC=technology\n")
    provider.script(say("All about technology."), say("Other news."))
    with Webhook() as hook:
        home.task(output="a.md", subject="{lead}", notify=[hook.channel + "?topic=${TOPIC}"])
        printed(home, "run", "brief")
        printed(home, "run", "brief")
    home.write(".env", "TOPIC=gardening\n")

    assert hook.received[0].json["title"] == "All about technology."
    assert (
        printed(home, "report", json.loads(printed(home, "runs", "--json"))[1]["id"])
        == "All about technology."
    )


def test_a_header_that_an_earlier_release_sealed_comes_back(home, provider):
    referer = "https://example.org/"
    home.task(output="a.md")
    home.task("other", sources=[{"url": "http://127.0.0.1:9/", "headers": {"Referer": referer}}])
    provider.script(say(f"See {referer}tides."))
    printed(home, "run", "brief")
    home.reports()[0].unlink()
    sealed = f"See [secret:#{hashlib.sha256(referer.encode()).hexdigest()[:8]}]tides."
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        db.execute("UPDATE reports SET content = ?", [json.dumps(sealed)])

    assert Served(home).get("/runs/brief/report").text == f"See {referer}tides."


@pytest.mark.parametrize(
    ("path", "headers", "secret"),
    [
        ("/feed?api_key=opensesame&keywords=tides", {}, "opensesame"),
        (f"/private/{TOKEN}/feed.xml", {}, TOKEN),
        (f"/feed?feed={TOKEN}", {}, TOKEN),
        ("/feed", {"X-Api-Key": "opensesame"}, "opensesame"),
        ("/feed", {"X-Tenant": "opensesame"}, "opensesame"),
        (f"/u/{UUID}/feed.xml", {}, UUID),
    ],
)
def test_a_token_in_a_sources_address_or_header_is_written_nowhere(home, site, path, headers, secret):
    with Webhook() as hook:
        home.task(sources=[{"url": f"http://{site.host}{path}", "headers": headers}], alert=[hook.channel])
        printed(home, "run", "brief")
        written = all_that_is_written(home, hook)

    assert (len(hook.received), secret in written, site.host in written) == (1, False, True)


def test_a_slug_and_an_id_in_an_address_are_shown(home, site):
    address = f"http://{site.host}/2027-budget-in-charts?channel_id=UC{TOKEN}&author=harbour"
    home.task(sources=[{"url": address}])
    assert address in printed(home, "run", "brief")


def test_what_a_command_prints_to_stderr_keeps_its_cause_and_loses_its_secrets(home, monkeypatch):
    monkeypatch.setenv("WAREHOUSE_PASSWORD", "from the shell")
    home.write(".env", "SALES_DSN=from-the-file\n")
    home.write("own.txt", f"auth: permission password=opensesame {TOKEN}")
    script = (
        "import os, sys\n"
        "sys.exit(f\"Refused: {os.environ['WAREHOUSE_PASSWORD']} {os.environ['SALES_DSN']} \""
        " + open('own.txt').read() + ' ' + sys.argv[1])"
    )
    home.write("sales.py", script)
    with Webhook() as hook:
        home.task(
            sources=[{"command": [sys.executable, "sales.py", "--token=abc123def"]}], alert=[hook.channel]
        )
        printed(home, "run", "brief")
        written = all_that_is_written(home, hook)

    assert (
        "Refused: *** *** auth: permission password=*** *** --token=***" in hook.received[0].json["message"]
    )
    secrets = ("from the shell", "from-the-file", "opensesame", TOKEN, "abc123def")
    assert [secret for secret in secrets if secret in written] == []


def test_the_secrets_among_a_commands_arguments_are_written_nowhere(home):
    arguments = ["--token=firstword", "--password", "secondword", "-u", "bob:thirdword", "--year", "latest"]
    arguments += ["-H", "Authorization: Bearer fourthword", "http://127.0.0.1:9/x?token=fifthword"]
    with Webhook() as hook:
        home.task(sources=[{"command": ["false", *arguments]}], alert=[hook.channel])
        printed(home, "run", "brief")
        written = all_that_is_written(home, hook)

    assert re.findall(r"(?:first|second|third|fourth|fifth)word", written) == []
    assert "--year latest" in hook.received[0].json["message"]


def test_a_page_with_a_token_in_its_path_is_not_linked(home, provider, site):
    home.task(sources=[{"url": site.serve(f"/p/{TOKEN}/page", article("Tides turn."))}])
    provider.script(say("Tides."))
    printed(home, "run", "brief")
    assert TOKEN not in provider.requests[0].messages[0]["text"]
