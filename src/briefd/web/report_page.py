"""Showing a report. A model wrote it from strangers' text, so it gets no scripts, origin or network."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.control.history import read_report
from briefd.core.secrets import mask
from briefd.reports.formats import Format
from briefd.web.params import home_of, wanted_run

_SANDBOX = {
    "Content-Security-Policy": (
        "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; "
        "img-src data:; font-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}


async def report(request: Request) -> Response:
    kept = read_report(home_of(request), wanted_run(request))
    media_type = "text/html" if Format.of(kept.name) is Format.HTML else "text/plain"
    named = {"Content-Disposition": f"inline; filename*=UTF-8''{quote(kept.name)}"}
    return Response(mask(kept.content), headers=_SANDBOX | named, media_type=media_type)


async def index(request: Request) -> Response:
    """Where a brief's link to its index leads here. The task's page lists the same reports."""
    return RedirectResponse(f"/tasks/{quote(wanted_run(request).task)}", status_code=303)
