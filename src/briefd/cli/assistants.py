"""`mcp`."""

import signal
import sys

from briefd.cli.options import HomeOption
from briefd.cli.output import remark
from briefd.core.progress import is_a_terminal


def mcp(home: HomeOption = None) -> None:
    """Let a chat assistant manage tasks and ask about reports, over MCP on stdin and stdout.

    The assistant's client starts it. Give the client this command's full path, and --home.
    """
    import asyncio

    from briefd.mcp_server.server import serve

    if is_a_terminal(sys.stdin):
        remark("This command is for an MCP client to start, and now waits for one. Ctrl-C ends it.")
    # The SDK's thread that reads stdin cannot be interrupted, and would hold up the exit.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(serve(home))
