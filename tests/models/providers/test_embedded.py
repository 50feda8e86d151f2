"""The embedded adapter, with the real tiny model."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.models.card import Card
from briefd.models.errors import ProviderError
from briefd.models.messages import Call, Message, Request, ToolSchema
from briefd.models.providers import connect, embedded_worker
from briefd.models.providers.embedded_files import model_folder
from tests.support.provider import ScriptedProvider

pytest.importorskip("mistralrs", reason='needs the "local" extra')

TINY = Card(key="tiny", id="HuggingFaceTB/SmolLM2-135M-Instruct", api_type="embedded")
ASK = Request("Be brief.", [Message("user", "Write about Rome.")], [], 4)


@pytest.fixture(scope="module")
def weights():
    try:
        return model_folder(TINY.id, print)
    except Failure as failure:
        pytest.skip(f"The tiny model {failure.message}")


@pytest.fixture
def hub(monkeypatch):
    """Stands where Hugging Face would, and has no models."""
    with ScriptedProvider() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@asynccontextmanager
async def connected(card):
    provider = connect(card)
    try:
        yield provider
    finally:
        await provider.close()


def send(card, request=ASK):
    async def once():
        async with connected(card) as provider:
            return await provider.send(card, request)

    return asyncio.run(once())


def workers():
    listing = subprocess.run(
        ["ps", "-ww", "-eo", "pid,ppid,args"], capture_output=True, text=True, check=True
    )
    rows = [line.split() for line in listing.stdout.splitlines() if embedded_worker.__name__ in line]
    return [int(row[0]) for row in rows if int(row[1]) == os.getpid()]


async def started(provider):
    task = asyncio.create_task(provider.send(TINY, replace(ASK, max_tokens=500)))
    while not workers():
        await asyncio.sleep(0.01)
    return task


def test_it_answers_alike_each_time_silently_and_without_the_network(weights, hub, capfd):
    async def scenario():
        async with connected(TINY) as provider:
            with pytest.raises(ProviderError) as raised:
                await provider.send(TINY, replace(ASK, messages=[Message("user", "Rome " * 9000)]))
            return raised.value, await asyncio.gather(provider.send(TINY, ASK), provider.send(TINY, ASK))

    overflow, (first, second) = asyncio.run(scenario())
    assert (overflow.cause, overflow.refusal.context_window) == (Cause.CONTEXT_OVERFLOW, 8192)
    assert first == second
    assert "Rome" in first.text
    assert (first.finish, first.usage.output_tokens) == ("length", 4)
    assert (hub.lookups, workers(), capfd.readouterr()) == ([], [], ("", ""))


def test_tools_and_earlier_calls_reach_the_chat_template(weights, tmp_path):
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (tmp_path / name).symlink_to(weights / name)
    settings = json.loads((weights / "tokenizer_config.json").read_text())
    settings["chat_template"] = "{{ raise_exception(tools[0].function.description ~ messages[1].content) }}"
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    turn = Message("assistant", "", (Call("a", "f", '{"n": 1}'),))
    history = [*ASK.messages, turn, Message("tool", "done", call_id="a")]
    request = Request("", history, [ToolSchema("f", "Do it.", {"type": "object"})], 4)
    with pytest.raises(ProviderError, match=r'Do it.<tool_call> {"name": "f", "arguments": {"n": 1}}'):
        send(TINY.model_copy(update={"id": str(tmp_path)}), request)


def test_a_cancel_kills_the_child(weights):
    async def scenario():
        async with connected(TINY) as provider:
            task = await started(provider)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert workers() == []

    asyncio.run(scenario())


def test_a_dead_child_is_named_and_replaced(weights):
    async def scenario():
        async with connected(TINY) as provider:
            task = await started(provider)
            os.kill(workers()[0], signal.SIGKILL)
            with pytest.raises(Failure, match=r'"tiny" died \(exit code -9\)'):
                await task
            assert (await provider.send(TINY, ASK)).text

    asyncio.run(scenario())


def test_the_child_ends_when_its_parent_is_gone(weights):
    order = {"model": TINY.id, "messages": "Once", "tools": [], "options": {"max_tokens": 5000}}
    command = [sys.executable, "-m", embedded_worker.__name__]
    child = subprocess.run(
        command, input=json.dumps(order).encode() + b"\n", capture_output=True, timeout=120
    )
    assert (child.returncode, child.stdout) == (0, b"")


def test_a_failed_download_says_what_to_check(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(Failure, match=r'"tiny" could not be downloaded.*HF_ENDPOINT'):
        send(TINY)


def test_half_a_download_is_not_taken_for_the_model(weights, hub, monkeypatch, tmp_path):
    repository = tmp_path / weights.parent.parent.name
    snapshot = repository / "snapshots" / weights.name
    snapshot.mkdir(parents=True)
    (snapshot / "config.json").symlink_to(weights / "config.json")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(weights.name)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(Failure, match="could not be downloaded"):
        send(TINY)


@pytest.mark.parametrize(("name", "said"), [("absent", "no such folder"), (".", "cannot be loaded")])
def test_a_folder_without_a_model_is_a_config_error(tmp_path, name, said):
    with pytest.raises(Failure, match=said) as raised:
        send(TINY.model_copy(update={"id": str(tmp_path / name)}))
    assert raised.value.cause == Cause.CONFIG
