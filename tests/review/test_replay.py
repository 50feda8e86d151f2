import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from briefd.config.home import Home
from briefd.store.opening import open_database
from briefd.store.tables import reports, runs
from tests.run.test_brief import EVENTS, asked, edited, editor, publish, step_of
from tests.support.provider import call, calls, error, say, write
from tests.support.site import article, rss

SERVER = {"command": [sys.executable, str(Path(__file__).parents[1] / "support/mcp_server.py")]}
BAD_KEY = error(401, {"error": {"message": "Incorrect API key provided."}})
TIDAL, TRAINS, OTTERS = (EVENTS[name][0] for name in ("tidal", "trains", "otters"))


def changed(diff):
    return [line for line in diff.splitlines()[2:] if line[0] in "+-"]


def choosing(*headlines, summary="A summary."):
    def respond(seen):
        if step_of(seen) != "choose":
            return say(summary if step_of(seen) == "write" else "The opening.")
        lines = asked(seen).splitlines()
        numbers = [line.split(".")[0] for title in headlines for line in lines if title in line]
        return say("\n".join(numbers) or "none")

    return respond


def choosers(provider):
    return [seen.body["model"] for seen in provider.requests if step_of(seen) == "choose"]


def titles(stories):
    return [story["title"] for story in stories]


def own_page(body, style=""):
    return f"<!doctype html><html><head><style>{style}</style></head><body>{body}</body></html>"


@pytest.fixture
def brief(home, provider):
    """A run that told of the tidal station and the trains, and passed over the otters."""
    edited(home, output="brief.html")
    publish(home, Post="tidal trains", Wire="tidal otters")
    provider.respond = choosing(TIDAL, TRAINS)
    run = home.run()
    provider.requests.clear()
    return run


@pytest.fixture
def replay_of_page(home, provider):
    def replay(original, again, *flags):
        links = "https://a.example/1 https://a.example/2"
        home.task(tools=["file_write"], output="page.html", instruction=f"Write a page on {links}")
        provider.script(write("page.html", original), say("Done."), write("page.html", again), say("Done."))
        assert home.run()["status"] == "succeeded"
        return home.cli("replay", "brief", *flags)

    return replay


def test_todays_text_runs_on_the_old_inputs_and_leaves_no_trace(home, provider, site, hook):
    keys = {"sources": [{"url": site.serve("/feed", rss([{"title": "Tides"}]))}], "notify": [hook.channel]}
    home.task(output="brief.md", **keys)
    provider.script(say("Long words."), say("Short."))
    original = home.run()
    site.serve("/feed", rss([{"title": "Storms"}]))
    home.task(output="brief.md", instruction="Be short.", **keys)
    home.card("dear", cost_input=1, cost_output=1)

    replayed = home.json("replay", "brief", "--model", "dear")

    assert (replayed["status"], replayed["model"]) == ("succeeded", "dear")
    assert replayed["original"]["id"] == original["id"]
    assert replayed["usage"]["cost"] > replayed["original"]["usage"]["cost"]
    assert replayed["diff"].splitlines()[-2:] == ["-Long words.", "+Short."]
    prompt = provider.requests[1].messages[0]["text"]
    assert "Tides" in prompt
    assert prompt.endswith("Be short.")
    assert (len(site.requests), len(hook.received)) == (1, 1)
    assert [file.read_text().strip() for file in home.reports()] == ["Long words."]


def test_it_sees_the_originals_date_and_notes(home, provider):
    home.task(tools=["remember"])
    for notes in ("first notes", "second notes"):
        provider.script(calls(call("remember", {"notes": notes})), say("Hi."))
        original = home.run()
    db = open_database(Home(home.root))
    db.execute(
        runs.update().where(runs.c.id == original["id"]).values(created_at=datetime(2020, 3, 4, tzinfo=UTC))
    )
    db.close()
    provider.script(say("Hi."))

    replayed = home.json("replay", original["id"])

    assert "Today is Wednesday, 2020-03-04" in provider.requests[-1].system
    assert "first notes" in provider.requests[-1].system
    assert replayed["report"].endswith("2020-03-04.html")


