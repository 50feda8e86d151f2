"""The buttons."""

from urllib.parse import quote, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.delivery import outbox
from briefd.web.params import daemon_of, loaded_task, wanted_run


async def run_now(request: Request) -> Response:
    daemon = daemon_of(request)
    run = daemon.run_now(loaded_task(daemon, request.path_params["task"]).name)
    return RedirectResponse(f"/runs/{run.id}", 303)


async def pause(request: Request) -> Response:
    return _set_paused(request, True)


async def resume(request: Request) -> Response:
    return _set_paused(request, False)


async def resend(request: Request) -> Response:
    daemon, run = daemon_of(request), wanted_run(request)
    outbox.resend(daemon.db, run, loaded_task(daemon, run.task))
    daemon.courier.wake()
    return RedirectResponse(f"/runs/{run.id}#deliveries", 303)


def _set_paused(request: Request, paused: bool) -> Response:
    daemon = daemon_of(request)
    name = loaded_task(daemon, request.path_params["task"]).name
    daemon.pause(name, paused)
    came_from = urlsplit(request.headers.get("referer", ""))
    if came_from.path == "/":
        return RedirectResponse(f"/?{came_from.query}".removesuffix("?"), 303)
    return RedirectResponse(f"/tasks/{quote(name)}", 303)
