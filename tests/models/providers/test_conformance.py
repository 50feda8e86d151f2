"""What every adapter must do, whatever its dialect."""

import asyncio
import json
import socket
from dataclasses import replace

import pytest

from briefd.core.errors import ConfigError, Failure
from briefd.core.outcomes import Cause
from briefd.core.usage import Usage
from briefd.models.card import Card
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.messages import Call, Message, Reply, Request, ToolSchema
from briefd.models.providers import connect
from briefd.models.providers.lookup import get_json
from tests.support.provider import Raw, ScriptedProvider, call, calls, error, frames, say, stall, write

TOOL = ToolSchema("file_write", "Write a file.", {"type": "object", "properties": {}})
ASK = Request("Be brief.", [Message("user", "Hello")], [TOOL], 1000)


@pytest.fixture
def server():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture(params=["openai", "anthropic", "openai-responses"])
def api_type(request):
    return request.param


@pytest.fixture(params=[True, False], ids=["streamed", "whole"])
def card(request, server, api_type):
    return Card(key="mine", id="m-1", api_type=api_type, base_url=server.url, stream=request.param)


def send(card: Card, request: Request = ASK, **changes: object) -> Reply:
    async def once(card: Card) -> Reply:
        provider = connect(card)
        try:
            return await provider.send(card, request)
        finally:
            await provider.close()

    return asyncio.run(once(card.model_copy(update=changes)))


def test_text_arrives_exactly_with_its_usage(server, card):
    text = ' 今日 "news"\u2028\x85 🎉\r\n\ndata: [DONE]\n'
    server.script(say(text, usage=(11, 7)))
    reply = send(card)
    assert (reply.text, reply.calls, reply.usage, reply.model) == (text, [], Usage(11, 7), "m-1")
    assert reply.finish in ("stop", "end_turn")
    (seen,) = server.requests
    assert (seen.system, seen.tools, seen.max_tokens) == ("Be brief.", ["file_write"], 1000)
    assert seen.body.get("stream", False) == card.stream
    assert "temperature" not in seen.body


def test_calls_arrive_in_order_as_raw_text(server, card):
    sent = ['{ "path" :"a\\n中.txt" }', '{"path": "b"}']
    server.script(calls(call("one", sent[0], "x"), call("two", sent[1], "x"), text="Writing."))
    reply = send(card)
    decoded_by_server = card.api_type == "anthropic" and not card.stream
    assert [each.arguments for each in reply.calls] == [
        json.loads(s) if decoded_by_server else s for s in sent
    ]
    assert [(each.id, each.name) for each in reply.calls] == [("x", "one"), ("x", "two")]
    assert reply.text == "Writing."


def test_a_cut_call_is_never_completed(server, card):
    server.script(write("a.txt", "long " * 50))
    reply = send(card, replace(ASK, max_tokens=16))
    decoded_by_server = card.api_type == "anthropic" and not card.stream
    assert reply.calls[0].arguments == ({} if decoded_by_server else '{"path": "a.txt", "content": "lo')
    assert reply.finish in ("length", "max_tokens")
    assert reply.usage.output_tokens == 16


@pytest.mark.parametrize("finish", [None, "content_filter", "a_new_reason"])
def test_the_ending_is_reported_and_never_invented(server, card, finish):
    server.script(say("Some", finish=finish, usage=None))
    reply = send(card)
    assert (reply.text, reply.finish, reply.usage) == ("Some", finish, None)


def test_a_failed_schema_leaves_nothing_to_run(server, card):
    server.script(calls(call("one", {"a": 1}), text="Hm", finish="schema_enforcement_failed"))
    reply = send(card)
    assert (reply.text, reply.calls, reply.finish) == ("", [], "schema_enforcement_failed")