def test_a_fetch_is_answered_from_the_recording_or_not_at_all(home, provider, site):
    read, unread = (
        site.serve(path, article("Spring tide."), content_type="text/html") for path in ("/a", "/b")
    )
    home.task(tools=["web_fetch"], allow_hosts=["127.0.0.1"])
    provider.script(calls(call("web_fetch", {"url": read})), say(f"See {read}"))
    replayed = home.run()
    fetches = calls(call("web_fetch", {"url": read, "offset": 0}), call("web_fetch", {"url": unread}))

    for _ in ("the run", "its replay"):
        provider.script(fetches, say(f"See {read}"))
        replayed = home.json("replay", replayed["id"])

        recorded, refused = provider.requests[-1].results
        assert "Spring tide." in recorded
        assert "made no such call" in refused
        assert replayed["report"]
    assert [request.path for request in site.requests] == ["/a"]


def test_no_mcp_server_is_started(home, provider):
    home.settings(mcp={"test": SERVER})
    home.task(tools=["test.*"])
    provider.script(*[calls(call("test__search", {"query": "tides"})), say("Hi.")] * 2)
    home.run()
    (home.root / "mcp_server.pid").unlink()

    outcome = home.cli("replay", "brief")

    assert outcome.code == 0
    assert provider.requests[-1].results == ["For tides see https://example.org/found"]
    assert not (home.root / "mcp_server.pid").exists()


def test_a_failed_replay_exits_with_1_and_raises_no_alert(home, provider, hook):
    home.task(alert=[hook.channel])
    provider.script(say("Hi."), BAD_KEY)
    home.run()

    outcome = home.cli("replay", "brief")

    assert outcome.code == 1
    assert [line.split()[3] for line in outcome.out.splitlines()[1:3]] == ["succeeded", "failed"]
    assert outcome.out.splitlines()[-1].startswith("The replay has no report (failed). ")
    assert "Hi." not in outcome.out
    assert hook.received == []


def test_a_run_that_never_read_its_sources_cannot_be_replayed(home):
    home.task(sources=[{"path": "news.txt"}], tools=["file_wrte"])
    home.run()

    outcome = home.cli("replay", "brief")

    assert outcome.code == 2
    assert "--dry-run" in outcome.err


def test_the_choice_is_the_originals_also_with_another_model(home, provider, brief):
    home.card("other")
    provider.respond = choosing(OTTERS)

    replayed = home.json("replay", "brief", "--model", "other")

    assert (replayed["kept_choice"], replayed["chosen_by"], choosers(provider)) == (True, "scripted", [])
    assert (replayed["stories_chosen"], replayed["stories_only_here"]) == (2, [])
    shown = home.cli("replay", "brief").out
    assert "The choice of stories was the original's" in shown
    assert shown.endswith("The reports are identical.\n")


def test_choosing_again_shows_the_stories_that_only_one_tells(home, provider, brief):
    provider.respond = choosing(OTTERS)

    replayed = home.json("replay", "brief", "--choose-again")

    original = replayed["original"]
    assert (original["stories_chosen"], replayed["stories_chosen"], replayed["kept_choice"]) == (2, 1, False)
    assert titles(original["stories_only_here"]) == [TIDAL, TRAINS]
    assert [(each["title"], each["fate_in_other"]) for each in replayed["stories_only_here"]] == [
        (OTTERS, "passed_over")
    ]
    shown = home.cli("replay", "brief", "--choose-again").out
    assert f"Only the original tells:\n  {TIDAL}\n  {TRAINS}\n\nOnly the replay tells:\n  {OTTERS}\n" in shown
    assert "scripted chose the replay's stories." in shown


def test_choosing_again_knows_only_what_had_been_told_then(home, provider, brief):
    provider.respond = choosing(TIDAL, TRAINS)

    replayed = home.json("replay", "brief", "--choose-again")

    assert (choosers(provider), replayed["reports"]) == (["scripted"], "identical")


@pytest.mark.parametrize(("flags", "chooser"), [((), "cheap"), (("--model", "other"), "other")])
def test_the_given_model_chooses_again_or_else_the_tasks_chooser(home, provider, brief, flags, chooser):
    home.card("cheap")
    home.card("other")
    edited(home, choosing_model="cheap")

    replayed = home.json("replay", "brief", "--choose-again", *flags)

    assert (choosers(provider), replayed["chosen_by"]) == ([chooser], chooser)


