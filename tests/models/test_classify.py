import asyncio
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from briefd.models.card import Card
from briefd.models.classify import classify
from briefd.models.errors import ProviderError, Refusal, RefusalKind
from briefd.models.messages import Message, Request
from briefd.models.providers import connect
from briefd.models.providers.advice import explain
from tests.support.provider import ScriptedProvider, error, frames

SAMPLE = Path(__file__).resolve().parents[3] / "shared" / "provider-errors.json"
ENTRIES = json.loads(SAMPLE.read_text(encoding="utf-8")) if SAMPLE.exists() else [None]


@pytest.fixture(scope="module")
def server():
    with ScriptedProvider() as provider:
        yield provider


async def refusal_from(card: Card) -> Refusal:
    provider = connect(card)
    with pytest.raises(ProviderError) as raised:
        await provider.send(card, Request("", [Message("user", "Hello")], [], 10))
    await provider.close()
    return raised.value.refusal


@pytest.mark.skipif(not SAMPLE.exists(), reason="the sample of real error bodies is not beside this clone")
@pytest.mark.parametrize("api_type", ["openai", "anthropic", "openai-responses"])
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry and f"{entry['provider']}-{entry['kind']}")
def test_real_errors_are_understood_over_http(server, entry, api_type):
    card = Card(key="mine", id="m", api_type=api_type, base_url=server.url, provider=entry["provider"])
    body = entry["body"][0] if isinstance(entry["body"], list) else entry["body"]
    expected = {name.removesuffix("_s"): value for name, value in entry["expect"].items()}
    for step in (
        error(entry["status"], body),
        error(entry["status"], [body]),
        error(200, body),
        frames(body),
    ):
        server.script(step)
        refusal = asyncio.run(refusal_from(card))
        assert refusal.kind == entry["kind"]
        assert {name: getattr(refusal, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("message", "limit"),
    [
        (
            "`max_tokens` must be less than or equal to `512`, the maximum value for `max_tokens` is less "
            "than the `context_window` for this model",
            512,
        ),
        ("Range of max_tokens should be [1, 16384]", 16384),
        ("max_tokens参数非法：限制数值范围[1,98304]", 98304),
        (
            "It has a maxOutputTokens value of 99999 but the range is from 1 (inclusive) to 8193 (exclusive)",
            8192,
        ),
        ("The maximum tokens you requested exceeds the model limit of 4,096.", 4096),
        (
            "Invalid 'max_output_tokens': above maximum value. Expected a value <= 32768, but got 50000.",
            32768,
        ),
        ("max_completion_tokens (90000) exceeds the maximum allowed for this model (65536)", 65536),
        ("max_tokens must be between 1 and 4096", 4096),
        ("max_tokens is too large", None),
    ],
)
def test_output_limits(message, limit):
    refusal = classify(400, {"error": {"message": message}})
    assert (refusal.kind, refusal.output_limit) == (RefusalKind.OUTPUT_LIMIT, limit)


@pytest.mark.parametrize(
    ("message", "numbers"),
    [
        (
            "input length and `max_tokens` exceed context limit: 190000 + 20000 > 200000",
            (200000, 190000, 20000),
        ),
        (
            "Prompt contains 65673 tokens and 0 draft tokens, "
            "too large for model with 32768 maximum context length",
            (32768, 65673, None),
        ),
        (
            "This endpoint's maximum context length is 200000 tokens. However, you requested about 205432 "
            "tokens (81684 of text input, 3748 of tool input, 120000 in the output).",
            (200000, 85432, 120000),
        ),
        (
            "'max_tokens' or 'max_completion_tokens' is too large: 4000. This model's maximum context length "
            "is 4096 tokens and your request has 200 input tokens (4000 > 4096 - 200).",
            (4096, 200, 4000),
        ),
        ("max_tokens=9000 cannot be greater than max_model_len=max_total_tokens=4096.", (4096, None, 9000)),
        (
            "`inputs` tokens + `max_new_tokens` must be <= 4096. "
            "Given: 4000 `inputs` tokens and 500 `max_new_tokens`",
            (4096, 4000, 500),
        ),
        (
            "This model's maximum prompt length is 8192 but the request contains 9000 tokens.",
            (8192, 9000, None),
        ),
        (
            "The input (5,000 tokens) is longer than the model's context length (4,096 tokens).",
            (4096, 5000, None),
        ),
        ("Your request exceeded model token limit: 262144", (262144, None, None)),
        ("Your input exceeds the context window of this model.", (None, None, None)),
        ("Input is too long for requested model.", (None, None, None)),
    ],
)
def test_overflows(message, numbers):
    refusal = classify(400, {"object": "error", "message": message})
    assert refusal.kind == RefusalKind.CONTEXT_OVERFLOW
    assert (refusal.context_window, refusal.prompt_tokens, refusal.requested_output) == numbers


def forbidden(*place):
    return {"detail": [{"type": "extra_forbidden", "loc": [*place], "msg": "Extra inputs are not permitted"}]}


@pytest.mark.parametrize(
    ("body", "parameter"),
    [
        ("Unrecognized request argument supplied: stream_options", "stream_options"),
        ({"object": "error", "message": forbidden("body", "max_completion_tokens")}, "max_completion_tokens"),
        (forbidden("body", "stream_options", "include_usage"), "stream_options"),
        ("messages.2.content.0.cache_control: Extra inputs are not permitted", "cache_control"),
        ('Invalid JSON payload received. Unknown name "store": Cannot find field.', "store"),
        ("'messages.2' : property 'reasoning_content' is unsupported", "reasoning_content"),
        (forbidden("body", "messages", 2, "assistant", "reasoning_content"), "reasoning_content"),
        ("Unknown parameter: 'messages[2].reasoning_content'.", "reasoning_content"),
        ("Extra inputs are not permitted, field: 'messages[2].reasoning_content'", "reasoning_content"),
        ({"error": "library/gemma:2b does not support tools"}, "tools"),
    ],
)
def test_unsupported_parameters(body, parameter):
    refusal = classify(400, body)
    assert (refusal.kind, refusal.parameter) == (RefusalKind.UNSUPPORTED_PARAMETER, parameter)


@pytest.mark.parametrize(
    ("message", "field"),
    [
        ("The reasoning content in the thinking mode must be passed back to the API.", "reasoning_content"),
        ("messages with tool_calls must include reasoning_content", "reasoning_content"),
        ("preserved thinking requires reasoning_content on every assistant message", "reasoning_content"),
        ("function call `f` in the 2. content block is missing a `thought_signature`.", "thought_signature"),
    ],
)
def test_missing_reasoning(message, field):
    refusal = classify(400, message)
    assert (refusal.kind, refusal.parameter) == (RefusalKind.MISSING_REASONING, field)


@pytest.mark.parametrize(
    ("body", "position", "name"),
    [
        ("tools.0.custom.input_schema.properties: Property keys should match pattern", 0, None),
        (forbidden("body", "tools", 3, "function", "parameters", "examples"), 3, None),
        (
            {"error": {"message": "Invalid schema for function 'a__B-c'", "param": "tools[8].parameters"}},
            8,
            "a__b-c",
        ),
        (
            "Unknown name \"const\" at 'tools[0].function_declarations[9].parameters': Cannot find field.",
            9,
            None,
        ),
        (
            "tools[4].function_declarations[0].parameters.properties[rate_limit].items: missing field.",
            4,
            None,
        ),
        ("tools.function_declarations[2].parameters.properties[max_tokens]: must be at most 10", 2, None),
        ("tools.function.parameters is not a valid moonshot flavored json schema", None, None),
    ],
)
def test_a_refused_schema_is_taken_for_nothing_else(body, position, name):
    refusal = classify(400, body)
    assert (refusal.kind, refusal.tool_position, refusal.tool_name) == (
        RefusalKind.TOOL_SCHEMA,
        position,
        name,
    )


def quota_of(period):
    details = [{"violations": [{"quotaId": f"RequestsPer{period}PerProject"}]}, {"retryDelay": "7s"}]
    return [{"error": {"message": "You exceeded your current quota.", "details": details}}]


UPSTREAM = json.dumps({"error": {"message": "prompt is too long: 9 tokens > 8 maximum"}})


@pytest.mark.parametrize(
    ("status", "body", "kind", "retryable"),
    [
        (429, {"error": {"code": "1113", "message": "余额不足或无可用资源包,请充值。"}}, "quota", False),
        (402, {"error": {"message": "Insufficient Balance"}}, "quota", False),
        (400, {"code": "Arrearage", "message": "Access denied."}, "quota", False),
        (
            429,
            {"error": {"type": "rate_limit_error", "code": "enforced_spend_limit_reached"}},
            "quota",
            False,
        ),
        (403, "You've reached your usage limit for this billing cycle.", "quota", False),
        (429, quota_of("Day"), "quota", False),
        (429, quota_of("Minute"), "rate_limit", True),
        (429, "Rate limit reached. Add a payment method, or buy more credits.", "rate_limit", True),
        (429, "Too many tokens, please wait before trying again.", "rate_limit", True),
        (429, "", "rate_limit", True),
        (429, "The engine is currently overloaded", "overloaded", True),
        (502, "<html><head><title>502 Bad Gateway</title><style>.rate-limit{}</style>", "overloaded", True),
        (504, "context deadline exceeded", "overloaded", True),
        (500, {"error": "authentication service failed"}, "overloaded", True),
        (400, {"error": {"message": "API key not valid. Please pass a valid API key."}}, "auth", False),
        (403, "<!DOCTYPE html><title>Just a moment...</title>", "auth", False),
        (404, {"error": "model 'qwen9' not found, try pulling it first"}, "unknown_model", False),
        (400, {"error": {"message": "x/y is not a valid model ID"}}, "unknown_model", False),
        (404, {"detail": "Not Found"}, "bad_request", False),
        (
            400,
            {"error": {"code": "content_filter", "message": "The prompt was blocked"}},
            "content_filtered",
            False,
        ),
        (
            400,
            {"error": {"code": "tool_use_failed", "failed_generation": "rate limit"}},
            "malformed_call",
            True,
        ),
        (
            400,
            {"error": {"message": "Provider failed", "metadata": {"raw": UPSTREAM}}},
            "context_overflow",
            False,
        ),
        (413, "<html><title>413 Request Entity Too Large</title>", "context_overflow", False),
        (400, "max_output_tokens: integer below minimum value. Expected a value >= 16", "bad_request", False),
        (400, "`max_tokens` must be greater than `thinking.budget_tokens`", "bad_request", False),
    ],
)
def test_kinds(status, body, kind, retryable):
    refusal = classify(status, body)
    assert (refusal.kind, refusal.retryable) == (kind, retryable)


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"Retry-After": "12"}, "Try again in 1s", 12),
        ({"Retry-After": "1", "retry-after-ms": "250"}, "", 0.25),
        ({"Retry-After": "Fri, 01 Jan 2027 00:01:30 GMT"}, "", 90),
        ({"Retry-After": "Thu, 01 Jan 2026 00:00:00 GMT"}, "", 0),
        ({"Retry-After": "soon"}, "", None),
        ({}, "Please try again in 1h2m3.5s.", 3723.5),
        ({}, "Please try again in 120ms.", 0.12),
        ({}, "Retry after 2 minutes", 120),
        ({}, quota_of("Minute"), 7),
    ],
)
def test_stated_waits(headers, body, seconds):
    assert classify(429, body, headers, now=datetime(2027, 1, 1, tzinfo=UTC)).retry_after == seconds