def test_an_awkward_history_is_accepted(server, card):
    history = [
        Message("user", "First"),
        Message("assistant", " "),
        Message("user", "Second \ud83d"),
        Message("assistant", "\n", (Call("a", "file_write", '{"n": 1}'), Call("b", "file_write", "{}"))),
        Message("tool", "done", call_id="a"),
        Message("tool", "", call_id="b", is_error=True),
        Message("user", "Go on"),
    ]
    server.script(say("ok"))
    assert send(card, replace(ASK, messages=history, cache=True)).text == "ok"
    (seen,) = server.requests
    assert seen.results == ["done", ""]
    assert [made["arguments"] for made in seen.messages[-4]["calls"]] == [{"n": 1}, {}]
    asked = [message["text"] for message in seen.messages if message["role"] == "user"]
    assert "\n\n".join(asked) == "First\n\nSecond ?\n\nGo on"


@pytest.mark.parametrize(
    "tail",
    [
        [Message("assistant", "", (Call("a", "file_write", "{}"),)), Message("user", "Well?")],
        [Message("tool", "done", call_id="a")],
        [Message("assistant", "", (Call("a", "mcp.tool", "{}"),)), Message("tool", "done", call_id="a")],
        [Message("assistant", "", (Call("a", "file_write", "[]"),)), Message("tool", "done", call_id="a")],
    ],
)
def test_the_scripted_provider_rejects_a_broken_history(server, card, tail):
    server.script(say("ok"))
    with pytest.raises(ProviderError, match="Invalid history"):
        send(card, replace(ASK, messages=ASK.messages + tail))
    assert len(server.rejected) == 1


def test_reasoning_goes_back_to_the_server_and_not_into_the_text(server, card):
    server.script(
        calls(call("one", {}, "a"), text="<think>aside</think>Now.", reasoning="private"), say("ok")
    )
    reply = send(card)
    assert reply.text == "Now."
    turn = Message(
        "assistant", reply.text, (Call("a", "one", "{}"),), echo=json.loads(json.dumps(reply.echo))
    )
    send(card, replace(ASK, messages=[*ASK.messages, turn, Message("tool", "done", call_id="a")]))
    assert "private" in json.dumps(server.requests[1].body)


def test_the_card_adds_and_omits_parameters(server, card):
    server.script(say("ok"))
    send(card, extra_body={"top_k": 3}, omit=("stream_options", "tools"))
    assert server.requests[0].body["top_k"] == 3
    assert not {"stream_options", "tools"} & server.requests[0].body.keys()


