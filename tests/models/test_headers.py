import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.provider import error, say

SECRET = "gw-4f9a1c77d2e05b36"
REPORT = say("The harbour is calm today.")
API_TYPES = ["openai", "openai-responses", "anthropic"]


@pytest.fixture(autouse=True)
def task(home):
    home.task()


@pytest.mark.parametrize("api_type", API_TYPES)
def test_headers_go_with_every_request_and_replace_ours(home, provider, api_type):
    home.write(".env", f"GATE={SECRET}\nMY_KEY=sk-0123456789\n")
    headers = {"AUTHORIZATION": "Token ${GATE}", "user-agent": "mine/1"}
    home.card(api_type=api_type, api_key_env="MY_KEY", headers=headers)
    provider.listing = {"data": [{"id": "scripted", "context_window": 32_000, "max_tokens": 2000}]}
    provider.script(REPORT)
    assert home.cli("models", "probe", "scripted").code == 0
    for seen in (provider.lookups[0], provider.requests[0]):
        assert seen.headers.get_all("Authorization") == [f"Token {SECRET}"]
        assert seen.headers.get_all("User-Agent") == ["mine/1"]


def test_a_header_that_is_set_by_command_goes_beside_the_key(home, provider):
    home.write(".env", "MY_KEY=sk-0123456789\nTEAM=blue\n")
    home.card(api_key_env="MY_KEY")
    assert home.cli("models", "set", "scripted", "headers", '{"X-Team": "${TEAM}"}').code == 0
    provider.script(REPORT)
    home.run()
    sent = provider.requests[0].headers
    assert (sent["X-Team"], sent["Authorization"]) == ("blue", "Bearer sk-0123456789")
    assert "${TEAM}" in (home.root / "config/custom_models.toml").read_text()


@pytest.mark.parametrize(
    ("headers", "advice"),
    [
        ({f"Authorization: Bearer {SECRET}": ""}, "letters, digits and dashes"),
        ({"X-Gate": f"{SECRET}\nX-Other: 1"}, "X-Gate in ASCII, on one line"),
        ({"X-Gate": f"{SECRET}é"}, "X-Gate in ASCII, on one line"),
        ({"Content-Length": "1"}, "briefd sets Content-Length itself"),
        ([SECRET], "write a table"),
    ],
)
def test_a_header_that_cannot_be_sent_is_refused_without_its_value(home, headers, advice):
    outcome = home.cli("models", "set", "scripted", "headers", json.dumps(headers))
    assert outcome.code == 2
    assert advice in outcome.err
    assert SECRET not in outcome.err


@pytest.mark.parametrize("api_type", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("env", "words"),
    [
        ("", "X-Gate: ${GATE} is not set"),
        (f'GATE="{SECRET}\\nmore"', "X-Gate: GATE holds a line break"),
        (f"GATE={SECRET}é", "X-Gate: GATE holds a line break or a character outside ASCII"),
    ],
)
def test_an_unusable_variable_is_named_by_check_and_by_the_run(home, provider, api_type, env, words):
    home.write(".env", env)
    home.card(api_type=api_type, headers={"X-Gate": "${GATE}"})
    (finding,) = home.json("check", "--online")["findings"]
    run = home.run()
    assert (finding["level"], run["cause"], provider.requests) == ("error", "config", [])
    assert words in finding["message"]
    assert words in run["message"]
    assert SECRET not in f"{finding} {run} {home.log}"


def test_an_unset_variable_is_only_a_warning_in_a_card_that_no_task_uses(home):
    home.card("spare", headers={"X-Gate": "${GATE}"})
    (finding,) = home.json("check")["findings"]
    assert finding["level"] == "warning"
    assert '"spare" cannot send its header X-Gate: ${GATE} is not set' in finding["message"]


@pytest.mark.parametrize("value", ["Token ${GATE}", f"Token {SECRET[::-1]}"])
def test_a_headers_secret_is_shown_and_stored_nowhere(home, provider, value):
    home.write(".env", f"GATE={SECRET}\n")
    provider.script(REPORT)
    home.run()
    home.card(headers={"X-Gate": value})
    provider.respond = lambda seen: error(401, {"error": f"{seen.headers['X-Gate'].split()[1]} is wrong"})
    run = home.run()
    assert run["cause"] == "auth"
    why = home.cli("why", run["id"]).out
    assert "models.scripted.headers" in why
    assert 'Check the headers of the card "scripted"' in why
    with closing(sqlite3.connect(next(home.root.glob("state/*.db")))) as db:
        ledger = "\n".join(db.iterdump())
    shown = f"{run} {why} {home.json('why', run['id'])} {home.json('models')} {home.log} {ledger}"
    assert SECRET not in shown
    assert SECRET[::-1] not in shown


def test_the_name_that_an_app_gives_itself_is_not_hidden(home):
    home.card(headers={"X-Title": "Harbour news"})
    assert home.json("models")[0]["headers"] == {"X-Title": "Harbour news"}
