import asyncio
import os
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

import pytest
from loguru import logger

from briefd.config.home import Home
from briefd.config.settings import McpServer
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.tools.mcp import open_servers
from briefd.tools.tool import Tool, ToolError

SCRIPT = str(Path(__file__).parents[1] / "support" / "mcp_server.py")
STDIO = {"command": sys.executable, "args": [SCRIPT]}
Tools = dict[str, Tool]


def use(folder: Path, body: Callable[[Tools], Awaitable[object]], names=("docs.*",), **server) -> None:
    async def main() -> None:
        servers = {"docs": McpServer.model_validate(server or STDIO)}
        async with open_servers(list(names), servers, Home(folder)) as tools:
            await body({tool.name: tool for tool in tools})

    asyncio.run(main())


async def nothing(tools: Tools) -> None:
    pass


def is_running(folder: Path) -> bool:
    try:
        os.kill(int((folder / "mcp_server.pid").read_text()), 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def http_url(tmp_path: Path) -> Iterator[str]:
    with subprocess.Popen([sys.executable, SCRIPT, "--http"], cwd=tmp_path, stdout=subprocess.PIPE) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}/mcp"
        server.kill()


def test_named_tools_are_offered_and_the_server_is_stopped_afterwards(tmp_path):
    async def body(tools: Tools) -> None:
        assert {name: tool.repeatable for name, tool in tools.items()} == {
            "docs.search": True,
            "docs.refuse": False,
        }
        search = tools["docs.search"]
        assert (search.description, search.parameters["required"], search.seconds) == (
            "Look something up.",
            ["query"],
            30,
        )
        output = await search.run({"query": "https://made.up/link\nand more"}, 1000)
        assert "For https://made.up/link" in output.text
        assert output.links == ["https://example.org/found"]
        with pytest.raises(ToolError, match="not today"):
            await tools["docs.refuse"].run({}, 1000)
        assert is_running(tmp_path)

    use(tmp_path, body, ["file_write", "docs.search", "docs.refuse"], **STDIO, timeout="30s")
    assert not is_running(tmp_path)


def test_a_server_that_no_tool_names_is_not_started(tmp_path):
    use(tmp_path, nothing, ["file_write"])
    assert not (tmp_path / "mcp_server.pid").exists()


def test_a_server_gets_only_its_own_variables_and_its_log_is_masked(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCS_KEY", "mcp-secret-value")
    lines = []

    async def body(tools: Tools) -> None:
        assert (await tools["docs.variable"].run({"name": "KEY"}, 1000)).text == "mcp-secret-value"
        assert (await tools["docs.variable"].run({"name": "DOCS_KEY"}, 1000)).text == "unset"

    sink = logger.add(lines.append, format="{message}")
    use(tmp_path, body, **STDIO, env={"KEY": "${DOCS_KEY}"})
    logger.remove(sink)
    assert "MCP server docs: KEY is ***\n" in lines


def test_a_crash_fails_that_call_and_the_next(tmp_path):
    async def body(tools: Tools) -> None:
        for name, arguments in (("docs.crash", {}), ("docs.search", {"query": "x"})):
            with pytest.raises(ToolError, match='MCP server "docs"'):
                await tools[name].run(arguments, 1000)

    use(tmp_path, body)


def test_the_server_goes_on_after_a_hung_call_is_cancelled(tmp_path):
    async def body(tools: Tools) -> None:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(tools["docs.hang"].run({}, 1000), 0.2)
        assert "found" in (await tools["docs.search"].run({"query": "x"}, 1000)).text

    use(tmp_path, body)


def test_a_frozen_server_is_killed_when_the_run_is_cancelled(tmp_path):
    async def body(tools: Tools) -> None:
        asyncio.get_running_loop().call_later(0.3, asyncio.current_task().cancel)
        await tools["docs.freeze"].run({}, 1000)

    with pytest.raises(asyncio.CancelledError):
        use(tmp_path, body)
    assert not is_running(tmp_path)


def test_a_server_that_is_still_starting_is_killed_when_the_run_is_cancelled(tmp_path):
    # It waits to be spoken to. One that is killed in mid-spawn is reaped only a moment later.
    mute = McpServer(
        command=("sh", "-c", "read request; echo $$ > pid; mv pid mcp_server.pid; exec sleep 600")
    )

    async def main() -> None:
        start = asyncio.ensure_future(open_servers(["docs.*"], {"docs": mute}, Home(tmp_path)).__aenter__())
        while not (tmp_path / "mcp_server.pid").exists():
            await asyncio.sleep(0.02)
        start.cancel()
        await asyncio.wait([start])
        assert not is_running(tmp_path)

    asyncio.run(main())


def test_an_error_in_the_body_comes_out_as_itself(tmp_path):
    async def body(tools: Tools) -> None:
        raise Failure(Cause.QUOTA, "out of credit")

    with pytest.raises(Failure, match="out of credit"):
        use(tmp_path, body)
    assert not is_running(tmp_path)


@pytest.mark.parametrize(
    ("names", "server", "cause", "message"),
    [
        (["doc.search"], STDIO, Cause.CONFIG, r'\[mcp.doc\].*Did you mean "docs"'),
        (["docs.serch"], STDIO, Cause.CONFIG, 'no tool "serch". Did you mean "search"'),
        (["docs.*"], {"command": "no-such-program"}, Cause.CONFIG, r"no-such-program.*Check \[mcp.docs\]"),
        (["docs.*"], {**STDIO, "env": {"A": "${NEVER_SET}"}}, Cause.CONFIG, "NEVER_SET} is not set"),
        (["docs.*"], {"command": ["sh", "-c", "echo no key >&2; sleep 1"]}, Cause.UNREACHABLE, "no key"),
    ],
)
def test_a_server_that_cannot_be_used_names_the_fix(tmp_path, names, server, cause, message):
    with pytest.raises(Failure, match=message) as raised:
        use(tmp_path, nothing, names, **server)
    assert raised.value.cause is cause


def test_over_http_headers_are_sent_and_a_dead_server_fails_the_call_or_the_start(
    tmp_path, http_url, monkeypatch
):
    monkeypatch.setenv("DOCS_TOKEN", "http-secret-value")

    async def body(tools: Tools) -> None:
        assert (await tools["docs.header"].run({"name": "x-key"}, 1000)).text == "http-secret-value"
        for name, arguments in (("docs.crash", {}), ("docs.search", {"query": "x"})):
            with pytest.raises(ToolError, match='MCP server "docs"'):
                await tools[name].run(arguments, 1000)

    use(tmp_path, body, url=http_url, headers={"X-Key": "${DOCS_TOKEN}"})
    with pytest.raises(Failure, match="did not start") as raised:
        use(tmp_path, nothing, url=http_url)
    assert raised.value.cause is Cause.UNREACHABLE
