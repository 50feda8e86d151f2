"""Searching past reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from briefd.control.searching import DEFAULT_LIMIT, search_reports
from briefd.control.serving import ServedHome
from briefd.core.clock import now
from briefd.core.text import printable
from briefd.web.params import home_of, wanted_number
from briefd.web.rendering import show

# The page is made in the loop that starts runs.
_MOST_SHOWN = 100
_PERIODS = {"1": "Past day", "7": "Past week", "30": "Past month", "365": "Past year"}


@dataclass(frozen=True)
class Query:
    words: str
    task: str
    days: str

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Query":
        query = cls(*(printable(str(given.get(name, ""))).strip() for name in ("q", "task", "days")))
        if query.days not in ("", *_PERIODS):
            raise HTTPException(400, f'days="{query.days}" is not one of {", ".join(_PERIODS)}.')
        return query

    @property
    def since(self) -> datetime | None:
        return now() - timedelta(days=int(self.days)) if self.days else None

    def for_its_form(self, served: ServedHome) -> dict[str, Any]:
        # The reports of a task that was removed can still be searched.
        choices = sorted({*served.tasks, self.task} - {""})
        return {"query": self, "choices": choices, "periods": _PERIODS}


async def page(request: Request) -> Response:
    served, query = home_of(request), Query.of(request.query_params)
    limit = min(wanted_number(request, "limit") or DEFAULT_LIMIT, _MOST_SHOWN)
    result = None
    if query.words:
        result = search_reports(served, query.words, task=query.task or None, since=query.since, limit=limit)
    may_be_more = result and len(result.passages) == limit and limit < _MOST_SHOWN
    more = limit * 5 if may_be_more else None
    return show(request, "search", result=result, more=more, **query.for_its_form(served))
