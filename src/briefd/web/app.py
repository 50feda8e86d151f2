"""The dashboard's routes."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from briefd.daemon.daemon import Daemon
from briefd.web.access import Access
from briefd.web.guard import Guard


def build_app(daemon: Daemon, access: Access) -> ASGIApp:
    async def health(request: Request) -> Response:
        return PlainTextResponse("ok\n") if daemon.is_healthy else PlainTextResponse("unhealthy\n", 503)

    return Guard(Starlette(routes=[Route("/healthz", health)]), access)
