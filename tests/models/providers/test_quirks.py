"""The odd things that real servers send and insist on."""

import asyncio
from dataclasses import replace

import pytest

from briefd.core.usage import Usage
from briefd.models.card import Card
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.messages import Call, Message, Request, ToolSchema
from briefd.models.providers import connect
from briefd.models.providers.events import EventParser
from briefd.models.providers.reply_builder import without_thinking
from tests.support.provider import ScriptedProvider, error, frames, say

ASK = Request(
    "Be brief.",
    [Message("user", "Hello")],
    [ToolSchema("f", "Do it.", {"type": "object", "properties": {}})],
    99,
)


@pytest.fixture
def server():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture
def send(server):
    async def once(card, request):
        provider = connect(card)
        try:
            return await provider.send(card, request)
        finally:
            await provider.close()

    def send(step, request=ASK, **fields):
        server.script(step)
        return asyncio.run(once(Card(key="mine", id="m", base_url=server.url, **fields), request))

    return send


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


def part(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}} | fields])


def after_a_call(call, **turn):
    result = Message("tool", "done", call_id=call.id)
    return replace(ASK, messages=[*ASK.messages, Message("assistant", "", (call,), **turn), result])


A, B = '{"a":1}', '{"b":2}'
FRAGMENTS = {
    "no index": (
        [part('{"a"', "f", id="1"), part(":1}"), part(B, "f", id="2")],
        [("1", "f", A), ("2", "f", B)],
    ),
    "constant index": (
        [part(A, "f", id="1", index=0), part(B, "g", id="2", index=0)],
        [("1", "f", A), ("2", "g", B)],
    ),
    "no ids and no index": ([part(A, "f", id=""), part(B, "f", id="")], [("", "f", A), ("", "f", B)]),
    "one id and one index": (
        [part(text, name, id="1", index=0) for text, name in [("", "f"), (A, None), ("", "f"), (B, None)]],
        [("1", "f", A), ("1", "f", B)],
    ),
    "empty continuations": (
        [part('{"a"', "f", id="1", index=0), part(":1}", "", id="", index=0)],
        [("1", "f", A)],
    ),
    "name in every fragment": (
        [part(text, "f", id="1", index=0) for text in ['{"a":', "{}", "}", ""]],
        [("1", "f", '{"a":{}}')],
    ),
    "name in pieces": (
        [part("", "file_", id="1", index=0), part(A, "read", index=0)],
        [("1", "file_read", A)],
    ),
    "a new id for each fragment": ([part('{"a"', "f", id="1"), part(":1}", id="2")], [("1", "f", A)]),
    "interleaved": (
        [part('{"a"', "f", id="1", index=0), part(B, "g", id="2", index=1), part(":1}", index=0)],
        [("1", "f", A), ("2", "g", B)],
    ),
    "two objects in one call": ([part(A, "f", id="1", index=0), part(B, index=0)], [("1", "f", A + B)]),
    "decoded by the server": ([part({"a": 1}, "f", id="1", index=0)], [("1", "f", {"a": 1})]),
    "no arguments": ([part(None, "f", id="1", index=0)], [("1", "f", "")]),
    "a split emoji": ([part('"\ud83c', "f", id="1"), part('\udf89"')], [("1", "f", '"🎉"')]),
    "a legacy call": ([chunk(function_call={"name": "f", "arguments": A})], [("", "f", A)]),
}


@pytest.mark.parametrize(("events", "expected"), FRAGMENTS.values(), ids=FRAGMENTS)
def test_fragments_find_their_call(send, events, expected):
    reply = send(frames(*events, chunk("tool_calls")))
    assert [(call.id, call.name, call.arguments) for call in reply.calls] == expected


def test_noise_between_chunks_is_passed_over(send):
    noise = [
        ": PROCESSING\n\n",
        {"choices": []},
        {"choices": [{"index": 0}]},
        "data: ping\n\n",
        {"choices": None},
    ]
    parts = [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "\udf89!"}]
    reply = send(frames(*noise, chunk(content="\ud83c"), *noise, chunk("stop", content=parts), chunk()))
    assert (reply.text, reply.finish) == ("🎉!", "stop")


