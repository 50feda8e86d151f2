import asyncio
import json

import pytest

from briefd.core.errors import StorageError
from briefd.tools.execute import safe_execute
from briefd.tools.tool import Output, Tool, parameters

SCHEMA = parameters({"text": "string", "flag": "boolean", "count": "integer"})
GOOD = {"text": "a", "flag": False, "count": 0}


async def echo(arguments, room):
    return Output(arguments["text"])


def execute(arguments, run=echo, name="tool", **options):
    allowed = {"tool": Tool("tool", "", SCHEMA, run, **options)}
    return asyncio.run(safe_execute(allowed, name, arguments, room=100, chunk=1234))


def raising(error):
    async def run(arguments, room):
        raise error

    return run


def test_false_and_zero_are_values():
    assert execute(GOOD).text == "a"


@pytest.mark.parametrize("text", [{}, {"text": None}, {"text": ""}])
def test_absent_null_and_empty_are_missing(text):
    result = execute({"flag": True, "count": 1} | text)
    assert result.cause == "missing_params"
    assert json.loads(result.text)["error"].endswith(": text.")
    assert "chunks" not in result.text


def test_wholly_empty_arguments_get_the_advice_to_write_in_chunks():
    assert "chunks of at most 1234" in execute({}).text


def test_a_tool_outside_the_allowlist_is_not_run():
    result = execute(GOOD, name="other")
    assert (result.status, json.loads(result.text)["next"]) == ("error", "Use one of: tool.")


def test_a_value_of_the_wrong_type_is_named():
    result = execute(GOOD | {"flag": "true"})
    assert (result.cause, json.loads(result.text)["error"][:5]) == ("malformed_arguments", "flag:")


def test_a_long_result_is_cut_and_says_so():
    assert execute(GOOD | {"text": "x" * 500}).text.startswith("x" * 100 + "\n[Cut: 400 more")


def test_a_tool_that_hangs_times_out():
    result = execute(GOOD, lambda *_: asyncio.Event().wait(), seconds=0.01, repeatable=False)
    assert result.cause == "timeout"
    assert "do not repeat" in result.text


def test_a_crash_becomes_a_result():
    result = execute(GOOD, raising(KeyError("path")))
    assert (result.status, result.cause) == ("error", "internal")


def test_a_full_disk_ends_the_run():
    with pytest.raises(StorageError):
        execute(GOOD, raising(StorageError("state", "No space left on device")))


@pytest.mark.parametrize(
    ("text", "told"), [("aaa", "aaa"), ("b", "does not match"), ("a" * 60 + "!", "takes too long")]
)
def test_a_pattern_in_a_schema_is_checked_within_a_time_limit(text, told):
    schema = {"properties": {"text": {"pattern": "^(a|aa)+$"}}}
    allowed = {"tool": Tool("tool", "", schema, echo)}
    assert told in asyncio.run(safe_execute(allowed, "tool", {"text": text}, room=100, chunk=1234)).text
