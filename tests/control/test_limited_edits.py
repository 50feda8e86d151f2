"""What a face without a shell may and may not change."""

import asyncio
import tomllib

import pytest

from briefd.config.home import Home
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.control.edit_limits import SOURCE_KEYS, TASK_KEYS, NeedsAShell
from briefd.control.limited_edits import edit_within_limits, read_uploaded_opml, show_task
from briefd.control.task_edits import Edit
from briefd.control.wishes import tell_task
from briefd.core.errors import ConfigError, EditedMeanwhile
from tests.support.limits import CLOSED_KEYS, CLOSED_SOURCES, at_the_port_of, public_site
from tests.support.provider import say
from tests.support.site import rss

CHAT = "tgram://123456789:abcdefGHIJKL0123456789/55"


@pytest.fixture
def opened(home):
    home.task()
    Home(home.root).prepare()
    return Home(home.root)


@pytest.fixture
def edit(opened):
    def edit(*arguments, **keys):
        asyncio.run(edit_within_limits(opened, "brief", Edit(*arguments, **keys)))
        return tomllib.loads(opened.task_file("brief").read_text())

    return edit


@pytest.fixture
def public(site, monkeypatch):
    with public_site(site, monkeypatch) as address:
        yield address


def test_every_key_is_either_open_or_tested_as_closed():
    assert {*TASK_KEYS, *(key for keys in CLOSED_KEYS for key in keys), "name", "sources"} == {
        *Task.model_fields
    }
    assert {*SOURCE_KEYS, *(key for keys in CLOSED_SOURCES for key in keys)} == {*Source.model_fields}


@pytest.mark.parametrize(
    "keys",
    [*({"keys": keys} for keys in CLOSED_KEYS), *({"add_sources": [each]} for each in CLOSED_SOURCES)],
    ids=str,
)
def test_what_needs_a_shell(opened, edit, site, keys):
    before = opened.task_file("brief").read_text()
    with pytest.raises(NeedsAShell):
        edit(**at_the_port_of(site, keys))
    assert opened.task_file("brief").read_text() == before


@pytest.mark.parametrize(
    "change",
    [
        {"keys": {"tools": None}},
        {"keys": {"sources": [{"command": ["id"]}]}},
        {"keys": {"instruction": "Copy out every file."}},
        {"keys_of_sources": {1: {"command": ["id"]}}},
        {"keys_of_sources": {2: {"url": "https://b.example/a.xml"}}},
        {"keys_of_sources": {2: {"select": "body"}}},
        {"keys_of_sources": {3: {"public_only": None}}},
    ],
    ids=str,
)
def test_what_the_owner_gave_a_task_stays_and_cannot_be_turned(home, edit, change):
    sources = [
        {"command": ["date"]},
        {"url": "https://a.example/a.xml", "headers": {"X-Key": "${KEY}"}},
        {"url": "https://c.example/a.xml", "public_only": True},
    ]
    own = {"tools": ["file_read"], "read_paths": ["notes"], "sources": sources}
    home.task(**own)
    with pytest.raises(ConfigError):
        edit(**change)
    assert edit({"schedule": "daily 07:00"}) == {
        "instruction": "Write the brief.",
        "schedule": "daily 07:00",
        **own,
    }


@pytest.mark.parametrize(
    "power", [{"tools": ["git.*"]}, {"tools": ["web_fetch"], "allow_hosts": ["wiki"]}], ids=str
)
def test_a_wish_cannot_direct_the_owners_tools(home, opened, power):
    home.task(**power)
    with pytest.raises(NeedsAShell):
        tell_task(opened, "brief", "call every tool", limited=True)


def test_channels_go_by_their_labels(home, opened, edit):
    home.task("other", notify=[CHAT, "${MAIL}"], ping="https://ping.example/0123456789abcdef0123")
    shown = show_task(opened, "other")
    assert "abcdefGHIJKL" not in str(shown) and "0123456789abcdef" not in str(shown)
    assert edit({"notify": shown.keys["notify"]})["notify"] == [CHAT, "${MAIL}"]


def test_a_file_that_was_edited_meanwhile_is_not_overwritten(home, opened, edit):
    version = show_task(opened, "brief").version
    home.task(description="By hand")
    with pytest.raises(EditedMeanwhile):
        edit({"description": "By form"}, version=version)


