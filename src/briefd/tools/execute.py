"""The gate that every tool call passes. Whatever goes wrong becomes a result that says what to do next."""

import asyncio
import json
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field

from loguru import logger

from briefd.core.errors import StorageError
from briefd.core.outcomes import CallStatus, Cause
from briefd.core.secrets import mask
from briefd.core.text import one_line, safe_name, whole_characters
from briefd.tools.tool import Arguments, Output, Tool, ToolError


@dataclass(frozen=True)
class Result:
    status: CallStatus
    text: str
    cause: Cause | None = None
    links: list[str] = field(default_factory=list)

    @classmethod
    def of_problem(cls, status: CallStatus, cause: Cause | None, problem: str, advice: str) -> "Result":
        told = {"status": status, "cause": cause, "error": mask(problem)[:2000], "next": advice}
        return cls(status, whole_characters(json.dumps(told, ensure_ascii=False)), cause)


def problem_in(result: str) -> str:
    """What a failed call told the model, without the advice."""
    try:
        return str(json.loads(result)["error"])
    except ValueError:
        return result  # there is none yet, or masking a secret has broken an escape


async def safe_execute(
    allowed: Mapping[str, Tool], name: str, arguments: Arguments, room: int, chunk: int
) -> Result:
    """`room` bounds the result's characters; `chunk` is the size of a write that fits one reply."""
    try:
        output = await _execute(allowed, name, arguments, room, chunk)
    except ToolError as error:
        return Result.of_problem(CallStatus.ERROR, error.cause, error.problem, error.advice)
    except StorageError:
        raise  # a full disk is nothing that the model could work around
    except Exception as error:  # noqa: BLE001
        logger.debug("{} crashed: {}", safe_name(name), traceback.format_exc())
        problem = f"{name} crashed: {type(error).__name__}: {error}"
        return Result.of_problem(CallStatus.ERROR, Cause.INTERNAL, problem, "Go on without this call.")
    text = whole_characters(output.text)
    if len(text) > room:
        text = f"{text[:room]}\n[Cut: {len(text) - room:,} more characters. Ask for a smaller part.]"
    return Result(CallStatus.SUCCESS, text or "(empty)", links=output.links)


async def _execute(
    allowed: Mapping[str, Tool], name: str, arguments: Arguments, room: int, chunk: int
) -> Output:
    if name not in allowed:
        advice = (
            f"Use one of: {', '.join(allowed)}." if allowed else "This task has no tools. Answer in text."
        )
        raise ToolError(f"{safe_name(name)} is not a tool of this task.", advice, Cause.MALFORMED_ARGUMENTS)
    tool = allowed[name]
    given = {key: value for key, value in arguments.items() if value is not None}
    _require_params(tool, given, chunk)
    _require_schema(tool, given)
    try:
        async with asyncio.timeout(tool.seconds):
            return await tool.run(given, room)
    except TimeoutError:
        advice = "Go on without it." if tool.repeatable else "It may have taken effect, so do not repeat it."
        raise ToolError(f"{name} gave no answer within {tool.seconds:g} s.", advice, Cause.TIMEOUT) from None


def _require_params(tool: Tool, given: Arguments, chunk: int) -> None:
    missing = [
        name
        for name in tool.required_params
        if name not in given or (given[name] == "" and name not in tool.may_be_empty)
    ]
    if not missing:
        return
    advice = f"Call it again with {', '.join(tool.required_params)}."
    if not given:
        advice += (
            " The arguments were empty, as happens when a call is too long. "
            f"Write in chunks of at most {chunk} characters, with append=true."
        )
    raise ToolError(
        f"{tool.name} lacks required parameters: {', '.join(missing)}.", advice, Cause.MISSING_PARAMS
    )


def _require_schema(tool: Tool, given: Arguments) -> None:
    if mistake := next(tool.validator.iter_errors(given), None):
        place = ".".join(map(str, mistake.absolute_path)) or "arguments"
        # Of a choice between schemas, the mistake itself says only that none fits.
        reasons = dict.fromkeys(one_line(each.message, 200) for each in mistake.context or [mistake])
        problem = f"{place}: {', or '.join(reasons)}"
        raise ToolError(problem, f"Call {tool.name} again with that corrected.", Cause.MALFORMED_ARGUMENTS)
