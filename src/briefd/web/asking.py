"""Asking past reports. The answer has an address of its own, so a reload pays for nothing."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.control.serving import ServedHome
from briefd.core.errors import ConfigError, NotFound
from briefd.core.threads import in_thread
from briefd.web.memory import failure_of, memory_of
from briefd.web.params import home_of, posted_fields
from briefd.web.rendering import from_markdown, show
from briefd.web.searching import Query

if TYPE_CHECKING:
    from briefd.control.asking import Answer

# An answer that needs no model is there by then, and its page need not refresh.
_MOMENT = 0.3


@dataclass(frozen=True)
class Question:
    query: Query
    work: asyncio.Task["Answer"]


async def form(request: Request) -> Response:
    return _show(request, Query.of(request.query_params))


async def ask(request: Request) -> Response:
    query, memory = Query.of(await posted_fields(request)), memory_of(request)
    for key, question in memory.questions.by_key.items():
        if question.query == query and not question.work.done():  # as after a double click
            return RedirectResponse(f"/ask/{key}", 303)
    try:
        memory.require_room()
    except ConfigError as error:
        return _show(request, query, 409, failure=error)
    work = memory.start(_answer(home_of(request), query))
    key = memory.questions.keep(Question(query, work))
    await asyncio.wait([work], timeout=_MOMENT)
    return RedirectResponse(f"/ask/{key}", 303)


async def answer(request: Request) -> Response:
    question = memory_of(request).questions.by_key.get(request.path_params["key"])
    if not question:
        raise NotFound("This answer is no longer kept. Its run has the text: look for (ask) under Runs.")
    query, work = question.query, question.work
    if not work.done():
        return _show(request, query, is_waiting=True)
    if failure := failure_of(work):
        return _show(request, query, failure=failure)
    given = work.result()
    text = await in_thread(from_markdown, given.text)
    return _show(request, query, answer=given, text=text)


async def _answer(served: ServedHome, query: Query) -> "Answer":
    from briefd.control.asking import ask_reports

    return await ask_reports(served, query.words, task=query.task or None, since=query.since)


def _show(request: Request, query: Query, status: int = 200, **state: Any) -> Response:
    state = {"is_waiting": False, "failure": None, "answer": None} | state
    return show(request, "ask", status, **query.for_its_form(home_of(request)), **state)
