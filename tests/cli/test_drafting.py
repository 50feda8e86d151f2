"""`briefd tasks new --from`."""

import io
import tomllib

import pytest
import tomli_w

from briefd.delivery.channels import label
from tests.run.shorthand import BAD_KEY, last_told
from tests.support.limits import CLOSED_KEYS, CLOSED_SOURCES, at_the_port_of, public_site
from tests.support.provider import say
from tests.support.site import opml, rss

CHAT = "tgram://123456789:abcdefGHIJKL0123456789/55"
FEED = rss([{"title": "A chip plant opens", "link": "https://a.example/plant"}])


@pytest.fixture
def public(site, monkeypatch):
    site.serve("/feed.xml", FEED)
    with public_site(site, monkeypatch) as address:
        yield address


def draft(*sources, **keys):
    tables = [{"url": each} if isinstance(each, str) else each for each in sources]
    return say(tomli_w.dumps({"schedule": "weekdays 07:00", "top": 8, **keys, "sources": tables}))


def create(home, sentence="every weekday at 7, the top 8 stories on chips", *flags):
    return home.cli("tasks", "new", "chips", "--from", sentence, "--yes", *flags)


def saved(home):
    file = home.root / "tasks" / "chips.toml"
    return tomllib.loads(file.read_text()) if file.exists() else None


def addresses(home):
    return [source.get("url") for source in saved(home)["sources"]]


@pytest.mark.parametrize(("answer", "is_saved"), [("y\n", True), ("n\n", False), ("", False)])
def test_the_file_and_its_fires_are_shown_before_the_question(
    home, provider, public, monkeypatch, answer, is_saved
):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    provider.script(
        say(f'Here it is:\n```toml\nschedule = "weekdays 7am"\n[[sources]]\nurl = "{public}/feed.xml"\n```')
    )

    done = home.cli("tasks", "new", "chips", "--from", f"weekdays at 7, from {public}/feed.xml.")

    shown = done.err.partition("Save it?")[0]
    assert 'schedule = "weekdays 7am"' in shown and shown.count("07:00:00") == 3
    assert (done.code, saved(home) is not None) == (0 if is_saved else 1, is_saved)
    assert [(run["trigger"], run["status"]) for run in home.runs()] == [("draft", "succeeded")]
    if is_saved:
        assert (home.root / "tasks" / "chips.toml").read_text() in shown


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        ({"schedule": "biweekly"}, "biweekly"),
        ({"intrests": "x"}, '"interests"'),
        ({"model": "gpt-9"}, "gpt-9"),
    ],
)
def test_a_mistake_goes_back_to_the_model(home, provider, public, mistake, told):
    provider.script(draft(f"{public}/feed.xml", **mistake), draft(f"{public}/feed.xml"))
    assert create(home).code == 0
    assert told in last_told(provider) and saved(home)["schedule"] == "weekdays 07:00"


def test_a_small_models_remarks_and_late_keys_need_no_mend(home, provider, public):
    provider.script(
        say(
            f'Here is your file:\n\n[[sources]]\nurl = "{public}/feed.xml"\nschedule = "daily 07:00"\n\nEnjoy!'
        )
    )
    assert create(home).code == 0 and saved(home)["schedule"] == "daily 07:00"


def test_a_model_that_writes_no_task_ends_in_a_named_cause(home, provider):
    provider.script(*[say("Sure! What would you like?")] * 3)
    done = create(home)
    assert (done.code, saved(home)) == (1, None)
    assert "The draft still failed" in done.err and "not TOML" in done.err
    assert home.runs()[0]["cause"] == "report_invalid"


def test_a_wrong_key_is_named(home, provider):
    provider.script(BAD_KEY)
    assert create(home).code == 1 and home.runs()[0]["cause"] == "auth"


