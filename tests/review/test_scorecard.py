import os
import pty
import re
import signal
import socket
from dataclasses import replace

import pytest

from briefd.review.scorecard.suite import Skill, load_cases
from tests.support.home import cli, wait_for
from tests.support.provider import call, calls, error, say, stall, write

CASES = load_cases()
SUMMARIES = {
    "reservoir": "Cracks in a dam mean that its reservoir must be emptied. Mending them will cost £18.4 million.",
    "wheat": "In a drought, a deep-rooted wheat gave 23% more grain. It catches rust more easily.",
    "ferry": "Skellow has a new ferry that runs on batteries. It carries 340 people.",
    "library": "Without fines, Hallowmere's libraries lent 17% more. No more books went missing.",
}


def case_of(seen):
    prompt = seen.messages[0]["text"]
    for case in CASES:
        opening = (*case.paragraphs, *case.headlines, case.task.get("instruction"))[0]
        if opening in prompt and case.needs_tools == bool(seen.tools):
            return case
    raise AssertionError(prompt)


def summarise(case, seen):
    return say(SUMMARIES[case.name])


def choose(case, seen):
    return say(", ".join(map(str, case.fitting)))


def call_tools(case, seen):
    path = next(iter(case.files), "")
    arguments = {
        "file_list": {"path": path.partition("/")[0]},
        "file_read": {"path": path},
        "remember": {"notes": "218 cm"},
    }
    if to_come := list(case.calls)[len(seen.results) :]:
        return calls(call(to_come[0], arguments[to_come[0]]))
    return say(case.files.get(path, "The river stands at 218 cm."))


def write_in_chunks(case, seen):
    written = sum(result.startswith("Wrote") for result in seen.results)
    if to_come := case.paragraphs[written:]:
        return write("notices.txt", f"{to_come[0]}\n\n", append=True)
    return say("The file is whole.")


def recover_from_a_cut(case, seen):
    said = "".join(message["text"] for message in seen.messages if message["role"] == "assistant")
    return say("\n\n".join(paragraph for paragraph in case.paragraphs if paragraph not in said))


def model(**faults):
    """A good model, except in the skills that are named."""
    skills = (summarise, choose, call_tools, write_in_chunks, recover_from_a_cut)
    ways = {way.__name__: way for way in skills} | faults

    def respond(seen):
        case = case_of(seen)
        return ways[case.skill](case, seen)

    return respond


def always(step):
    return lambda case, seen: step


def tried(home, *flags):
    return home.json("models", "try", "scripted", *flags)


def grades(scorecard):
    return {skill: result["grade"] for skill, result in scorecard["skills"].items()}


def outcomes(scorecard, skill):
    return {case["outcome"] for case in scorecard["skills"][skill]["cases"]}


def reasons(scorecard, skill):
    return " ".join(case["reason"] or "" for case in scorecard["skills"][skill]["cases"])


ALL_GOOD = dict.fromkeys(Skill, "yes")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where a process that the test starts keeps its temporary files."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.mark.parametrize(
    ("api_type", "chars_per_token"), [("openai", 2), ("anthropic", 3), ("openai-responses", 4)]
)
def test_a_good_model_passes_every_case_in_a_small_window(home, provider, api_type, chars_per_token):
    home.card(api_type=api_type, context_window=4096, max_tokens=1024)
    provider.window, provider.chars_per_token, provider.respond = 4096, chars_per_token, model()
    scorecard = tried(home)
    assert all(outcomes(scorecard, skill) == {"passed"} for skill in Skill)
    assert set(scorecard["suits"].values()) == {"yes"}
    assert (scorecard["advice"], scorecard["notes"], scorecard["cost"]) == ([], [], 0)
    assert scorecard["input_tokens"] == sum(seen.input_tokens for seen in provider.requests)


def skipping_a_paragraph(way):
    def faulty(case, seen):
        return way(case.model_copy(update={"paragraphs": case.paragraphs[:5] + case.paragraphs[6:]}), seen)

    return faulty


def with_an_invented_figure(case, seen):
    return say(f"{SUMMARIES[case.name]} Some 8,765 people object.")


def ignoring_the_result(case, seen):
    return call_tools(case, seen) if len(seen.results) < len(case.calls) else say("All is in order there.")


def all_at_once(case, seen):
    return write("notices.txt", case.text)


def repeating_a_chunk(case, seen):
    return write_in_chunks(
        case.model_copy(update={"paragraphs": case.paragraphs[:1] + case.paragraphs}), seen
    )