def test_the_providers_words_are_one_short_line():
    said = classify(500, "a\n\x1b[31m" + "b" * 9000).said
    assert len(said) == 500
    assert said.isprintable()


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("max_tokens must be at most 8192", "briefd models set mine max_tokens 8192"),
        ("The maximum context length is 4096 tokens", "briefd models set mine context_window 4096"),
        ("Unsupported parameter: max_tokens. Use max_completion_tokens instead", "max_tokens_field max_comp"),
        ("Unknown parameter: top_k", "Remove top_k from the card's extra_body"),
        ("Unknown parameter: stream_options", 'Add "stream_options" to the card\'s omit list'),
        ("Missing API key", "briefd models set mine api_key_env NAME"),
        ("No such model", 'Check the id "m"'),
    ],
)
def test_the_message_names_the_place_and_the_fix(said, fix):
    card = Card(key="mine", id="m", base_url="https://example.org/v1", extra_body={"top_k": 1})
    message = explain(card, classify(400, said)).message
    assert message.startswith('The model "mine" at https://example.org/v1 ')
    assert said in message
    assert fix in message


@pytest.mark.parametrize("piece", ["1", "a", "_", "quotaid=", "insufficient", "models/"])
def test_an_endless_code_does_not_hide_the_words(piece):
    refusal = classify(400, {"error": {"message": "Invalid API key.", "code": piece * 1_000_000}})
    assert refusal.kind is RefusalKind.AUTH


@pytest.mark.parametrize(
    "body",
    [
        "<html>" + "<h1" * 1_000_000,
        "<html><title>&#" + "1" * 5000,
        "[" * 100_000,
        "[" * 900 + "]" * 900,
    ],
    ids=len,
)
def test_an_odd_body_is_judged_by_its_status(body):
    assert classify(503, body).kind is RefusalKind.OVERLOADED