def test_an_unusable_choice_is_not_passed_off_as_the_models(home, provider, brief):
    provider.respond = lambda seen: say("99") if step_of(seen) == "choose" else editor(seen)

    shown = home.cli("replay", "brief", "--choose-again").out

    assert "No model chose the replay's stories: briefd's own ranking stands." in shown
    assert "it names story 99" in shown


def test_only_the_stories_that_were_read_in_full_keep_their_articles(home, provider, site):
    entries = [
        {"title": title, "link": site.serve(path, article(f"{title}. {more}"), content_type="text/html")}
        for title, path, more in ((TRAINS, "/trains", "Sleepers have showers."), (OTTERS, "/otters", "Cubs."))
    ]
    edited(home, sources=[{"url": site.serve("/feed", rss(entries)), "full_text": True}])
    provider.respond = choosing(TRAINS)
    replayed = home.run()
    provider.respond = choosing(OTTERS, TRAINS)

    for _ in ("the run", "its replay"):
        provider.requests.clear()
        replayed = home.json("replay", replayed["id"], "--choose-again")

        prompts = [asked(seen) for seen in provider.requests if "Sleepers have showers." in asked(seen)]
        assert [(TRAINS in prompt, OTTERS in prompt) for prompt in prompts] == [(True, False)]
        assert titles(replayed["feed_text_only"]) == [OTTERS]
    assert f"only the feed's text of:\n  {OTTERS}\n" in home.cli("replay", "brief", "--choose-again").out
    assert [request.path for request in site.requests] == ["/feed", "/trains"]


def test_an_article_that_the_original_could_not_read_is_not_blamed_on_the_replay(home, provider, site):
    feed = rss([{"title": TRAINS, "link": site.serve("/trains", "Gone.", status=404)}])
    edited(home, sources=[{"url": site.serve("/feed", feed), "full_text": True}])
    provider.respond = editor
    home.run()

    assert f"  {TRAINS} (so had the original)\n" in home.cli("replay", "brief", "--choose-again").out


def test_a_task_without_top_cannot_choose_again(home, provider):
    home.task()
    provider.script(say("Hi."))
    home.run()

    outcome = home.cli("replay", "brief", "--choose-again")

    assert (outcome.code, len(home.runs())) == (2, 1)
    assert "tasks/brief.toml: the task has no top" in outcome.err


def test_a_story_that_the_writer_skips_is_the_originals_alone(home, provider, brief):
    publish(home, Post="fault library")
    provider.respond = editor
    home.run()
    provider.respond = lambda seen: say("SKIP") if "turbine" in asked(seen) else editor(seen)

    shown = home.cli("replay", "brief").out

    assert f"Only the original tells:\n  {EVENTS['fault'][0]} (the other left it out in the writing)" in shown


def test_the_count_of_stories_follows_todays_top(home, brief):
    edited(home, top=1)
    fewer = home.json("replay", "brief")
    edited(home, top=None, instruction="Sum up.")
    unedited = home.json("replay", "brief")

    assert (fewer["stories_chosen"], titles(fewer["original"]["stories_only_here"])) == (1, [TRAINS])
    assert (unedited["stories_chosen"], unedited["kept_choice"]) == (None, False)


def test_each_sides_unsupported_facts_are_counted_and_named(home, provider):
    home.write("news.txt", "The station supplies 40,000 homes, and cost 310 million.")
    home.task(sources=[{"path": "news.txt"}])
    provider.respond = lambda _: say("The station supplies 47,500 homes, and cost 310 million.")
    home.run()
    provider.respond = lambda _: say("The station supplies 40,000 homes.")

    replayed, shown = home.json("replay", "brief"), home.cli("replay", "brief").out

    assert [fact["text"] for fact in replayed["original"]["unsupported_facts"]] == ["47,500"]
    assert (replayed["facts"], replayed["unsupported_facts"]) == ({"checked": 1, "unsupported": 0}, [])
    assert shown.splitlines()[1].endswith("2 checked, 1 unsupported")
    assert shown.splitlines()[2].endswith("1 checked, 0 unsupported")
    assert "Unsupported in the original:\n  figure 47,500: The station supplies" in shown
    assert "Unsupported in the replay" not in shown


