import json
import os

import pytest
from freezegun import freeze_time

from tests.run.shorthand import PAGE, feed, last_told, outcome, report
from tests.support.provider import call, calls, say, stall, write


def test_a_written_file_is_published_byte_for_byte(home, provider):
    home.task(tools=["file_write"], output="a.txt")
    provider.script(write("a.txt", "één\r\n二\n\n"), say("Done."))
    run = home.run()
    assert [file.read_bytes() for file in home.reports()] == ["één\r\n二\n\n".encode()]
    assert run["tools_used"] == ["file_write"]
    assert "at most 3000 characters" in provider.requests[0].system


def test_an_answer_is_rendered_to_a_page(home, provider):
    home.task()
    provider.script(say("# Today\n\nAll is **well**. <script>x()</script>"))
    page = report(home.run())
    assert "<strong>well</strong>" in page
    assert "<script>" not in page


def test_a_digest_takes_titles_and_links_from_the_sources(home, provider):
    home.task(instruction=None, each="Sum up.", sources=[feed(home, "a", "b")], output="a.json")
    provider.respond = lambda seen: say("On a." if "About a" in seen.messages[0]["text"] else "On b.")
    items = json.loads(report(home.run()))["items"]
    assert [(item["title"], item["url"], item["summary"]) for item in items] == [
        ("Story a", "https://example.org/a", "On a."),
        ("Story b", "https://example.org/b", "On b."),
    ]


def test_a_model_that_only_claims_to_have_written_gets_no_report(home, provider):
    home.task(tools=["file_write"])
    provider.respond = lambda _: say("I have written the report.")
    assert outcome(home.run()) == ("failed", "no_report")


@pytest.mark.parametrize(
    ("output", "content", "keys", "problem"),
    [
        ("a.html", "<p>Hi</p></html>", {}, "does not open"),
        ("a.html", "<html><p>Hi", {}, "lacks </html>"),
        ("a.html", PAGE + PAGE, {}, "2 times"),
        ("a.html", "<html><script>x()</script></html>", {}, "scripts"),
        ("a.json", '{"a": ', {}, "not valid JSON"),
        ("a.txt", "Hi", {"must_contain": ["Weather"]}, "Weather"),
        ("a.txt", "Hi", {"min_chars": 50}, "at least 50"),
        ("a.html", '<html><img src="https://example.org/z.png"></html>', {}, "z.png"),
    ],
)
def test_a_failed_check_goes_back_twice_and_no_more(home, provider, output, content, keys, problem):
    home.task(tools=["file_write"], output=output, sources=[feed(home, "a")], **keys)
    provider.script(write(output, content), *[say("Done.")] * 4)
    run = home.run()
    assert outcome(run) == ("failed", "report_invalid")
    assert problem in last_told(provider)
    assert problem in run["message"]
    assert (len(provider.requests), home.reports()) == (4, [])


def test_a_failed_check_is_mended_with_an_edit(home, provider):
    home.task(tools=["file_write", "file_edit"], output="a.html")
    mend = call("file_edit", {"path": "a.html", "old": "<script></script>", "new": ""})
    provider.script(
        write("a.html", "<html><script></script>News.</html>"), say("Done."), calls(mend), say("Done.")
    )
    assert report(home.run()) == "<html>News.</html>"


def test_an_answer_with_an_invented_link_is_given_again(home, provider):
    home.task(output="a.md", sources=[feed(home, "a")])
    provider.script(say("See https://example.org/z"), say("See https://example.org/a"))
    assert report(home.run()) == "See https://example.org/a"


def test_an_answer_that_is_never_mended_is_invalid_not_missing(home, provider):
    home.task(must_contain=["Weather"])
    provider.script(say("Sport."), *[say("")] * 3)
    run = home.run()
    assert outcome(run) == ("failed", "report_invalid")
    assert "Weather" in run["message"]


def test_a_model_that_never_ends_meets_the_step_limit(home, provider):
    home.task(tools=["file_list"], max_steps=5)
    provider.respond = lambda _: calls(call("file_list", {}))
    assert outcome(home.run()) == ("failed", "step_limit")
    assert len(provider.requests) == 5


def test_a_stalled_stream_meets_the_timeout(home, provider):
    home.task(timeout="1s")
    provider.script(stall())
    assert outcome(home.run()) == ("failed", "timeout")


def test_a_dated_name_is_the_slots_in_the_tasks_zone_and_gains_a_number(home, provider):
    home.task(output="{task}-{date}.md", timezone="Asia/Shanghai")
    provider.script(say("First."), say("Second."))
    with freeze_time("2027-01-04 23:04", real_asyncio=True, tick=True):
        home.run(), home.run()
    assert {file.name: file.read_text() for file in home.reports()} == {
        "brief-2027-01-05.md": "First.",
        "brief-2027-01-05-2.md": "Second.",
    }
    assert "brief-2027-01-05-2.md" in (home.root / "reports/brief/index.html").read_text()


def test_a_fixed_name_is_replaced_only_by_a_good_report(home, provider):
    home.task(tools=["file_write"], output="a.txt")
    provider.script(write("a.txt", "First."), say("Done."), write("a.txt", "Second."), say("Done."))
    provider.script(write("a.txt", "Half"))
    home.run(), home.run(), home.run()
    failed, second, first = home.runs()
    assert (failed["report"], report(second), report(first)) == (None, "Second.", "First.")
    assert [file.read_text() for file in home.reports()] == ["Second."]


def test_the_index_never_replaces_a_report_of_its_name(home, provider):
    home.task("index", tools=["file_write"], output="{task}.html")
    provider.script(write("index.html", PAGE), say("Done."))
    assert report(home.run("index")) == PAGE


def test_a_report_that_cannot_be_put_in_place_uses_up_nothing(home, provider):
    home.task(output="a.md", sources=[feed(home, "a")])
    provider.respond = lambda _: say("News.")
    in_the_way = home.write("reports/brief", "a file")
    assert outcome(home.run()) == ("failed", "storage")
    in_the_way.unlink()
    assert outcome(home.run()) == ("succeeded", None)


def test_a_dry_run_publishes_and_remembers_nothing(home, provider):
    home.task(output="a.md", sources=[feed(home, "a")], tools=["remember"])
    provider.script(calls(call("remember", {"notes": "A trial's notes"})), say("Trial."), say("Real."))
    assert report(home.run("brief", "--dry-run")) == "Trial."
    assert home.reports() == []
    assert report(home.run()) == "Real."
    assert "trial's notes" not in provider.requests[-1].system


def test_a_file_whose_name_is_not_utf8_beside_the_reports_does_no_harm(home, provider):
    home.task()
    home.write(os.fsdecode(b"reports/brief/caf\xe9.html"), "Someone's own.")
    provider.script(say("News."))

    run = home.run()

    assert (run["status"], run["warnings"]) == ("succeeded", [])
    assert (home.root / "reports/brief/index.html").read_text().count("data-run") == 1