@pytest.mark.parametrize("key", [None, "MY_MODEL_KEY"])
def test_only_the_cards_own_key_is_sent(server, card, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "PROFILE"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv(f"ANTHROPIC_{name}", "ambient")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Team: ambient\nAuthorization: Bearer ambient\nX-Api-Key: ambient")
    monkeypatch.setenv("MY_MODEL_KEY", "sk-conformance")
    server.script(say("ok"))
    send(card, api_key_env=key)
    headers = server.requests[0].headers
    assert "ambient" not in str(headers)
    assert "unused" not in str(headers)
    assert headers["Authorization"] == (key and "Bearer sk-conformance")


def test_a_missing_key_is_named_before_any_request(server, card):
    with pytest.raises(Failure, match="NO_SUCH_KEY is not set"):
        send(card, api_key_env="NO_SUCH_KEY")
    assert server.requests == []


def test_an_error_names_the_card_and_the_fix_but_no_secret(server, card, monkeypatch):
    monkeypatch.setenv("MODEL_HOST", f"{server.url}/v1/")
    monkeypatch.setenv("MY_MODEL_KEY", "sk-conformance")
    server.script(error(401, {"error": {"message": "Bad key sk-conformance"}}))
    with pytest.raises(ProviderError) as raised:
        send(card, base_url="${MODEL_HOST}", api_key_env="MY_MODEL_KEY")
    assert raised.value.cause == Cause.AUTH
    assert raised.value.message.startswith(
        'The model "mine" at ${MODEL_HOST} refused access (HTTP 401): Bad key ***. Check MY_MODEL_KEY in'
    )


def test_a_variable_that_holds_no_address_is_a_config_error(card, monkeypatch):
    monkeypatch.setenv("MODEL_HOST", "not-an-address")
    with pytest.raises(ConfigError, match="MODEL_HOST"):
        send(card, base_url="${MODEL_HOST}")


def test_a_query_in_the_base_url_is_kept(server, card):
    server.script(say("ok"))
    send(card, base_url=f"{server.url}/v1?api-version=7")
    assert server.requests[0].path.endswith("?api-version=7")


def test_a_request_is_sent_once(server, card):
    server.respond = lambda seen: error(503, "<html><title>Down</title>", {"Retry-After": "3"})
    with pytest.raises(ProviderError) as raised:
        send(card)
    assert (raised.value.passing, raised.value.retry_after, len(server.requests)) == (True, 3, 1)


def test_a_redirect_is_not_followed(server, card):
    server.script(error(307, "", {"Location": f"{server.url}/elsewhere"}))
    with pytest.raises(ProviderError, match=r"HTTP 307.*base_url"):
        send(card)


OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (error(200, OVERLOADED), RefusalKind.OVERLOADED),
        (error(200, [{"error": {"code": 429, "message": "Slow down"}}]), RefusalKind.RATE_LIMIT),
        (frames({"type": "ping"}, OVERLOADED), RefusalKind.OVERLOADED),
        (frames({"type": "ping"}, json.dumps(OVERLOADED)), RefusalKind.OVERLOADED),
        (frames({"object": "error", "message": "Oops", "code": 500}), RefusalKind.OVERLOADED),
        (
            frames('event: error\ndata: {"message": "Context length exceeded"}\n\n'),
            RefusalKind.CONTEXT_OVERFLOW,
        ),
        (error(200, "<!doctype html><title>Welcome</title>"), RefusalKind.BAD_REQUEST),
        (frames(), RefusalKind.UNREACHABLE),
        (frames(": keep-alive\n\n", broken=True), RefusalKind.UNREACHABLE),
        (frames('{"choices": [{"mess'), RefusalKind.UNREACHABLE),
    ],
)
def test_a_200_without_a_reply_is_an_error(server, card, step, kind):
    server.script(step)
    with pytest.raises(ProviderError) as raised:
        send(card)
    assert raised.value.refusal.kind == kind


def test_a_whole_reply_may_answer_a_request_for_a_stream(server, card):
    server.script(say("ok"))
    assert send(card, omit=("stream",)).text == "ok"


def test_a_dead_server_is_unreachable(card):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ProviderError, match="cannot be reached: Connection refused") as raised:
            send(card, base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert (raised.value.cause, raised.value.passing) == (Cause.UNREACHABLE, True)


def test_a_stalled_request_can_be_cancelled_and_the_next_one_works(server, card):
    async def scenario() -> Reply:
        provider = connect(card)
        stalled = asyncio.create_task(provider.send(card, ASK))
        while not server.requests:
            await asyncio.sleep(0.01)
        stalled.cancel()
        with pytest.raises(asyncio.CancelledError):
            await stalled
        reply = await provider.send(card, ASK)
        await provider.close()
        return reply

    server.respond = lambda seen: stall() if seen is server.requests[0] else say("ok")
    assert asyncio.run(scenario()).text == "ok"


def test_a_listing_is_fetched_with_the_cards_key(server, card, monkeypatch):
    monkeypatch.setenv("MY_MODEL_KEY", "sk-conformance")
    card = card.model_copy(update={"api_key_env": "MY_MODEL_KEY", "base_url": f"{server.url}/v1"})
    server.listing = {"data": [{"id": "m-1"}]}
    assert asyncio.run(get_json(card, "/models?limit=9")) == server.listing
    assert asyncio.run(get_json(card, "../props")) is None
    assert [seen.path for seen in server.lookups] == ["/v1/models?limit=9", "/props"]
    assert server.lookups[0].headers["Authorization"] == "Bearer sk-conformance"


@pytest.mark.parametrize("api_type", ["anthropic"])
def test_a_refusal_keeps_its_status_when_its_body_breaks_off(server, card):
    server.script(Raw(503, {"Content-Type": "text/plain"}, "Overloa", then="break"))
    with pytest.raises(ProviderError) as raised:
        send(card)
    assert (raised.value.refusal.kind, raised.value.refusal.status) == (RefusalKind.OVERLOADED, 503)