def test_facts_that_were_not_checked_do_not_pass_for_sound(home, provider, brief):
    edited(home, check_facts=False)

    assert home.cli("replay", "brief").out.splitlines()[2].endswith("not checked")


@pytest.mark.parametrize(
    "kind", [{"top": 1}, {"each": "Sum up."}, {"instruction": "Sum up."}], ids=["brief", "digest", "answer"]
)
def test_the_diff_of_briefds_own_pages_is_of_their_text(home, provider, kind):
    edited(home, **{"top": None, "output": "brief.html", **kind})
    publish(home, Post="tidal")
    provider.respond = choosing(TIDAL, summary="Power **flows** & more.")
    home.run()
    provider.respond = choosing(TIDAL, summary="Power *ebbs* & more.")

    diff = home.json("replay", "brief")["diff"]

    assert changed(diff) == ["-Power flows & more.", "+Power ebbs & more."]
    assert "<" not in diff


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ("<p>Tide <b>{}</b></p>", "Tide {}"),
        ('<a href="https://a.example/{}">More</a>', "More (https://a.example/{})"),
        ('<a href="#part{}">More</a>', "More (#part{})"),
        ('<img alt="Bay" src="https://a.example/{}">', "[image: Bay (https://a.example/{})]"),
        ('<a href="https://a.example/{}"><span></span></a>', "(https://a.example/{})"),
        ("<svg><text>Height</text><text>{}</text></svg>", "[chart: Height, {}]"),
    ],
)
def test_a_page_on_one_line_differs_by_the_block_that_changed(replay_of_page, markup, line):
    pages = (own_page(f"<h1>Tides</h1>{markup.format(n)}<p>The end.</p>", f"p{{order:{n}}}") for n in "12")

    diff = replay_of_page(*pages, "--json").json["diff"]

    assert diff.splitlines()[3:] == [" Tides", f"-{line.format(1)}", f"+{line.format(2)}", " The end."]


def test_pages_that_differ_only_in_markup_have_the_same_text(replay_of_page):
    plain = own_page("<h1>Tides</h1><p>High at noon.</p>")
    styled = own_page('<div class="big">Tides</div>\n<div>High\n  at <b>noon</b>.</div>', "b{color:red}")

    assert replay_of_page(plain, styled).out.endswith(
        "have the same text, and differ only in markup, styles or scripts.\n"
    )


def test_a_models_text_cannot_steer_the_terminal(replay_of_page):
    shown = replay_of_page(own_page("<p>Calm.</p>"), own_page("<p>Wild&#27;[2J [red]sea.</p>")).out

    assert "+Wild\ufffd[2J [red]sea." in shown


def test_a_failed_original_has_no_report_and_the_replays_text_is_shown(home, provider):
    home.task(output="brief.md")
    provider.script(BAD_KEY, say("Hi."))
    home.run()

    shown = home.cli("replay", "brief").out

    assert "The original has no report (failed)." in shown
    assert shown.endswith("\n+Hi.\n")


def test_a_replay_that_chooses_nothing_is_quiet(home, provider, brief):
    provider.respond = choosing()

    replayed = home.json("replay", "brief", "--choose-again")

    assert (replayed["status"], replayed["stories_chosen"]) == ("quiet", 0)
    assert (replayed["reports"], replayed["report"]) == ("not_compared", None)


def test_a_report_that_is_no_longer_kept_does_not_pass_for_an_empty_one(home, brief):
    db = open_database(Home(home.root))
    db.execute(reports.delete())
    db.close()

    assert home.cli("replay", "brief").out.endswith("original's report, so the texts are not compared.\n")
    assert home.json("replay", "brief")["diff"] == ""


def test_the_replay_of_a_run_whose_model_was_down_has_the_model_choose(home, provider):
    edited(home, output="brief.html")
    publish(home, Post="tidal trains", Wire="tidal otters")
    provider.respond = lambda _: BAD_KEY
    home.run()
    provider.respond = choosing(TRAINS)

    replayed = home.json("replay", "brief")

    assert (replayed["kept_choice"], replayed["chosen_by"], replayed["stories_chosen"]) == (
        False,
        "scripted",
        1,
    )