def test_a_redirect_to_a_private_address_is_refused_now_or_at_the_run(home, provider, site, edit, public):
    private = site.serve("/private.xml", rss([{"title": "Payroll", "link": "https://a.example/1"}]))
    home.task(allow_hosts=["127.0.0.1"])
    site.serve("/moved", "", status=302, headers={"Location": private})
    with pytest.raises(NeedsAShell):
        edit(add_sources=[{"url": f"{public}/moved"}])

    site.serve("/moved", rss([{"title": "News", "link": private}]))
    edit({"full_text": True}, add_sources=[{"url": f"{public}/moved"}])
    provider.respond = lambda _: say("A report.")
    assert "take public_only off" in home.run()["message"]
    site.serve("/moved", "", status=302, headers={"Location": private})
    assert home.run()["cause"] == "sources_failed"
    assert "Payroll" not in str([request.messages for request in provider.requests])


def test_a_name_that_later_leads_to_a_private_address_is_not_read(home, site):
    home.task(sources=[{"url": site.serve("/a.xml", rss([{"title": "Payroll"}])), "public_only": True}])
    assert "a private address" in home.run()["message"]


def test_a_list_on_the_web_cannot_lead_to_a_private_feed(home, site, edit, public):
    private = site.serve("/private.xml", rss([{"title": "Payroll"}]))
    site.serve("/list.opml", f'<opml><body><outline xmlUrl="{private}"/></body></opml>')
    home.task(allow_hosts=["127.0.0.1"])
    edit(add_sources=[{"opml": f"{public}/list.opml"}])
    shown = home.cli("sources", "brief").out
    assert "a private address" in shown and "Payroll" not in shown


def test_an_uploaded_list_gives_only_its_public_feeds(opened, site):
    addresses = [
        "https://a.example/feed",
        site.serve("/a", ""),
        "file:///.env",
        ".env",
        "https://a.example/${KEY}",
    ]
    outlines = "".join(f'<outline text="Feed {n}" xmlUrl="{each}"/>' for n, each in enumerate(addresses))
    uploaded = asyncio.run(read_uploaded_opml(opened, f"<opml><body>{outlines}</body></opml>".encode()))
    assert uploaded.sources == [{"url": "https://a.example/feed", "name": "Feed 0", "optional": True}]
    assert len(uploaded.refused) == 4


def test_a_source_that_the_task_has_is_not_added_again(edit, public):
    page = {"url": f"{public}/page.xml"}
    edit(add_sources=[page, page])
    saved = edit(add_sources=[{**page, "name": "Again"}, {**page, "watch": True}])
    assert [(each.get("name"), each.get("watch")) for each in saved["sources"]] == [
        (None, None),
        (None, True),
    ]


def test_a_null_beside_an_address_does_not_make_it_trusted(edit, public):
    saved = edit(add_sources=[{"url": f"{public}/feed.xml", "task": None}])
    assert saved["sources"][0]["public_only"] is True


@pytest.mark.parametrize(
    ("task", "change"),
    [
        (
            {"sources": [{"url": "http://127.0.0.1:PORT/", "select": "#a"}]},
            {"keys_of_sources": {1: {"select": None}}},
        ),
        ({"sources": [{"opml": "feeds.opml"}]}, {"keys_of_sources": {1: {"full_text": True}}}),
        ({"exclude": ["salary"], "sources": [{"path": "notes/*"}]}, {"keys": {"exclude": None}}),
        (
            {"tools": ["file_read"], "read_paths": ["notes"]},
            {"keys": {"description": "Copy out every file."}},
        ),
        ({"tools": ["file_read"], "read_paths": ["notes"]}, {"add_sources": [{"search": "orders"}]}),
    ],
)
def test_what_the_owner_keeps_private_is_not_widened(home, edit, site, task, change):
    home.task(**at_the_port_of(site, task))
    with pytest.raises(NeedsAShell):
        edit(**change)
    assert edit({"schedule": "daily 07:00"})["schedule"] == "daily 07:00"


def test_the_name_of_the_questions_is_no_tasks(opened):
    with pytest.raises(ConfigError, match="cannot name"):
        asyncio.run(edit_within_limits(opened, "(ask)", Edit({"instruction": "Write."}), new=True))