def test_events_are_read_however_the_bytes_are_split():
    stream = (
        'data:{"a":"中\u2028"}\r\n\r\nid: 1\ndata: {"b":\ndata: 2}\n\ndata: {"c":3}\ndata: {"d":4}'.encode()
    )
    for cut in range(len(stream)):
        parser = EventParser()
        events = [*parser.feed(stream[:cut]), *parser.feed(stream[cut:]), *parser.flush()]
        assert events == [{"a": "中\u2028"}, {"b": 2}, {"c": 3}, {"d": 4}]


@pytest.mark.parametrize(
    "step",
    [
        frames(part('{"a', "f"), broken=True),
        frames(part('{"a', "f"), 'data: {"choi'),
        frames(part('{"a', "f"), 'data: {"choi\n\n', part('":1}'), chunk("tool_calls")),
    ],
    ids=["dropped", "closed early", "an event lost"],
)
def test_a_broken_stream_is_a_reply_without_a_finish(send, step):
    reply = send(step)
    assert (reply.calls[0].arguments, reply.finish) == ('{"a', None)


def test_a_stream_left_open_after_its_end_is_not_waited_for(send):
    step = replace(frames(chunk("stop", content="ok"), "data: [DONE]\n\n"), then="stall")
    assert send(step).finish == "stop"


COUNTS = {"prompt_tokens": 10, "completion_tokens": 5}


@pytest.mark.parametrize(
    ("event", "usage"),
    [
        ({"choices": [{"usage": COUNTS}]}, Usage(10, 5)),
        ({"x_groq": {"usage": COUNTS}}, Usage(10, 5)),
        ({"usage": COUNTS | {"total_tokens": 40}}, Usage(10, 30)),
        ({"usage": COUNTS | {"prompt_cache_hit_tokens": 4}}, Usage(10, 5, 4)),
        (
            {"usage": COUNTS | {"prompt_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 2}}},
            Usage(10, 5, 4, 2),
        ),
        ({"usage": {"prompt_tokens": 0, "completion_tokens": None}}, None),
    ],
)
def test_usage_is_found_wherever_it_is(send, event, usage):
    assert send(frames(event, chunk("stop", content="ok"))).usage == usage


@pytest.mark.parametrize(
    ("event", "finish"),
    [
        ({"choices": [{"finish_reason": "tool_calls", "native_finish_reason": "MAX_TOKENS"}]}, "length"),
        ({"choices": [{"finish_reason": "stop", "native_finish_reason": "SAFETY"}]}, "content_filter"),
        ({"choices": [{"finish_reason": "stop", "native_finish_reason": "end_turn"}]}, "stop"),
        ({"x_groq": {"error": "over_capacity"}}, "over_capacity"),
        (chunk(refusal="I cannot."), "content_filter"),
        (chunk("length"), "length"),
    ],
)
def test_a_cut_is_not_hidden_by_a_normal_label(send, event, finish):
    assert send(frames(chunk(content="Some"), event, chunk("stop"))).finish == finish


def test_an_error_inside_a_choice_counts(send):
    failed = {"choices": [{"finish_reason": "error", "error": {"code": 502, "message": "Gone"}}]}
    with pytest.raises(ProviderError, match="Gone") as raised:
        send(frames(chunk(content="Some"), failed))
    assert raised.value.passing


def test_blank_lines_may_come_before_a_whole_reply(send):
    body = '\n\n{\n "choices": [{"message": {"content": "ok"},\n\n "finish_reason": "stop"}]}'
    assert send(error(200, body), stream=False).text == "ok"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("<think>a\nb</think>\n\nNews", "News"),
        ("\n<think>a `b</think>One <think>c</think>two", "One two"),
        (" <think>a</think>News", "News"),
        ("<think>cut short", ""),
        ("News.\n<think> cut short", "News.\n"),
        ("opened by the template</think>\nNews", "News"),
        ("It writes `<think>` and `</think>`.", "It writes `<think>` and `</think>`."),
        ("Its <think> tags are gone. More news.", "Its <think> tags are gone. More news."),
    ],
)
def test_thinking_is_removed_but_talk_of_it_stays(text, kept):
    assert without_thinking(text) == kept


def test_signatures_go_back_whole(send, server):
    signature = {"google": {"thought_signature": "sig"}}
    detail = {"type": "reasoning.text", "index": 0}
    reply = send(
        frames(
            chunk(reasoning="not echoed", reasoning_details=[detail | {"text": "a"}]),
            chunk(reasoning_details=[detail | {"text": "b", "signature": "s"}]),
            part(A, "f", id="1", extra_content=signature),
        )
    )
    send(say("ok"), after_a_call(Call("1", "f", A, reply.calls[0].echo), echo=reply.echo))
    turn = server.requests[1].body["messages"][2]
    assert turn["reasoning_details"] == [detail | {"text": "ab", "signature": "s"}]
    assert turn["tool_calls"][0]["extra_content"] == signature
    assert "reasoning" not in turn


