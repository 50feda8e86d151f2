import asyncio
import threading

import pytest

from briefd.agent.embedded_lock import one_embedded_at_a_time
from briefd.models.card import Card
from tests.run.shorthand import BAD_KEY, BUSY, codes, feed, outcome, report
from tests.support.filler import words
from tests.support.provider import call, calls, error, say, write

KEY = "sk-test-0123456789abcdefghijklmnop"


def refusal(message, **fields):
    return error(400, {"error": {"message": message, **fields}})


def test_a_missing_key_names_its_variable(home):
    home.card(api_key_env="SOME_API_KEY")
    home.task()
    result = home.cli("run", "brief")
    assert (result.code, result.err.count("Add SOME_API_KEY=")) == (1, 1)
    assert "Traceback" not in result.err


def test_a_dead_server_is_named(home, nowhere):
    home.card(base_url=f"http://{nowhere}")
    home.task()
    run = home.run()
    assert outcome(run) == ("failed", "unreachable")
    assert nowhere in run["message"]


@pytest.mark.parametrize(
    ("card", "task", "advice"),
    [
        ({"max_token": 1}, {}, '"max_tokens"'),
        ({}, {"tools": ["file_wirte"]}, '"file_write"'),
        ({}, {"model": "scriptd"}, '"scripted"'),
        ({"supports_function_calling": False}, {"tools": ["file_write"]}, "cannot call any"),
    ],
)
def test_a_mistake_in_a_file_gives_one_message_before_any_request(home, provider, card, task, advice):
    home.card(**card)
    home.task(**task)
    result = home.cli("run", "brief")
    assert (result.code, result.err.count(advice), provider.requests) == (2, 1, [])


def test_usage_calibrates_the_next_runs_budget(home, provider):
    home.card(context_window=30_000, max_tokens=8192)
    home.task(instruction="word " * 10_000)
    provider.chars_per_token = 4
    provider.respond = lambda _: say("News.")
    assert [codes(home.run()), codes(home.run())] == [["danger_zone"], []]
    assert [seen.max_tokens for seen in provider.requests] == [4096, 8192]


@pytest.mark.parametrize(
    ("refused", "sent", "fix"),
    [
        (
            refusal("Invalid max_tokens value, the valid range of max_tokens is [1, 5000]"),
            {"max_tokens": 5000},
            "max_tokens 5000",
        ),
        (
            refusal(
                "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
                param="max_tokens",
            ),
            {"max_completion_tokens": 8192},
            "max_tokens_field max_completion_tokens",
        ),
    ],
)
def test_a_refusal_corrects_the_request_and_names_the_field(home, provider, refused, sent, fix):
    home.task()
    provider.script(refused, say("News."))
    (warning,) = home.run()["warnings"]
    assert f"briefd models set scripted {fix}" in warning["message"]
    assert {name: value for name, value in provider.requests[1].body.items() if "max" in name} == sent


def test_a_limit_or_a_price_that_is_left_out_is_never_guessed_in_silence(home, provider):
    home.card(max_tokens=None, cost_input=None, cost_output=None)
    home.task()
    provider.script(say("News."))
    run = home.run()
    assert (codes(run), run["usage"]["cost"]) == (["limit_assumed", "unpriced_model"], None)


def test_each_request_extends_the_last_while_there_is_room(home, provider):
    home.task(tools=["file_write"], output="a.txt")
    provider.script(*(write("a.txt", words(400, seed), append=True) for seed in range(4)), say("Done."))
    home.run()
    last = provider.requests[-1].body
    assert len(last["messages"]) == 10
    for seen in provider.requests:
        assert seen.body == last | {"messages": last["messages"][: len(seen.body["messages"])]}


@pytest.mark.parametrize(
    ("card_window", "chars_per_token", "at_once"), [(16_000, 2, 1), (128_000, 1, 1), (16_000, 3, 5)]
)
def test_sixty_steps_with_large_results_fit_a_small_window(
    home, provider, card_window, chars_per_token, at_once
):
    home.card(context_window=card_window, max_tokens=4096)
    provider.window, provider.chars_per_token = 16_000, chars_per_token
    home.write("big.txt", "A line of some length.\n" * 3000)
    home.task(tools=["file_read"], read_paths=["big.txt"], max_steps=70)
    provider.script(*[calls(*[call("file_read", {"path": "big.txt"})] * at_once)] * 60, say("News."))
    run = home.run()
    assert outcome(run) == ("succeeded", None), run["message"]
    assert len(provider.requests[-1].results) == 60 * at_once


