"""Every cause is provoked for real. `why` must name it, and offer a fix that applies."""

import socket
import time
from dataclasses import dataclass, field

import pytest

from briefd.core.outcomes import Cause
from tests.support.home import wait_for
from tests.support.provider import call, calls, error, say, stall, write

PAGE = "<html><body><p>All is well.</p></body></html>"
WRITER = {"tools": ["file_write"], "output": "brief.html"}


def refusal(status, message, **more):
    return error(status, {"error": {"message": message, **more}}, {"retry-after": "0"})


@dataclass
class Scene:
    # What the model answers, every time.
    reply: object
    # Words that the chain holds, and words that a fix holds.
    chain: str
    fix: str
    task: dict = field(default_factory=dict)
    card: dict = field(default_factory=dict)


SCENES = {
    "output_truncated": Scene(
        write("brief.html", PAGE * 99),
        "200 of 200 tokens",
        "models probe scripted",
        WRITER,
        {"max_tokens": 200},
    ),
    "malformed_arguments": Scene(
        calls(call("file_write", '{"path": "a"b"}')),
        "file_write at step 1 was refused",
        "briefd audit",
        WRITER,
    ),
    "missing_params": Scene(
        calls(call("file_write", {"content": PAGE})),
        "lacks required parameters: path",
        "fallback_models",
        WRITER,
    ),
    "content_filtered": Scene(say("Today", finish="content_filter"), "content filter", "exclude"),
    "stream_interrupted": Scene(say("Today", finish=None), "broke off", "models set scripted stream false"),
    "context_overflow": Scene(
        refusal(400, "This model's maximum context length is 20 tokens.", code="context_length_exceeded"),
        "HTTP 400",
        "less input",
    ),
    "no_report": Scene(say("Done."), "brief.html has not been written", "briefd transcript", WRITER),
    "report_invalid": Scene(say("Hello."), "Weather", "loosen its checks", {"must_contain": ["Weather"]}),
    "step_limit": Scene(
        write("brief.html", "more", append=True),
        "max_steps = 2",
        "max_steps above 2",
        WRITER | {"max_steps": 2},
    ),
    "timeout": Scene(stall(), "timeout of 1s", "timeout above 1s", {"timeout": "1s"}),
    "cost_limit": Scene(
        say("Hi."),
        "not sent",
        "max_cost above 0.0001",
        {"max_cost": 0.0001},
        {"cost_input": 90, "cost_output": 90},
    ),
    "auth": Scene(say("Hi."), "MY_API_KEY is not set", "MY_API_KEY=...", card={"api_key_env": "MY_API_KEY"}),
    "quota": Scene(
        refusal(429, "You exceeded your current quota.", code="insufficient_quota"), "HTTP 429", "Add credit"
    ),
    "rate_limit": Scene(
        refusal(429, "Rate limit reached. Try again in 0s."), "times in all", "max_concurrent_runs"
    ),
    "provider_error": Scene(refusal(500, "The kettle exploded."), "kettle exploded", "check --online"),
    "unknown_model": Scene(
        refusal(404, "The model `typo` does not exist.", code="model_not_found"),
        "does not exist",
        "custom_models.toml: typo",
        card={"id": "typo"},
    ),
    "sources_failed": Scene(
        say("Hi."), "gone.txt could not be read", "Correct or remove", {"sources": [{"path": "gone.txt"}]}
    ),
    "config": Scene(say("Hi."), 'unknown tool "file_wrte"', "briefd check", {"tools": ["file_wrte"]}),
}


def assert_explained(why, cause, chain, fix):
    assert why["cause"] == cause
    assert chain in " ".join(link["message"] for link in why["chain"])
    assert any(fix in offered for offered in why["fixes"]), why["fixes"]


def test_no_cause_is_left_without_a_test():
    assert [cause for cause in Cause if cause not in SCENES and f"test_{cause}" not in globals()] == []


@pytest.mark.parametrize("cause", SCENES)
def test_a_failed_run(home, provider, cause):
    scene = SCENES[cause]
    home.card(**scene.card)
    home.task(**scene.task)
    provider.respond = lambda _: scene.reply
    run = home.run()

    why = home.json("why")

    assert why["run"] == run["id"]
    assert_explained(why, cause, scene.chain, scene.fix)


def test_unreachable(home, provider):
    home.task(timeout="2s")
    provider.script(say("Hi."))
    home.run()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        home.card(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        home.run()

    assert_explained(
        home.json("why"), "unreachable", "step 1", f"models set scripted base_url {provider.url}"
    )


def test_interrupted(home, provider):
    home.task()
    provider.script(stall())
    process = home.start("run", "brief")
    wait_for(lambda: provider.requests)
    process.terminate()
    process.wait()

    assert_explained(home.json("why"), "interrupted", "was stopped", "briefd run brief")


def test_overlap(home, provider):
    home.task(schedule="every 1s")
    provider.script(stall())
    home.start("serve")
    wait_for(lambda: provider.requests)
    missed = wait_for(lambda: home.runs("--status", "missed"))[0]

    assert_explained(home.json("why", missed["id"]), "overlap", "did not run", "a longer interval")


def test_too_late(home, provider):
    home.task(schedule="every 1s", catch_up=False)
    provider.respond = lambda _: say("Hi.")
    first = home.start("serve")
    wait_for(lambda: provider.requests)
    first.terminate()
    first.wait()
    time.sleep(2)  # for slots to pass while nothing is serving
    home.start("serve")
    missed = wait_for(lambda: [run for run in home.runs() if run["cause"] == "too_late"])[0]

    assert_explained(home.json("why", missed["id"]), "too_late", "did not run", "raise catch_up")


def test_storage(home, provider):
    home.task()
    home.write("reports", "a file where the folder should be")
    provider.script(say("Hi."))
    home.run()

    assert_explained(home.json("why"), "storage", "reports", "permissions")


def test_internal(home, provider, monkeypatch):
    home.task()
    provider.script(say("Hi."))
    monkeypatch.setattr("nh3.clean", None)
    broken = home.run()

    assert_explained(home.json("why", broken["id"]), "internal", "TypeError", "state/logs/briefd.log")
    assert "Traceback" in home.log
