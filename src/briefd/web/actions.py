"""The buttons."""

from urllib.parse import quote, unquote, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.control.resending import dismiss_lost_reports, resend_report
from briefd.control.running import queue_run
from briefd.control.tasks import pause_task
from briefd.web.params import home_of, is_from_a_browser, wanted_run, wanted_task


async def run_now(request: Request) -> Response:
    run = queue_run(home_of(request), wanted_task(request), is_a_click=is_from_a_browser(request))
    return RedirectResponse(f"/runs/{run.id}", 303)


async def pause(request: Request) -> Response:
    return _set_paused(request, True)


async def resume(request: Request) -> Response:
    return _set_paused(request, False)


async def resend(request: Request) -> Response:
    run = wanted_run(request)
    await resend_report(home_of(request), run, only_missing=True)
    return RedirectResponse(f"/runs/{run.id}#deliveries", 303)


async def dismiss(request: Request) -> Response:
    run = wanted_run(request)
    dismiss_lost_reports(home_of(request), run.task, run)
    return RedirectResponse(f"/runs/{run.id}#deliveries", 303)


def _set_paused(request: Request, paused: bool) -> Response:
    name = wanted_task(request)
    pause_task(home_of(request), name, paused)
    home_of(request).wake()
    came_from = urlsplit(request.headers.get("referer", ""))
    path = "/" if came_from.path == "/" else f"/tasks/{quote(name)}"
    query = came_from.query if unquote(came_from.path) == unquote(path) else ""
    return RedirectResponse(f"{path}?{query}" if query else path, 303)
