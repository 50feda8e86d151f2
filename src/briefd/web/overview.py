"""The front page: what needs attention, and how each task has been doing."""

from collections.abc import Mapping
from math import ceil

from starlette.requests import Request
from starlette.responses import Response

from briefd.config.task import Task
from briefd.control.attention import needs_attention
from briefd.control.figures import count_open_runs, recent_costs, recent_runs, spent_today
from briefd.control.history import Run
from briefd.control.serving import ServedHome
from briefd.control.tasks import summarise_tasks
from briefd.control.trouble_words import describe_trouble
from briefd.web.params import PAGE_SIZE, home_of, wanted_number
from briefd.web.rendering import show

STRIP_LENGTH = 20
COST_DAYS = 7

_UNHEALTHY = "The daemon cannot start runs. See `state/logs/briefd.log`."


async def page(request: Request) -> Response:
    served, search = home_of(request), request.query_params.get("q", "").strip()
    troubles = needs_attention(served)
    worded = [(describe_trouble(trouble), trouble.run) for trouble in troubles]
    found = _matching(served.tasks, search, first={trouble.task for trouble in troubles})
    pages = max(1, ceil(len(found) / PAGE_SIZE))
    number = min(wanted_number(request, "page") or 1, pages)
    shown = found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    at_work = count_open_runs(served)
    return show(
        request,
        "overview",
        troubles=worded if served.is_healthy or served.outage else [(_UNHEALTHY, None), *worded],
        troubles_of={
            name: [describe_trouble(each) for each in troubles if each.task == name] for name in shown
        },
        tasks=summarise_tasks(served, map(served.task, shown)),
        strips={name: strip(served, name) for name in shown},
        costs=recent_costs(served, shown, COST_DAYS),
        cost_days=COST_DAYS,
        total=len(served.tasks),
        at_work=at_work,
        spent=spent_today(served),
        limit=served.settings.daily_cost_limit,
        search=search,
        number=number,
        pages=pages,
        live=at_work > 0,
    )


def strip(served: ServedHome, task: str) -> list[Run | None]:
    """A task's latest real runs, oldest first, padded in front to the strip's length."""
    recent = recent_runs(served, task, STRIP_LENGTH)
    return [*[None] * (STRIP_LENGTH - len(recent)), *reversed(recent)]


def _matching(tasks: Mapping[str, Task], search: str, first: set[str | None]) -> list[str]:
    wanted = search.casefold()
    names = [name for name, task in tasks.items() if wanted in f"{name} {task.description}".casefold()]
    return sorted(names, key=lambda name: (name not in first, name))