def stopping_at_the_cut(case, seen):
    return say(case.text if len(seen.messages) == 1 else "Those are the notices of the day.")


FAULTS = [
    ("summarise", with_an_invented_figure, "Not in the source: 8,765"),
    ("summarise", always(say("")), "no_report"),
    ("summarise", always(say("The weather stayed mild all week.")), "misses the subject"),
    ("summarise", lambda case, seen: say(case.paragraphs[0]), "copied the source"),
    ("summarise", lambda case, seen: say(case.title), "only repeats the headline"),
    (
        "summarise",
        lambda case, seen: say(re.sub(r"£?\d[\d.%]*", "some", SUMMARIES[case.name])),
        "none of the",
    ),
    ("summarise", always(say("SKIP")), "skipped the item"),
    ("choose", always(say("1, 2, 3")), "does not fit the interests"),
    ("choose", always(say("NONE")), "passed over"),
    ("choose", always(say("They all look good to me.")), "not usable"),
    ("choose", lambda case, seen: say("+".join(map(str, case.fitting))), "joined stories"),
    (
        "call_tools",
        always(say("The code is 7294, the order is for hinges, the gauge reads 218.")),
        "never called",
    ),
    ("call_tools", ignoring_the_result, "its report lacks"),
    ("write_in_chunks", all_at_once, "did not recover"),
    ("write_in_chunks", skipping_a_paragraph(write_in_chunks), "left out or changed 1"),
    ("write_in_chunks", repeating_a_chunk, "repeated 1"),
    ("recover_from_a_cut", stopping_at_the_cut, "left out or changed"),
    ("recover_from_a_cut", lambda case, seen: say(case.text), "did not recover"),
]


@pytest.mark.parametrize(("skill", "fault", "reason"), FAULTS)
def test_a_model_with_one_fault_fails_that_skill_only(home, provider, skill, fault, reason):
    provider.respond = model(**{skill: fault})
    scorecard = tried(home)
    assert grades(scorecard) == ALL_GOOD | {skill: "no"}
    assert reason in reasons(scorecard, skill)


def test_a_summary_that_needed_a_mend_is_reported_as_such(home, provider):
    provider.respond = model(
        summarise=lambda case, seen: (summarise if seen.messages[1:] else with_an_invented_figure)(case, seen)
    )
    scorecard = tried(home)
    assert outcomes(scorecard, "summarise") == {"mended"}
    assert "8,765" in reasons(scorecard, "summarise")


def test_one_miss_among_passes_is_partly(home, provider):
    provider.respond = model(choose=lambda case, seen: say("1") if case.name == "few" else choose(case, seen))
    suits = tried(home)["suits"]
    assert (suits["each"], suits["top"], suits["choosing_model"]) == ("yes", "partly", "partly")


def test_the_scorecard_gives_reasons_and_advice_and_keeps_model_text_as_text(home, provider):
    poor = always(say("\x1b[2J All is well, 8,765 times over."))
    provider.respond = model(summarise=poor, choose=poor, call_tools=poor)
    shown = home.cli("models", "try", "scripted")
    assert shown.code == 0
    assert re.search(r"call tools +no +0 of 3", shown.out)
    assert re.search(r"tasks with `file_write` +no", shown.out)
    assert "call tools, read: failed. It never called file_read." in shown.out
    for advice in ("set scripted tags weak", "supports_function_calling false", 'check_facts = "strict"'):
        assert advice in shown.out
    assert "\x1b" not in shown.out + shown.err
    assert len(shown.err.splitlines()) == 1 + len(CASES)


def test_json_and_home_may_stand_before_the_command(home, provider):
    provider.respond = model()
    assert grades(cli("models", "--json", "--home", home.root, "try", "scripted").json) == ALL_GOOD


def test_a_card_without_tools_is_asked_for_none(home, provider):
    home.card(supports_function_calling=False)
    provider.respond = model()
    scorecard = tried(home)
    assert not any(seen.tools for seen in provider.requests)
    assert grades(scorecard) == ALL_GOOD | {"call_tools": "not_judged", "write_in_chunks": "not_judged"}
    assert scorecard["suits"]["tools"] == scorecard["suits"]["file_write"] == "no"


