"""A real MCP server. It speaks over stdio, or over HTTP on a port that it prints if given `--http`.

With `--schemas FILE` it offers the tools that the JSON file describes, in place of its own.
"""

import asyncio
import json
import os
import socket
import sys
import time
from pathlib import Path

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp.types import ToolAnnotations

server = MCPServer("test")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def search(query: str) -> str:
    """Look something up."""
    return f"For {query} see https://example.org/found"


@server.tool()
def variable(name: str) -> str:
    print(f"{name} is {os.environ.get(name)}", file=sys.stderr, flush=True)
    return os.environ.get(name, "unset")


@server.tool()
def header(name: str, context: Context) -> str:
    return context.request_context.request.headers[name]


@server.tool()
def refuse() -> str:
    raise ToolError("not today")


@server.tool()
async def hang() -> str:
    await asyncio.sleep(600)
    return "awake"


@server.tool()
async def freeze() -> str:
    """Block the whole server, so that it does not even notice the end of its input."""
    time.sleep(600)
    return "awake"


@server.tool()
def crash() -> str:
    os._exit(3)


async def serve_schemas(schemas: dict[str, dict]) -> None:
    """Offer tools with exactly these schemas. Each answers with the arguments that it got."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[types.Tool(name=name, input_schema=schema) for name, schema in schemas.items()]
        )

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        return types.CallToolResult(content=[types.TextContent(type="text", text=json.dumps(call.arguments))])

    plain = Server("schemas", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as streams:
        await plain.run(*streams, plain.create_initialization_options())


if __name__ == "__main__":
    Path("mcp_server.pid").write_text(str(os.getpid()))
    if "--http" in sys.argv:
        listener = socket.create_server(("127.0.0.1", 0))
        print(listener.getsockname()[1], flush=True)
        uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
    elif "--schemas" in sys.argv:
        asyncio.run(serve_schemas(json.loads(Path(sys.argv[-1]).read_text())))
    else:
        server.run()
