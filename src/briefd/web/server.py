"""Serving the dashboard inside the daemon's own event loop."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from briefd.control.serving import ServedHome
from briefd.core.errors import ConfigError
from briefd.web.access import Access, host_names, kept_token
from briefd.web.app import build_app
from briefd.web.memory import Memory

_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}
_GRACE = 0.4


@asynccontextmanager
async def dashboard(served: ServedHome, host: str, port: int) -> AsyncIterator[str]:
    """Serve the dashboard for the length of the block, and yield the link that opens it."""
    with _listen(host, port) as listener:
        access = Access(kept_token(served.home), host_names(host), listener.getsockname()[1])
        memory = Memory()
        config = uvicorn.Config(
            build_app(served, access, memory),
            log_config=None,
            access_log=False,  # it would hold the link's token
            lifespan="off",
            ws="none",
            server_header=False,
        )
        server = _GuestServer(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield _link(host, access)
        finally:
            await server.leave(serving)
            await memory.stop()


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the daemon's."""
        yield

    async def leave(self, serving: asyncio.Task[None]) -> None:
        self.should_exit = True
        await asyncio.wait([serving], timeout=_GRACE)
        # A client that has stopped reading must not hold up the daemon.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await serving


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ConfigError(f"--web {port} is not a port. Give 1 to 65535, or 0 for any free one.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = "the port is taken. Give --web another, or 0 for any free one."
        elif error.errno == errno.EACCES:
            advice = "the port needs privileges. Give --web one above 1023."
        else:
            advice = f"{error.strerror}. Give --web-host an address of this machine, such as 127.0.0.1."
        raise ConfigError(f"The dashboard cannot listen on {host}:{port}: {advice}") from error


def _link(host: str, access: Access) -> str:
    reachable = _LOOPBACK_OF.get(host, host)
    address = f"[{reachable}]" if ":" in reachable else reachable
    return f"http://{address}:{access.port}/?token={access.token}"
