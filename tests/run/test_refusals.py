import pytest

from tests.run.shorthand import PAGE, codes, last_told, outcome, report, verdicts
from tests.support.provider import call, calls, say, write

OPEN_STRING = '{"path": "a.txt", "content": "unfinished wo'
REFUSED = ("refused", "malformed_arguments")
SUCCESS = ("success", None)


@pytest.fixture(autouse=True)
def task(home):
    home.task(tools=["file_write", "file_list"], output="a.txt")


def append(path, content):
    return call("file_write", {"path": path, "content": content, "append": True})


@pytest.mark.parametrize(
    ("finish", "cause"),
    [
        ("length", "output_truncated"),
        ("content_filter", "content_filtered"),
        (None, "stream_interrupted"),
        ("never heard of", "stream_interrupted"),
        ("tool_calls", "malformed_arguments"),
    ],
)
def test_a_refused_call_has_its_true_cause_and_three_end_the_run(home, provider, finish, cause):
    provider.respond = lambda _: calls(call("file_write", OPEN_STRING), finish=finish)
    run = home.run()
    assert outcome(run) == ("failed", cause)
    assert verdicts(home) == [("refused", cause)] * 3
    assert (run["tools_used"], home.reports()) == ([], [])
    assert "never heard of" not in home.log


def test_a_reply_that_reaches_the_cap_is_cut_whatever_its_label(home, provider):
    unclosed = call("file_write", '{"path": "a.txt", "content": "half"')
    provider.respond = lambda _: calls(unclosed, finish="tool_calls", usage=(100, 8192))
    assert outcome(home.run()) == ("failed", "output_truncated")


def test_earlier_siblings_run_and_the_model_hears_how_the_file_ends(home, provider):
    provider.script(
        calls(append("a.txt", "first part, "), call("file_write", OPEN_STRING), finish="length"),
        calls(append("a.txt", "second part")),
        say("Done."),
    )
    assert report(home.run()) == "first part, second part"
    told = provider.requests[1].results[1]
    assert all(words in told for words in ("max_tokens=8192", "ends with: first part, ", "append=true"))


@pytest.mark.parametrize(
    ("broken", "other_file"), [(OPEN_STRING, SUCCESS), ('{"content": "a "quoted" word"}', REFUSED)]
)
def test_appends_that_could_leave_a_hole_are_refused_too(home, provider, broken, other_file):
    later = (append("./a.txt", "three"), append("b.txt", "aside"), call("file_list", {}))
    provider.script(calls(append("a.txt", "one"), call("file_write", broken), *later))
    home.run()
    assert verdicts(home) == [SUCCESS, REFUSED, REFUSED, other_file, SUCCESS]


def test_a_file_that_is_begun_anew_has_no_hole(home, provider):
    anew = call("file_write", {"path": "a.txt", "content": "one ", "append": False})
    provider.script(calls(call("file_write", "{oops"), anew, append("a.txt", "two")), say("Done."))
    assert report(home.run()) == "one two"


@pytest.mark.parametrize("excerpts", [False, True])
def test_argument_text_reaches_the_log_only_on_request(home, provider, excerpts):
    home.settings(log_argument_excerpts=excerpts)
    raw = '{"path": "a.txt", "content": "OPENING' + "x" * 200 + "MIDDLE" + "x" * 200 + "CLOSING"
    provider.script(calls(call("file_write", raw, id="id\nforged line"), finish="length"))
    assert "call_refused" in codes(home.run())
    assert f"file_write (call id_forged_line, {len(raw)} characters)" in home.log
    assert ("OPENING" in home.log, "CLOSING" in home.log, "MIDDLE" in home.log) == (excerpts, excerpts, False)
    assert home.json("audit", "brief")[0]["excerpt"] == f"{raw[:120]} … {raw[-80:]}"


def test_a_repair_is_recorded_and_goes_into_the_history(home, provider):
    provider.script(calls(call("file_write", "{'path': 'a.txt', 'content': 'whole',}")), say("Done."))
    assert report(home.run()) == "whole"
    assert provider.requests[1].messages[1]["calls"][0]["arguments"] == {"path": "a.txt", "content": "whole"}
    assert home.json("audit", "brief")[0]["repaired"]


def test_a_file_with_an_unmended_write_is_never_published(home, provider):
    provider.script(write("a.txt", "half"), calls(call("file_write", OPEN_STRING), finish="length"))
    provider.respond = lambda _: say("Done.")
    assert outcome(home.run()) == ("failed", "output_truncated")
    assert "A write to a.txt did not happen" in last_told(provider)
    assert home.reports() == []


def test_a_cut_that_was_made_good_is_not_blamed_for_a_later_fault(home, provider):
    home.task(tools=["file_write"], output="a.txt", must_contain=["Weather"])
    provider.script(calls(call("file_write", OPEN_STRING), finish="length"), write("a.txt", "whole"))
    provider.respond = lambda _: say("Done.")
    assert outcome(home.run()) == ("failed", "report_invalid")


def test_empty_arguments_end_as_missing_params(home, provider):
    provider.respond = lambda _: calls(call("file_write", "{}"))
    assert outcome(home.run()) == ("failed", "missing_params")


def test_a_write_tool_that_the_task_lacks_leaves_nothing_to_mend(home, provider):
    home.task(output="a.md")
    provider.script(write("a.html", PAGE), say("The answer."))
    assert report(home.run()) == "The answer."