def test_mistral_gets_the_history_that_it_insists_on(send, server):
    request = after_a_call(Call("call_0", "f", A), echo={"reasoning_content": "hm"})
    send(say("ok"), replace(request, messages=[*request.messages, Message("user", "On")]), provider="mistral")
    _, _, turn, result, bridge, _ = server.requests[0].body["messages"]
    assert len(result["tool_call_id"]) == 9
    assert result["tool_call_id"].isalnum()
    assert "reasoning_content" not in turn
    assert bridge["role"] == "assistant"


def test_the_card_names_the_field_for_the_cap(send, server):
    send(say("ok"), max_tokens_field="max_completion_tokens")
    assert server.requests[0].body["max_completion_tokens"] == 99
    assert "max_tokens" not in server.requests[0].body


def block(**content):
    return {"type": "content_block_start", "index": 0, "content_block": content}


CACHED = {"input_tokens": 3, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 100}
START = {"type": "message_start", "message": {"usage": CACHED | {"output_tokens": 1}}}


def test_anthropics_input_includes_its_cached_parts(send):
    end = {"type": "message_delta", "delta": {}, "usage": {"input_tokens": None, "output_tokens": 9}}
    assert send(frames(START, end), api_type="anthropic").usage == Usage(123, 9, 20, 100)


@pytest.mark.parametrize(("given", "arguments"), [({}, ""), ({"a": 1}, {"a": 1})])
def test_an_anthropic_call_without_deltas(send, given, arguments):
    step = frames(START, block(type="tool_use", id="1", name="f", input=given), broken=True)
    reply = send(step, api_type="anthropic")
    assert (reply.calls[0].arguments, reply.finish, reply.usage) == (arguments, None, None)


def test_anthropic_thinking_without_a_signature_is_not_echoed(send):
    redacted = {"type": "redacted_thinking", "data": "x"}
    step = frames(START, block(**redacted), block(type="thinking", thinking="cut", signature=""))
    assert send(step, api_type="anthropic").echo["thinking"] == [redacted]


@pytest.mark.parametrize(
    ("cache", "omit", "marks"), [(True, (), 2), (False, (), 0), (True, "cache_control", 0)]
)
def test_anthropic_caches_the_prompt_when_more_turns_follow(send, server, cache, omit, marks):
    send(say("ok"), replace(after_a_call(Call("1", "f", A)), cache=cache), api_type="anthropic", omit=omit)
    assert str(server.requests[0].body).count("cache_control") == marks


def test_a_response_without_indexes_keeps_its_one_call(send):
    item = {"type": "function_call", "call_id": "c", "name": "f"}
    reply = send(
        frames(
            {"type": "response.output_item.added", "item": item},
            {"type": "response.function_call_arguments.delta", "item_id": "c", "delta": '{"a'},
            {"type": "response.output_item.done", "item": item | {"arguments": "{}"}},
            {"type": "response.incomplete", "response": {"output": []}},
        ),
        api_type="openai-responses",
    )
    assert [(call.id, call.arguments) for call in reply.calls] == [("c", '{"a')]
    assert reply.finish == "incomplete"


def test_a_refused_response_is_filtered(send):
    output = [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]
    step = error(200, {"status": "completed", "output": output})
    assert send(step, api_type="openai-responses").finish == "content_filter"


def test_a_failed_response_is_an_error(send):
    failed = {"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Sorry"}}}
    with pytest.raises(ProviderError) as raised:
        send(frames(failed), api_type="openai-responses")
    assert raised.value.refusal.kind == RefusalKind.OVERLOADED


def test_endless_talk_of_thinking_stays():
    talk = "Its <think> tags. " * 200_000
    assert without_thinking(f"<think>a</think>{talk}") == talk


def test_a_long_event_is_read_from_small_chunks():
    parser = EventParser()
    chunks = [b'data: {"a": "', *[b"x" * 100] * 200_000, b'"}\n']
    assert [event for each in chunks for event in parser.feed(each)] == [{"a": "x" * 20_000_000}]