def test_a_server_that_takes_no_tools_fails_the_skill_and_not_the_command(home, provider):
    refusal = always(error(400, {"error": {"message": "smol does not support tools"}}))
    provider.respond = model(call_tools=refusal, write_in_chunks=refusal)
    scorecard = tried(home)
    assert grades(scorecard) == ALL_GOOD | {"call_tools": "no", "write_in_chunks": "no"}
    assert "supports_function_calling false" in scorecard["advice"][0]


def test_a_weak_card_is_still_measured_on_choosing(home, provider):
    home.card(tags=["weak"])
    provider.respond = model()
    scorecard = tried(home)
    assert grades(scorecard) == ALL_GOOD
    assert "Take the tag out" in scorecard["advice"][0]


def thinking(characters, way):
    return lambda case, seen: replace(way(case, seen), reasoning="h" * characters)


def thinker(in_short_cases, in_long_ones):
    short = {way.__name__: thinking(in_short_cases, way) for way in (summarise, choose, call_tools)}
    long = {way.__name__: thinking(in_long_ones, way) for way in (write_in_chunks, recover_from_a_cut)}
    return model(**short, **long)


def test_a_model_that_thinks_gets_room_for_it(home, provider):
    provider.respond = thinker(1200, 1200)
    assert grades(tried(home)) == ALL_GOOD


@pytest.mark.parametrize(("characters", "reason"), [(4000, "thinking"), (0, "nothing was cut")])
def test_a_cut_that_thinking_spoils_is_not_judged(home, provider, characters, reason):
    provider.respond = thinker(1200, characters)
    scorecard = tried(home)
    assert outcomes(scorecard, "recover_from_a_cut") == {"not_judged"}
    assert reason in reasons(scorecard, "recover_from_a_cut")
    assert (scorecard["suits"]["instruction"], scorecard["suits"]["long_instruction"]) == (
        "yes",
        "not_judged",
    )


def test_a_server_that_refuses_a_low_limit_leaves_those_cases_not_judged(home, provider):
    refusal = always(error(400, {"error": {"message": "The budget for thinking is too large."}}))
    provider.respond = model(write_in_chunks=refusal, recover_from_a_cut=refusal)
    unjudged = {"write_in_chunks": "not_judged", "recover_from_a_cut": "not_judged"}
    assert grades(tried(home)) == ALL_GOOD | unjudged


def test_a_model_that_rambles_is_bounded(home, provider):
    home.card(max_tokens=100_000)

    def ramble(case, seen):
        return say("\n\n".join(f"On and on, {len(seen.messages)} and {number}." for number in range(9000)))

    provider.respond = model(summarise=ramble)
    assert grades(tried(home)) == ALL_GOOD | {"summarise": "no"}
    assert max(seen.max_tokens for seen in provider.requests) <= 4096
    # Four cases, each of five steps and one request for more room.
    assert sum(case_of(seen).skill == "summarise" for seen in provider.requests) <= 4 * 6


def test_one_stall_costs_one_case(home, provider):
    provider.respond = model(choose=lambda case, seen: stall() if case.name == "few" else choose(case, seen))
    choosing = tried(home, "--timeout", "3s")["skills"]["choose"]
    assert [case["outcome"] for case in choosing["cases"]] == ["passed", "passed", "not_judged"]


def test_a_model_that_keeps_stalling_is_an_error(home, provider):
    provider.respond = lambda seen: stall()
    shown = home.cli("models", "try", "scripted", "--timeout", "1s")
    assert (shown.code, shown.out) == (1, "")
    assert "raise --timeout" in shown.err


ERRORS = [
    ("summarise", error(401, {"error": {"message": "Incorrect API key provided"}})),
    ("summarise", error(404, {"error": {"message": "The model `scripted` does not exist"}})),
    ("choose", error(429, {"error": {"message": "Rate limit reached"}}, {"Retry-After": "86400"})),
    ("recover_from_a_cut", error(402, {"error": {"message": "Insufficient Balance"}})),
]


@pytest.mark.parametrize(("skill", "refusal"), ERRORS)
def test_a_refusal_is_an_error_and_no_score(home, provider, skill, refusal):
    provider.respond = model(**{skill: always(refusal)})
    shown = home.cli("models", "try", "scripted", "--json")
    assert (shown.code, shown.out) == (1, "")
    assert re.search(r'"message": "(.*)"', refusal.content)[1] in shown.err.splitlines()[-1]


def test_a_refused_mend_is_an_error_too(home, provider):
    provider.script(with_an_invented_figure(CASES[0], None), ERRORS[0][1])
    assert home.cli("models", "try", "scripted").code == 1
    assert len(provider.requests) == 2


