"""Showing a report. A model wrote it from strangers' text, so it gets no scripts, origin or network."""

from urllib.parse import quote

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.control.history import Run, read_report, reports_beside, unshown_note
from briefd.control.serving import ServedHome
from briefd.control.tuning import can_be_tuned
from briefd.core.secrets import mask_credentials
from briefd.core.threads import in_thread
from briefd.reports.formats import Format, is_prose
from briefd.reports.showing import as_page, with_note, with_opening
from briefd.web.params import home_of, is_from_a_browser, wanted_run
from briefd.web.rendering import filled, zones

_SANDBOX = (
    "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:; form-action 'none'; base-uri 'none'"
)
# The preview's frame may show no other site.
_LINKS_IN_NEW_TABS = '<base target="_blank">'


async def report(request: Request) -> Response:
    served, run = home_of(request), wanted_run(request)
    kept, note = read_report(served, run), unshown_note(served, run)
    task, content = served.tasks.get(run.task), kept.content
    title, language = (task.title, task.language) if task else (run.task, None)
    is_for_a_person = is_from_a_browser(request)
    # A script that asks for a report gets its Markdown.
    wants_a_page = is_for_a_person or Format.of(kept.name) is Format.HTML
    page = await in_thread(as_page, kept.name, content, title, language) if wants_a_page else None
    name, shown_as = kept.name, request.query_params.get("as")
    is_framed = shown_as == "frame" and not run.is_real
    if not page and shown_as in ("page", "frame"):
        text = Markup.escape(mask_credentials(content))
        page, name = filled("report_text", title=title, text=text, run=run, name=name), f"{name}.html"
    if page:
        content = with_note(page, note)
        if is_framed:
            content = with_opening(content, _LINKS_IN_NEW_TABS)
        # A script may send a browser's Accept.
        elif is_for_a_person and "authorization" not in request.headers:
            content = with_opening(content, _bar(served, run))
    elif note and is_prose(kept.name):
        content = f"{note}\n\n{content}"
    media_type = "text/html" if page else "text/plain"
    framers = "'self'" if is_framed else "'none'"
    headers = {
        "Content-Security-Policy": f"{_SANDBOX}; frame-ancestors {framers}",
        "Referrer-Policy": "no-referrer",
        "Content-Disposition": f"inline; filename*=UTF-8''{quote(name)}",
        "Vary": "Accept, Authorization",
    }
    return Response(mask_credentials(content), headers=headers, media_type=media_type)


async def index(request: Request) -> Response:
    """Where a brief's link to its index leads here. The task's page lists the same reports."""
    return RedirectResponse(f"/tasks/{quote(wanted_run(request).task)}", status_code=303)


def _bar(served: ServedHome, run: Run) -> str:
    """Plain links, which need nothing that the sandbox forbids."""
    earlier, later = reports_beside(served, run)
    has_stories = can_be_tuned(served, run)
    return filled(
        "report_bar", run=run, earlier=earlier, later=later, has_stories=has_stories, **zones(served)
    )
