"""The dashboard's routes. Every endpoint is `async`, as the database belongs to the loop's thread."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from loguru import logger
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from briefd.control.serving import ServedHome
from briefd.core.errors import ConfigError, NotFound, StorageError
from briefd.web import (
    actions,
    asking,
    history,
    monitoring,
    overview,
    report_page,
    run_page,
    searching,
    tuning,
)
from briefd.web.access import Access
from briefd.web.guard import RequestGuard
from briefd.web.memory import Memory
from briefd.web.rendering import problem

_LARGEST_REQUEST = 32 * 1024 * 1024


def build_app(served: ServedHome, access: Access, memory: Memory) -> ASGIApp:
    app = Starlette(
        routes=[
            Route("/", overview.page),
            Route("/new-task", _lazy("task_form", "page"), methods=["GET", "POST"]),
            Route("/previews/{run}", _lazy("preview_page", "page")),
            Route("/tasks/{task}", history.of_task),
            Route("/tasks/{task}/edit", _lazy("task_form", "page"), methods=["GET", "POST"]),
            Route("/tasks/{task}/wishes", _lazy("wishing", "wish"), methods=["POST"]),
            Route("/tasks/{task}/wishes/forget", _lazy("wishing", "forget"), methods=["POST"]),
            Route("/tasks/{task}/run", actions.run_now, methods=["POST"]),
            Route("/tasks/{task}/pause", actions.pause, methods=["POST"]),
            Route("/tasks/{task}/resume", actions.resume, methods=["POST"]),
            Route("/runs", history.of_all_tasks),
            Route("/runs/{run}", run_page.page),
            Route("/runs/{run}/report", report_page.report),
            Route("/runs/{run}/index.html", report_page.index),
            Route("/runs/{run}/resend", actions.resend, methods=["POST"]),
            Route("/runs/{run}/dismiss", actions.dismiss, methods=["POST"]),
            Route("/runs/{run}/stories", tuning.stories),
            Route("/runs/{run}/stories", _lazy("wishing", "judge"), methods=["POST"]),
            Route("/reports", history.of_reports),
            Route("/search", searching.page),
            Route("/ask", asking.form),
            Route("/ask", asking.ask, methods=["POST"]),
            Route("/ask/{key}", asking.answer),
            Route("/healthz", monitoring.health),
            Route("/metrics", monitoring.metrics),
            Mount("/static", StaticFiles(packages=[("briefd.web", "static")])),
        ],
        exception_handlers={
            HTTPException: _wrong_request,
            NotFound: _not_found,
            ConfigError: _refused,
            StorageError: _unavailable,
            500: _bug,
        },
        max_body_size=_LARGEST_REQUEST,
    )
    app.state.served, app.state.memory = served, memory
    return RequestGuard(app, access)


def _lazy(module: str, endpoint: str) -> Callable[[Request], Awaitable[Response]]:
    """A daemon whose tasks nobody edits here does without the libraries for that."""

    async def load_and_answer(request: Request) -> Response:
        response: Response = await getattr(import_module(f"briefd.web.{module}"), endpoint)(request)
        return response

    return load_and_answer


async def _wrong_request(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = problem(error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response


async def _not_found(request: Request, error: Exception) -> Response:
    return problem(404, str(error))


async def _refused(request: Request, error: Exception) -> Response:
    return problem(409, str(error))


async def _unavailable(request: Request, error: Exception) -> Response:
    return problem(503, str(error))


async def _bug(request: Request, error: Exception) -> Response:
    """Starlette raises the error again afterwards, which puts its traceback in the log file."""
    logger.error("The dashboard failed on {}: {!r}", request.scope["path"], error)
    return problem(500, "This is a bug in briefd. The details are in `state/logs/briefd.log`.")
