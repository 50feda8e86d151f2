"""The tools that a task lists: checking their names, and opening them."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from briefd.audit.events import Recording
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.links import KnownLinks
from briefd.core.text import suggestion
from briefd.tools.files import file_tools
from briefd.tools.recorded import recorded_tools
from briefd.tools.signals import NOTHING_NEW, REMEMBER
from briefd.tools.tool import Tool
from briefd.tools.toolbox import Toolbox
from briefd.tools.workspace import Workspace

BUILT_IN = (
    "file_write",
    "file_edit",
    "file_read",
    "file_list",
    "web_fetch",
    "web_search",
    "nothing_new",
    "remember",
)


def check_tools(task: Task, settings: Settings, place: object) -> None:
    for name in task.tools:
        server, dot, _ = name.partition(".")
        if dot and server not in settings.mcp:
            raise ConfigError(f'{place}: tools has "{name}", but config/briefd.toml has no [mcp.{server}].')
        if not dot and name not in BUILT_IN:
            raise ConfigError(f'{place}: tools has an unknown tool "{name}". {suggestion(name, BUILT_IN)}')


@asynccontextmanager
async def open_toolbox(
    task: Task,
    settings: Settings,
    workspace: Workspace,
    known: KnownLinks,
    recording: Recording | None = None,
) -> AsyncIterator[Toolbox]:
    """The task's tools. MCP servers run only while it is open, and not at all in a replay."""
    tools = [tool for tool in (*file_tools(workspace), NOTHING_NEW, REMEMBER) if tool.name in task.tools]
    if recording:
        yield Toolbox(tools + recorded_tools(task.tools, recording.calls))
        return
    async with AsyncExitStack() as stack:
        if "web_fetch" in task.tools or "web_search" in task.tools:
            tools += [tool for tool in _web_tools(task, settings, known) if tool.name in task.tools]
        if remote := [name for name in task.tools if "." in name]:
            from briefd.tools.mcp import open_servers

            tools += await stack.enter_async_context(open_servers(remote, settings.mcp, workspace.home))
        yield Toolbox(tools)


def _web_tools(task: Task, settings: Settings, known: KnownLinks) -> list[Tool]:
    from briefd.net.guard import Reach
    from briefd.tools.search import web_search
    from briefd.tools.web import web_fetch

    reach, zone = Reach(task.allow_hosts, settings.fake_ip_proxy), task.timezone or settings.timezone
    return [web_fetch(known, reach, zone), web_search(settings.search, reach, zone, task.language)]
