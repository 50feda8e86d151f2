"""Lists of runs, a page at a time: one task's, everyone's, and those with a report."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from briefd.control.attention import needs_attention
from briefd.control.history import RunSummary, has_runs, list_reports, list_runs
from briefd.control.tasks import summarise_tasks
from briefd.control.trouble_words import describe_trouble
from briefd.control.tuning import can_be_tuned
from briefd.core.outcomes import OPEN
from briefd.core.text import printable
from briefd.web.memory import memory_of
from briefd.web.overview import strip
from briefd.web.params import PAGE_SIZE, home_of, wanted_day, wanted_number, wanted_status, wanted_task
from briefd.web.rendering import show, zone_of
from briefd.web.tuning import marked_wishes


async def of_all_tasks(request: Request) -> Response:
    return show(request, "runs", **_page_of(request, partial(list_runs, home_of(request), None)))


async def of_task(request: Request) -> Response:
    served, name = home_of(request), wanted_task(request)
    task = None
    # The runs of a task that was removed, or whose file is broken, can still be read.
    if name in served.tasks or not has_runs(served, name):
        [task] = summarise_tasks(served, [served.task(name)])
    listed = _page_of(request, partial(list_runs, served, name))
    troubles = [(describe_trouble(each), each.run) for each in needs_attention(served) if each.task == name]
    latest = next((each.run for each in listed["summaries"] if each.run.report), None)
    return show(
        request,
        "task",
        name=name,
        task=task,
        troubles=troubles,
        recent=strip(served, name),
        notes=memory_of(request).notices.by_key.get(request.query_params.get("notice", ""), []),
        wishes=marked_wishes(served, name) if task else [],
        to_tune=latest if latest and can_be_tuned(served, latest) else None,
        **listed,
    )


async def of_reports(request: Request) -> Response:
    served, until = home_of(request), wanted_day(request, "until")
    name = printable(request.query_params.get("task", "")) or None
    zone = zone_of(served, name)
    end = datetime.combine(until + timedelta(days=1), time(), zone) if until else None
    listed = _page_of(request, partial(list_reports, served, name, due_before=end), task=name, until=until)
    # The reports of a task that was removed can still be read.
    choices = sorted({*served.tasks, name} if name else served.tasks)
    return show(request, "reports", tasks=served.tasks, choices=choices, **listed)


def _page_of(
    request: Request, list_some: Callable[..., list[RunSummary]], **filters: object
) -> dict[str, Any]:
    """`filters` are those besides the status that the links to other pages keep."""
    status, before = wanted_status(request), wanted_number(request, "before")
    found = list_some(status, before=before, limit=PAGE_SIZE + 1)
    shown = found[:PAGE_SIZE]
    return {
        "summaries": shown,
        "status": status,
        "filters": {name: value for name, value in {**filters, "status": status}.items() if value},
        "before": before,
        "older": shown[-1].run.number if len(found) > PAGE_SIZE else None,
        "live": any(summary.run.status in OPEN for summary in shown),
    }