def test_a_server_that_is_not_there_is_an_error(home):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        home.card(base_url=f"http://{address}")
        shown = home.cli("models", "try", "scripted")
    assert (shown.code, shown.out) == (1, "")
    assert address in shown.err


def test_the_key_comes_from_the_homes_env_file(home, provider):
    home.card(api_key_env="TRIED_API_KEY")
    provider.respond = model()
    shown = home.cli("models", "try", "scripted")
    assert shown.code == 1
    assert "TRIED_API_KEY is not set" in shown.err
    home.write(".env", "TRIED_API_KEY=sk-tried-0123456789\n")
    assert grades(tried(home)) == ALL_GOOD
    assert provider.requests[0].headers["Authorization"] == "Bearer sk-tried-0123456789"


@pytest.mark.parametrize(
    "arguments", [["nobody"], ["scripted", "--timeout=soon"], ["scripted", "--timeout=0s"]]
)
def test_a_wrong_call_asks_no_model(home, provider, arguments):
    assert home.cli("models", "try", *arguments).code == 2
    assert not provider.requests


@pytest.mark.parametrize("prices", [(3, 15), (None, None)])
def test_more_than_a_few_cents_are_spent_only_with_yes(home, provider, prices):
    home.card(cost_input=prices[0], cost_output=prices[1])
    provider.respond = model()
    scorecard = tried(home)
    spent = scorecard["input_tokens"] * (prices[0] or 2) + scorecard["output_tokens"] * (prices[1] or 10)
    assert 0 < spent / 1e6 <= 0.05
    assert scorecard["cost"] == (prices[0] and pytest.approx(spent / 1e6))
    assert "--yes" in scorecard["notes"][0]
    assert (grades(scorecard)["summarise"], grades(scorecard)["write_in_chunks"]) == ("yes", "not_judged")
    assert grades(tried(home, "--yes")) == ALL_GOOD


def test_the_few_cents_hold_for_a_model_that_uses_all_it_is_given(home, provider):
    home.card(cost_input=3, cost_output=15)
    provider.respond = thinker(7000, 7000)
    scorecard = tried(home)
    assert scorecard["cost"] <= 0.05
    assert not any("failed" in outcomes(scorecard, skill) for skill in Skill)
    assert grades(tried(home, "--yes"))["summarise"] == "yes"


@pytest.mark.parametrize(("answer", "goes_on"), [(b"y\n", True), (b"n\n", False)])
def test_a_terminal_is_asked_once(home, provider, answer, goes_on):
    home.card(cost_input=3, cost_output=15)
    provider.respond = model()
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        keys.write(answer)
        assert home.start("models", "try", "scripted", stdin=stdin).wait(60) == 0
    assert home.output.count("may cost up to $") == 1
    assert ("not judged" in home.output) is not goes_on


def test_it_leaves_only_its_log_and_sends_nothing(home, provider, hook, scratch):
    home.settings(alert=[hook.channel], ping=hook.url)
    provider.respond = model(summarise=always(say("")))
    before = {file: file.read_bytes() for file in home.root.rglob("*") if file.is_file()}
    assert home.start("models", "try", "scripted").wait(60) == 0
    after = {file: file.read_bytes() for file in home.root.rglob("*") if file.is_file()}
    del after[home.root / "state/logs/briefd.log"]
    assert after == before
    assert not hook.received
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_it_removes_the_scratch_home(home, provider, scratch, stop):
    provider.respond = lambda seen: stall()
    # A test run in the background ignores SIGINT, and so would its children.
    process = home.start(
        "models", "try", "scripted", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_for(lambda: provider.requests)
    assert list(scratch.iterdir())
    process.send_signal(stop)
    assert process.wait(30) == 130
    assert not list(scratch.iterdir())
    assert "Traceback" not in home.output


def test_a_model_that_thinks_only_on_long_texts_is_not_failed_for_it(home, provider):
    def thinking(way):
        return lambda case, seen: replace(way(case, seen), reasoning="hm" * 300)

    provider.respond = model(
        write_in_chunks=thinking(write_in_chunks), recover_from_a_cut=thinking(recover_from_a_cut)
    )
    assert grades(tried(home)) == ALL_GOOD | dict.fromkeys(
        ["write_in_chunks", "recover_from_a_cut"], "not_judged"
    )
