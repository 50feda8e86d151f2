"""The SDK's own client, talking to `briefd mcp` over stdio."""

import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

# Beside the few variables that any client passes on.
_PASSED_ON = ("PYTHONPATH", "HTTP_PROXY", "NO_PROXY", "OLLAMA_HOST")


class Assistant:
    def __init__(self, portal, client):
        self._portal = portal
        self._client = client
        # All that it has been told.
        self.heard = ""

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def begin(self, tool, /, **arguments):
        """Gives a future."""
        return self._portal.start_task_soon(self._client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        """The client checks the result against the tool's schema."""
        result = self._result(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self._result(tool, arguments)
        assert result.is_error, result.structured_content
        assert "has a bug" not in result.content[0].text
        return result.content[0].text

    def finish(self, task="brief", **arguments):
        return self.call("outcome", run=self.call("run", task=task, **arguments)["id"], wait=50)

    def _result(self, tool, arguments):
        result = self.begin(tool, **arguments).result()
        self.heard += result.model_dump_json()
        return result


@contextmanager
def connected(home, **options):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "briefd", "mcp", "--home", str(home.root)],
        env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        cwd=home.root.parent,
    )
    with (
        home.root.with_name("mcp.stderr").open("a") as errors,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, errors), **options)) as client,
    ):
        yield Assistant(portal, client)
