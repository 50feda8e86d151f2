"""`init` and `models add` with an Ollama running."""

import os
import pty
import subprocess
import sys
import tomllib

import pytest

from tests.support.home import cli
from tests.support.ollama import CHAT
from tests.support.provider import error, say

BILLION = 10**9


@pytest.fixture
def root(tmp_path, ollama):
    os.environ["OLLAMA_HOST"] = ollama.url.removeprefix("http://")
    return tmp_path / "new"


def read(root, name):
    return tomllib.loads((root / "config" / name).read_text())


def test_init_with_no_key_makes_a_home_that_runs_on_ollama(root, ollama):
    ollama.models = {
        "embedder:latest": (["embedding"], BILLION),
        "plain:2b": (["completion"], 2 * BILLION),
        "able:8b": (CHAT, 8 * BILLION),
    }
    told = cli("init", "--home", root).out

    assert 'since Ollama is running with "able:8b"' in told and "No key was found" not in told
    assert read(root, "custom_models.toml")["models"]["ollama"] == {
        "id": "able:8b",
        "provider": "ollama",
        "base_url": f"{ollama.url}/v1",
        "context_window": 4096,
        "max_tokens": 2048,
        "cost_input": 0,
        "cost_output": 0,
    }
    ollama.respond = lambda seen: say("1" if "<headlines>" in seen.messages[0]["text"] else "All is calm.")
    run = cli("run", "sample-brief", "--home", root, "--json").json
    assert (run["status"], run["model"], run["warnings"]) == ("succeeded", "ollama", [])


@pytest.mark.parametrize(
    "host", ["0.0.0.0:{port}", ":{port}", "http://127.0.0.1:{port}/", '"localhost:{port}"']
)
def test_ollama_host_is_read_as_ollama_reads_it(root, ollama, host):
    os.environ["OLLAMA_HOST"] = host.format(port=ollama.url.rpartition(":")[2])
    assert cli("init", "--home", root, "--json").json["ollama"] == "scripted:latest"


@pytest.mark.parametrize(("typed", "model"), [(b"\n", "ollama"), (b"n\n", "local-tiny")])
def test_at_a_terminal_init_asks_first(root, typed, model):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    command = [sys.executable, "-m", "briefd", "init", "--home", root]
    asked = subprocess.run(command, stdin=terminal, capture_output=True, text=True, check=True).stderr
    os.close(keyboard)
    os.close(terminal)
    assert 'Ollama is running with "scripted:latest". Use it?' in asked
    assert read(root, "briefd.toml")["default_model"] == model


def test_a_key_goes_before_ollama(root, ollama):
    os.environ["GROQ_API_KEY"] = "gsk-from-the-shell"
    cli("init", "--home", root)
    assert (read(root, "briefd.toml")["default_model"], ollama.loaded) == ("groq-gpt-oss", {})


def test_an_ollama_with_nothing_to_chat_with_is_passed_over(root, ollama):
    ollama.models = {"embedder:latest": (["embedding"], BILLION)}
    assert cli("init", "--home", root, "--json").json["settings"]["default_model"] == "local-tiny"


def test_an_existing_home_is_told_the_command_and_not_changed(root, home):
    before = read(home.root, "briefd.toml"), read(home.root, "custom_models.toml")
    assert "briefd models add ollama --id scripted:latest --provider ollama" in home.cli("init").out
    assert (read(home.root, "briefd.toml"), read(home.root, "custom_models.toml")) == before


def test_add_fills_in_what_was_left_out_and_mends_the_address(home, ollama):
    ollama.models = {"tiny:135m": (["completion"], 135_000_000)}
    ollama.settings = 'stop    "<|im_end|>"\ntemperature     0.6\ntop_k     20\ntop_p     0.95'
    added = home.cli("models", "add", "tiny:135m", "--base-url", ollama.url, "--max-tokens", "500")
    assert read(home.root, "custom_models.toml")["models"]["tiny:135m"] == {
        "id": "tiny:135m",
        "provider": "ollama",
        "base_url": f"{ollama.url}/v1",
        "context_window": 4096,
        "max_tokens": 500,
        "cost_input": 0,
        "cost_output": 0,
        "supports_function_calling": False,
        "tags": ["weak"],
        "extra_body": {"temperature": 0.6, "top_p": 0.95},
    }
    assert "4,096 tokens, of the 40,960 that it was trained for" in added.err


def test_add_names_a_model_that_ollama_lacks(home, ollama):
    added = home.cli("models", "add", "scriptd", "--base-url", f"{ollama.url}/v1")
    assert added.code == 0
    assert 'Did you mean "scripted:latest"?' in added.err and "ollama pull scriptd" in added.err


def test_add_takes_the_window_from_any_listing(home, provider):
    provider.listing = {"data": [{"id": "big", "max_model_len": 32_768}]}
    assert "context_window = 32768" in home.cli("models", "add", "big", "--base-url", provider.url).out


def test_add_needs_no_server(home, nowhere):
    added = home.cli("models", "add", "later", "--base-url", f"http://{nowhere}/v1")
    assert (added.code, "cannot be reached" in added.err) == (0, True)
    assert "later" in read(home.root, "custom_models.toml")["models"]


def test_probe_has_the_model_loaded_to_learn_its_window(home, ollama):
    home.card(base_url=f"{ollama.url}/v1")
    ollama.respond = lambda _: say("OK")
    probed = home.json("models", "probe", "scripted")
    assert (probed["context_window"], probed["methods"]["context_window"]) == (4096, "listing")


def test_add_finds_ollama_by_its_variable_and_takes_a_routers_prefix_off(root, home, ollama):
    home.cli(
        "models", "add", "m", "--provider", "ollama", "--id", "ollama/scripted", "--context-window", "32768"
    )
    card = read(home.root, "custom_models.toml")["models"]["m"]
    assert (card["base_url"], card["id"], card["max_tokens"]) == (f"{ollama.url}/v1", "scripted", 2048)


def test_a_model_that_ollama_cannot_load_is_named(root, ollama):
    ollama.refusal_to_load = error(500, {"error": "model requires more system memory"})
    started = cli("init", "--home", root)
    assert 'could not load "scripted:latest": model requires more system memory' in started.out
    assert started.err == ""