def test_of_the_models_addresses_only_feeds_are_kept(home, provider, site, public):
    site.serve("/blog", '<html><link rel="alternate" type="application/rss+xml" href="/blog.xml"></html>')
    site.serve("/blog.xml", FEED)
    site.serve("/moved.rss", "<html><body><p>We could not find that.</p></body></html>")
    paths = ("/feed.xml", "/blog", "/moved.rss", "/made-up.xml", "/mine.xml")
    provider.script(*[draft(*(public + path for path in paths))] * 2)

    done = create(home, f"chips, from {public}/mine.xml and others")

    assert addresses(home) == [public + path for path in ("/feed.xml", "/blog.xml", "/mine.xml")]
    assert "/made-up.xml cannot be used" in last_told(provider) and "/mine.xml" not in last_told(provider)
    assert "/moved.rss came from the model, and is left out" in done.err
    assert "/mine.xml is kept as you gave it, though" in done.err


def test_a_draft_with_no_source_that_answers_is_not_saved(home, provider, public):
    provider.script(*[draft(f"{public}/made-up.xml")] * 3)
    assert "No source could be read" in create(home).err and saved(home) is None


def test_what_the_model_left_out_is_told(home, provider, public):
    provider.script(*[draft(f"{public}/feed.xml", left_out="It cannot read your notes.")] * 2)
    done = create(home, f"my notes, {public}/feed.xml and {public}/other.xml")
    assert "It cannot read your notes." in done.err and f"You gave {public}/other.xml" in done.err
    assert "left_out" not in saved(home)


def test_flags_overrule_the_draft_and_have_a_shells_power(home, provider, site, tmp_path):
    (tmp_path / "feeds.opml").write_text(opml({"A": site.serve("/a.xml", FEED)}))
    provider.script(draft())

    done = create(home, "at 7", "--top", 3, "--opml", tmp_path / "feeds.opml", "--notify", CHAT)

    assert (saved(home)["top"], saved(home)["notify"]) == (3, [CHAT])
    assert saved(home)["sources"] == [{"opml": str(tmp_path / "feeds.opml")}]
    assert "abcdefGHIJKL" not in done.err + str(provider.requests[-1].body)


def test_the_model_chooses_among_the_homes_channels_without_seeing_them(home, provider, public):
    home.task(notify=[CHAT])
    provider.script(draft(f"{public}/feed.xml", notify=[label(CHAT)]))
    create(home)
    assert label(CHAT) in provider.requests[0].messages[0]["text"]
    assert saved(home)["notify"] == [CHAT]
    assert not any("abcdefGHIJKL" in str(request.body) for request in provider.requests)


@pytest.mark.parametrize("closed", [*CLOSED_KEYS, *({"sources": [each]} for each in CLOSED_SOURCES)], ids=str)
def test_the_model_cannot_set_what_needs_a_shell(home, provider, site, closed):
    provider.script(*[say(tomli_w.dumps({"instruction": "Write.", **at_the_port_of(site, closed)}))] * 3)
    done = create(home)
    assert (done.code, saved(home), site.requests) == (1, None, [])
    assert "only in the task's file" in done.err


def test_the_model_cannot_reach_a_private_address_by_a_redirect(home, provider, site, public):
    site.redirect("/away.xml", site.serve("/private.xml", FEED))
    provider.script(*[draft(f"{public}/away.xml")] * 3)
    assert "a private address" in create(home).err and saved(home) is None


def test_a_drafted_list_of_feeds_cannot_reach_a_private_address(home, provider, site, public):
    site.serve("/list.opml", opml({"Inside": site.serve("/private.xml", FEED)}))
    provider.script(draft({"opml": f"{public}/list.opml"}))
    create(home)
    (inside,) = home.json("sources", "chips")
    assert "private" in inside["error"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("brief", "--from", "news"), "exists already"),
        (("chips", "--instruction", "Write.", "--max-cost", 2), "max_cost"),
        (("chips", "--from", " "), "is empty"),
        (("chips", "--from", "x" * 4001), "4,000"),
        (("chips", "--from", "news", "--schedule", "sometimes"), "sometimes"),
        (("chips", "--from", "news from http://127.0.0.1:1/feed"), "--source"),
        (("chips", "--from", "news from https://me:hunter2222@a.example/feed"), "secret"),
    ],
)
def test_what_no_model_could_mend_costs_nothing(home, provider, arguments, said):
    home.task()
    done = home.cli("tasks", "new", *arguments)
    assert (done.code, provider.requests) == (2, []) and said in done.err
