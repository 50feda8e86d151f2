"""A server that lives for days."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.archive import old_report
from tests.support.assistant import connected
from tests.support.home import wait_for
from tests.support.provider import say, stall
from tests.support.serving import ended


def test_it_sees_edits_and_outlasts_broken_files(home, provider, assistant):
    def card():
        return next(each for each in assistant.call("choices")["models"] if each["key"] == "late")

    assert assistant.call("list")["tasks"] == []
    home.task()
    home.write("tasks/bad.toml", "top = ")
    home.card("late", api_key_env="LATE_KEY")
    home.settings(default_model="late")
    listed = assistant.call("list")
    assert (listed["tasks"][0]["name"], listed["broken"][0]["name"]) == ("brief", "bad")
    assert card()["key_set"] is False
    provider.respond = lambda _: say("A report.")
    for key in ("first-key", "second-key"):
        home.write(".env", f"LATE_KEY={key}")
        assert card()["key_set"] and assistant.finish()["model"] == "late"
        assert provider.requests[-1].headers["Authorization"] == f"Bearer {key}"

    home.write("config/briefd.toml", "timezone = ")
    assert "briefd.toml: not valid TOML" in assistant.refusal("list")
    assert "briefd.toml: not valid TOML" in assistant.refusal("run", task="brief")
    home.settings(timezone="Asia/Tokyo")
    assert assistant.call("choices")["timezone"] == "Asia/Tokyo"


def test_a_slow_question_blocks_nothing_and_ends_when_it_is_given_up(home, provider):
    old_report(home, "## Chip plant opens\n\nIt cost 10 billion euros.", 6)
    provider.respond = lambda _: stall()
    with connected(home) as assistant:
        first = assistant.begin("ask", question="chip plant?")
        assistant.begin("ask", question="chip plant?")
        wait_for(lambda: len(provider.requests) == 2)
        assert assistant.call("search", words="chip")["passages"]
        first.cancel()
        assert len(wait_for(lambda: ended(home))) == 1
    runs = home.runs()
    assert [run["message"] for run in runs] == ["It was stopped before the model had answered."] * 2


def test_calls_at_once_all_have_their_key(home, provider, assistant):
    home.write(".env", "".join(f"SOME_KEY_{n}=value-of-key-{n}\n" for n in range(300)))
    home.card(api_key_env="SOME_KEY_299")
    calls = [assistant.begin("choices") for _ in range(30)]
    models = [model for call in calls for model in call.result().structured_content["models"]]
    assert {model["key_set"] for model in models if model["key"] == "scripted"} == {True}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_writes_only_protocol_holds_nothing_open_and_ends_with_its_input(home, provider):
    def request(method, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
        server.stdin.flush()
        return json.loads(server.stdout.readline())["result"]

    old_report(home, "## Chip plant opens\n\nIt cost 10 billion euros.", 6)
    provider.script(say("It opened [1]."))
    command = [sys.executable, "-m", "briefd", "mcp", "--home", home.root]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as server:
        client = {"name": "test", "version": "1"}
        request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin)
        assert request("tools/call", name="ask", arguments={"question": "chip?"})["structuredContent"][
            "found"
        ]
        home.write(".env", "not a line")  # which is warned of
        assert not request("tools/call", name="list")["isError"]
        held = [str(file.resolve()) for file in Path(f"/proc/{server.pid}/fd").iterdir()]
        assert [file for file in held if "briefd.db" in file or "owners" in file] == []
        out, err = server.communicate()
    assert (server.returncode, out) == (0, "") and ".env: cannot read line 1" in err


def test_a_folder_that_is_no_home_is_named(tmp_path):
    command = [sys.executable, "-m", "briefd", "mcp", "--home", tmp_path]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "") and "is not a briefd home" in done.stderr


def test_other_commands_do_not_load_the_sdk(home):
    command = [sys.executable, "-X", "importtime", "-m", "briefd", "tasks", "--home", home.root]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "briefd.cli.assistants" in imports and " mcp" not in imports