@pytest.mark.parametrize(
    ("steps", "ending", "requests"),
    [
        ([BUSY, BUSY], ("succeeded", None), 3),
        ([BUSY] * 9, ("failed", "provider_error"), 5),
        ([BAD_KEY], ("failed", "auth"), 1),
        (
            [error(429, {"error": {"message": "Slow down."}}, {"retry-after": "3600"})],
            ("failed", "rate_limit"),
            1,
        ),
    ],
)
def test_a_request_is_sent_again_only_if_it_can_pass_in_time(home, provider, steps, ending, requests):
    home.task()
    provider.script(*steps, say("News."))
    assert (outcome(home.run()), len(provider.requests)) == (ending, requests)


def test_a_fallback_starts_clean_after_repeated_truncation(home, provider):
    home.card("spare")
    home.task(tools=["file_write"], output="a.txt", fallback_models=["spare"])
    provider.script(write("a.txt", "Half. "), *[write("a.txt", "x" * 20_000, append=True)] * 3)
    provider.script(write("a.txt", "Whole.", append=True), say("Done."))
    run = home.run()
    assert (report(run), run["model"], codes(run)[-1]) == ("Whole.", "spare", "model_fallback")
    assert len({call["session"] for call in home.json("audit", "brief")}) == 2


def test_when_every_model_fails_the_cause_is_the_firsts(home, provider):
    home.card("spare")
    home.task(fallback_models=["spare"])
    provider.script(BAD_KEY, *[BUSY] * 5)
    run = home.run()
    assert outcome(run) == ("failed", "auth")
    assert '"spare" failed too (provider_error)' in run["message"]


@pytest.mark.parametrize("kind", ["file", "answer", "each"])
def test_max_cost_is_never_passed(home, provider, kind):
    home.card(cost_input=10, cost_output=100)
    keys = {"file": {"tools": ["file_write"]}, "answer": {}, "each": {"each": "Sum up."}}[kind]
    home.task(max_cost=0.5, sources=[feed(home, *"abcdefghijkl")], **keys)
    replies = {"file": write("a", "x" * 50_000), "answer": say("x" * 50_000), "each": say("x" * 2000)}
    provider.respond = lambda _: replies[kind]
    run = home.run()
    assert outcome(run) == ("failed", "cost_limit")
    assert 0.4 < run["usage"]["cost"] <= 0.5


def test_the_daily_limit_holds_across_runs(home, provider):
    home.settings(daily_cost_limit=0.25)
    home.card(cost_input=10, cost_output=100)
    home.task()
    provider.respond = lambda _: say(words(400))
    runs = [home.run() for _ in range(3)]
    assert [run["cause"] for run in runs] == [None, None, "cost_limit"]
    assert "daily_cost_limit" in runs[2]["message"]
    assert sum(run["usage"]["cost"] for run in runs) <= 0.25


def test_a_key_that_the_provider_echoes_is_kept_nowhere(home, provider):
    home.settings(log_argument_excerpts=True)
    home.write(".env", f"SOME_API_KEY={KEY}\n")
    home.card(api_key_env="SOME_API_KEY")
    home.task(tools=["file_write", "remember"])
    across_the_excerpts_end = call("file_write", '{"content": "' + "x" * 85 + KEY + "x" * 200)
    provider.script(
        calls(call("remember", {"notes": KEY}), across_the_excerpts_end, text=KEY),
        error(401, {"error": {"message": f"Incorrect API key provided: {KEY}"}}),
    )
    shown = [home.cli("run", "brief", "--json"), home.cli("audit", "--json"), home.cli("runs", "--json")]
    assert KEY in provider.requests[0].headers["Authorization"]
    kept = [file.read_bytes() for file in (home.root / "state").rglob("*") if file.is_file()]
    assert not any(KEY[:20].encode() in content for content in kept)
    assert not any(KEY[:20] in result.out + result.err for result in shown)


@pytest.mark.parametrize(("api_type", "order"), [("embedded", "()[]"), ("openai", "([)]")])
def test_only_embedded_sessions_take_turns(api_type, order):
    card = Card(key="m", id="m", api_type=api_type, base_url="http://127.0.0.1:1")
    happened = []

    async def session(begin, end):
        async with one_embedded_at_a_time(card):
            happened.append(begin)
            await asyncio.sleep(0)
            happened.append(end)

    async def both():
        await asyncio.gather(session(*"()"), session(*"[]"))

    asyncio.run(both())
    asyncio.run(both())
    assert "".join(happened) == order * 2


def test_requests_that_were_refused_together_for_one_parameter_are_all_sent_again(home, provider):
    home.task(instruction=None, each="Sum it up.", sources=[feed(home, "boats", "trains")])
    both_sent = threading.Barrier(2, timeout=20)

    def respond(seen):
        if "max_tokens" not in seen.body:
            return say("It is calm today.")
        both_sent.wait()
        return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")

    provider.respond = respond
    run = home.run()
    assert (outcome(run), codes(run)) == (("succeeded", None), ["card_corrected"])
