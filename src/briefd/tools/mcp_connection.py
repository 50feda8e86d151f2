"""One MCP server, from its start to its stop."""

import asyncio
import contextvars
import os
import threading
from collections import deque
from contextlib import AsyncExitStack
from typing import Any, TextIO

import anyio
import httpx2
from loguru import logger
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client import Transport
from mcp.client.streamable_http import streamable_http_client

from briefd.config.env import expand
from briefd.config.guarding import mask_output
from briefd.config.home import Home
from briefd.config.settings import McpServer
from briefd.core.errors import ConfigError, Failure
from briefd.core.outcomes import Cause
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.tools.tool import Arguments, ToolError

# A short `timeout` is meant for calls. A start may have to load an interpreter first.
_LEAST_START_SECONDS = 10
_GO_ON = "Go on without this tool, and say in the report what is missing."


class Connection:
    """Holds the SDK's client in a task of its own.

    The SDK's task groups would otherwise wrap the run's errors, and cancel the run when the server fails.
    """

    def __init__(self, name: str, server: McpServer, home: Home) -> None:
        self.name = name
        self.server = server
        self._home = home
        self._last_words: deque[str] = deque(maxlen=3)
        self._ready: asyncio.Future[tuple[Client, list[types.Tool]]] = asyncio.Future()
        self._stopping = asyncio.Event()
        # The SDK still ends the process when this is cancelled, which it cannot promise for Task.cancel.
        self._scope = anyio.CancelScope()
        self._holder = asyncio.create_task(self._hold())
        self._holder.add_done_callback(self._log_end)

    async def tools(self) -> list[types.Tool]:
        seconds = max(self.server.timeout.total_seconds(), _LEAST_START_SECONDS)
        outcomes: list[asyncio.Future[Any]] = [self._ready, self._holder]
        await asyncio.wait(outcomes, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if self._ready.done():
            return self._ready.result()[1]
        ended = self._holder.exception() if self._holder.done() else None
        raise self._not_started(_innermost(ended or TimeoutError(f"no answer within {seconds:g}s")))

    async def call(self, tool: str, arguments: Arguments) -> types.CallToolResult:
        if self._holder.done():
            raise ToolError(f'The MCP server "{self.name}" has stopped.{self._said()}', _GO_ON)
        try:
            return await self._ready.result()[0].call_tool(tool, arguments)
        except (MCPError, RuntimeError, ValueError) as error:
            raise ToolError(f'The MCP server "{self.name}" failed: {_reason(error)}.', _GO_ON) from error

    def stop(self) -> asyncio.Task[None]:
        """Gives the task that ends once the server is gone."""
        self._stopping.set()
        if self._ready.done():
            self._scope.deadline = anyio.current_time() + _LEAST_START_SECONDS
        else:
            self._scope.cancel()
        return self._holder

    async def _hold(self) -> None:
        with self._scope:
            async with AsyncExitStack() as stack:
                transport = await self._over_http(stack) if self.server.url else self._over_stdio(stack)
                client = await stack.enter_async_context(Client(transport))
                self._ready.set_result((client, await _list_tools(client)))
                await self._stopping.wait()

    async def _over_http(self, stack: AsyncExitStack) -> Transport:
        headers = {name: expand(value) for name, value in self.server.headers.items()}
        http = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(30, read=None))
        await stack.enter_async_context(http)
        url = expand(self.server.url or "")
        return streamable_http_client(url, http_client=http, keep_open_on_network_error=True)

    def _over_stdio(self, stack: AsyncExitStack) -> Transport:
        program, *args = map(expand, self.server.command + self.server.args)
        env = {name: expand(value) for name, value in self.server.env.items()}
        parameters = StdioServerParameters(command=program, args=args, env=env, cwd=self._home.root)
        return stdio_client(parameters, errlog=stack.enter_context(self._pipe_to_log()))

    def _pipe_to_log(self) -> TextIO:
        read_end, write_end = os.pipe()
        # The context carries the run's name into the log lines.
        in_context = contextvars.copy_context().run
        threading.Thread(target=in_context, args=(self._log_lines, read_end), daemon=True).start()
        return os.fdopen(write_end, "w")

    def _log_lines(self, descriptor: int) -> None:
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as lines:
            for line in lines:
                if said := one_line(mask_output(line), 500):
                    self._last_words.append(said)
                    logger.debug("MCP server {}: {}", self.name, said)

    def _log_end(self, holder: asyncio.Task[None]) -> None:
        if not holder.cancelled() and (error := holder.exception()):
            logger.debug("MCP server {} ended: {}", self.name, _reason(_innermost(error)))

    def _not_started(self, error: BaseException) -> Failure:
        problem = f'The MCP server "{self.name}" did not start: {_reason(error)}.{self._said()}'
        message = f"{problem} Check [mcp.{self.name}] in {self._home.settings_file}."
        if isinstance(error, ConfigError | FileNotFoundError | PermissionError):
            return ConfigError(message)
        return Failure(Cause.UNREACHABLE, message)

    def _said(self) -> str:
        return f' It last said: "{" ".join(self._last_words.copy())}".' if self._last_words else ""


async def _list_tools(client: Client) -> list[types.Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _innermost(error: BaseException) -> BaseException:
    return _innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _reason(error: BaseException) -> str:
    return one_line(mask(str(error)), 300).rstrip(".") or type(error).__name__
