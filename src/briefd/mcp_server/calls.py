"""Making one call of a tool: its arguments are checked, and its result or its error is masked."""

import asyncio
import json
import threading
import traceback
from collections.abc import Coroutine
from typing import Any

import anyio
from loguru import logger
from mcp.types import CallToolResult, TextContent
from pydantic_core import to_jsonable_python

from briefd.config.files import validate
from briefd.control.lasting_home import LastingHome, bug_failure
from briefd.core.errors import Failure
from briefd.core.secrets import mask, mask_all
from briefd.core.text import printable
from briefd.core.threads import start_thread
from briefd.mcp_server.tool import Tool

_SECONDS_BETWEEN_LOOKS = 0.1
# A client kills its server two seconds after it has closed it.
_SECONDS_TO_WIND_UP = 1.5


async def call(tool: Tool, home: LastingHome, arguments: dict[str, Any]) -> CallToolResult:
    """In a thread with a loop of its own, since queries, file locks and parsing all block."""
    given_up = threading.Event()
    working = start_thread(lambda: asyncio.run(_until(given_up, _answer(tool, home, arguments))))
    result = asyncio.wrap_future(working)
    try:
        return await asyncio.shield(result)
    except asyncio.CancelledError:
        given_up.set()
        # So that a question which was given up stops costing, and is recorded as stopped.
        with anyio.move_on_after(_SECONDS_TO_WIND_UP, shield=True):
            await result
        raise


def refusal(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=printable(mask(message)))], is_error=True)


async def _until(given_up: threading.Event, answering: Coroutine[Any, Any, CallToolResult]) -> CallToolResult:
    work = asyncio.create_task(answering)
    while not work.done():
        await asyncio.wait([work], timeout=_SECONDS_BETWEEN_LOOKS)
        if given_up.is_set():
            return refusal("The call was cancelled.")  # `asyncio.run` cancels the work, and waits for it
    return work.result()


async def _answer(tool: Tool, home: LastingHome, arguments: dict[str, Any]) -> CallToolResult:
    try:
        given = validate(tool.arguments, arguments, f"The arguments of {tool.name}")
        fields = to_jsonable_python(mask_all(await tool.handler(home, given)), inf_nan_mode="strings")
    except Failure as failure:
        return refusal(failure.message)
    except Exception as error:  # noqa: BLE001
        logger.debug("{}", traceback.format_exc())
        return refusal(bug_failure(error, home.home).message)
    # Some clients show their model only the text.
    text = json.dumps(fields, ensure_ascii=False)
    return CallToolResult(content=[TextContent(text=text)], structured_content=fields)
