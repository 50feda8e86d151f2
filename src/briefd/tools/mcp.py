"""The tools of MCP servers, which run only while a run needs them."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from briefd.config.home import Home
from briefd.config.settings import McpServer
from briefd.core.errors import ConfigError
from briefd.core.links import KnownLinks, find_links
from briefd.core.text import suggestion
from briefd.tools.tool import Arguments, Output, Tool, ToolError

if TYPE_CHECKING:
    from mcp import types

    from briefd.tools.mcp_connection import Connection


@asynccontextmanager
async def open_servers(
    names: list[str], servers: dict[str, McpServer], home: Home
) -> AsyncIterator[list[Tool]]:
    """The tools that the `SERVER.TOOL` and `SERVER.*` entries among `names` stand for."""
    wanted = _by_server(names, servers, home)
    if not wanted:
        yield []
        return
    # The SDK takes a second to load, which the other runs should not have to wait for.
    await asyncio.to_thread(__import__, "briefd.tools.mcp_connection")
    from briefd.tools.mcp_connection import Connection

    connections = [Connection(name, servers[name], home) for name in wanted]
    try:
        yield [
            _tool(connection, offered)
            for connection in connections
            for offered in _choose(connection.name, await connection.tools(), wanted[connection.name])
        ]
    finally:
        # Unlike gather, wait lets them finish stopping if this task is cancelled meanwhile.
        await asyncio.wait([connection.stop() for connection in connections])


def _by_server(names: list[str], servers: dict[str, McpServer], home: Home) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for name in names:
        server, dot, tool = name.partition(".")
        if not dot:
            continue
        if server not in servers:
            raise ConfigError(
                f'The tool "{name}" needs an [mcp.{server}] table in {home.settings_file}. '
                + (suggestion(server, servers) if servers else "Add one.")
            )
        wanted.setdefault(server, []).append(tool)
    return wanted


def _choose(server: str, offered: list[types.Tool], wanted: list[str]) -> list[types.Tool]:
    by_name = {tool.name: tool for tool in offered}
    for name in wanted:
        if not by_name or name not in (*by_name, "*"):
            raise ConfigError(f'The MCP server "{server}" has no tool "{name}". {suggestion(name, by_name)}')
    return [tool for name, tool in by_name.items() if name in wanted or "*" in wanted]


def _tool(connection: Connection, offered: types.Tool) -> Tool:
    async def run(arguments: Arguments, size: int) -> Output:
        result = await connection.call(offered.name, arguments)
        text = _text(result)
        if result.is_error:
            raise ToolError(text, "Correct the arguments, or go on without this tool.")
        return Output(text, _new_links(text, arguments))

    return Tool(
        name=f"{connection.name}.{offered.name}",
        description=offered.description or "",
        parameters=offered.input_schema,
        run=run,
        repeatable=bool(offered.annotations and offered.annotations.read_only_hint),
        seconds=connection.server.timeout.total_seconds(),
    )


def _text(result: types.CallToolResult) -> str:
    parts = [_block_text(block) for block in result.content]
    if not parts and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(parts) or "The tool answered with nothing."


def _block_text(block: types.ContentBlock) -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"{block.name}: {block.uri}"
    if block.type == "resource" and hasattr(block.resource, "text"):
        return block.resource.text
    return f"[{block.type} left out: only text is passed on]"


def _new_links(text: str, arguments: Arguments) -> list[str]:
    """A link that the model made up does not become a known one by being echoed."""
    echoes = KnownLinks(_links_in(arguments))
    return [link for link in find_links(text) if link not in echoes]


def _links_in(value: object) -> list[str]:
    if isinstance(value, dict):
        return _links_in([*value, *value.values()])
    if isinstance(value, list):
        return [link for part in value for link in _links_in(part)]
    return find_links(value) if isinstance(value, str) else []
