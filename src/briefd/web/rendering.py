"""Templates to responses. Every value is masked and escaped on its way into a page."""

from datetime import datetime, timedelta, tzinfo
from functools import partial
from http import HTTPStatus
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from briefd import __version__
from briefd.control.history import Cost, Run
from briefd.control.serving import ServedHome
from briefd.core.clock import now, spell_duration
from briefd.core.links import host_of, is_web_link
from briefd.core.secrets import mask
from briefd.core.text import counted, printable
from briefd.reports.formats import Format
from briefd.reports.markdown import to_html
from briefd.web.params import home_of

_END_LENGTH = 4000
_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}


def render(template: str, status: int = 200, /, **values: Any) -> Response:
    return HTMLResponse(filled(template, **values), status)


def filled(template: str, /, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def show(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    return render(template, status, **zones(home_of(request)), **values)


def zones(served: ServedHome) -> dict[str, Any]:
    """What a template needs to show times."""
    return {"zone": served.settings.zone, "zone_of": partial(zone_of, served)}


def zone_of(served: ServedHome, name: str | None) -> tzinfo:
    task = served.tasks.get(name or "")
    return task.zone(served.settings) if task else served.settings.zone


def problem(status: int, message: str) -> Response:
    return render("problem", status, heading=HTTPStatus(status).phrase, message=message)


def from_markdown(text: str) -> Markup:
    """Odd Markdown is slow to parse, so call it in a thread."""
    return Markup(to_html(printable(mask(text))))


def _as_typed(text: str) -> Markup:
    """For a form's field. Masked, a feed's address with a token in it would be saved with stars."""
    return Markup.escape(printable(text))


def _shown(value: object) -> str:
    if isinstance(value, Markup):
        return value
    return "" if value is None else printable(mask(str(value)))


@pass_context
def _when(context: Context, moment: datetime, task: str) -> str:
    """In the task's zone, which is named unless it is the home's."""
    zone: tzinfo = context["zone_of"](task)
    local, today = moment.astimezone(zone), now().astimezone(zone).date()
    day = f"{local.day} {local:%b}" + ("" if local.year == today.year else f" {local.year}")
    mark = "" if str(zone) == str(context["zone"]) else f" {local:%Z}"
    return f"{_NEAR_DAYS.get((local.date() - today).days, day)} {local:%H:%M}{mark}"


def _duration(span: timedelta) -> str:
    return f"{span.total_seconds():.1f}s" if span < timedelta(seconds=10) else spell_duration(span)


def _dollars(cost: float) -> str:
    if 0 < cost < 0.0001:
        return "<$0.0001"
    return f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def _report_link(run: Run) -> str:
    is_a_page = Format.of(run.report or "") in (Format.HTML, Format.MARKDOWN)
    return f"/runs/{run.id}/report" + ("" if is_a_page else "?as=page")


def _abridged(text: str) -> str:
    """A long text's head and tail. It is masked first, as half a secret would not be recognised."""
    text = mask(text)
    if (left_out := len(text) - 2 * _END_LENGTH) < _END_LENGTH:
        return text
    return f"{text[:_END_LENGTH]}\n\n[{left_out:,} characters left out]\n\n{text[-_END_LENGTH:]}"


def _with_code(text: str) -> Markup:
    """Set what stands between backticks as code."""
    parts = _shown(text).split("`")
    if len(parts) % 2 == 0:
        return Markup.escape(_shown(text))
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if place % 2 else part for place, part in enumerate(parts))


_templates = Environment(
    loader=PackageLoader("briefd.web"),
    autoescape=True,
    finalize=_shown,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["version"] = __version__
_templates.tests["web_link"] = lambda link: bool(link) and is_web_link(link)
_templates.filters.update(
    abridged=_abridged,
    as_typed=_as_typed,
    host=host_of,
    when=_when,
    duration=_duration,
    cost=partial(Cost.in_words, dollars=_dollars),
    dollars=_dollars,
    report_link=_report_link,
    with_code=_with_code,
    counted=counted,
    thousands="{:,}".format,
)
