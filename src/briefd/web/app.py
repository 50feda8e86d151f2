"""The dashboard's routes. Every endpoint is `async`, as the database belongs to the loop's thread."""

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
from briefd.web import actions, history, monitoring, overview, report_page, run_page
from briefd.web.access import Access
from briefd.web.guard import RequestGuard
from briefd.web.rendering import problem


def build_app(served: ServedHome, access: Access) -> ASGIApp:
    app = Starlette(
        routes=[
            Route("/", overview.page),
            Route("/tasks/{task}", history.of_task),
            Route("/tasks/{task}/run", actions.run_now, methods=["POST"]),
            Route("/tasks/{task}/pause", actions.pause, methods=["POST"]),
            Route("/tasks/{task}/resume", actions.resume, methods=["POST"]),
            Route("/runs", history.of_all_tasks),
            Route("/runs/{run}", run_page.page),
            Route("/runs/{run}/report", report_page.report),
            Route("/runs/{run}/index.html", report_page.index),
            Route("/runs/{run}/resend", actions.resend, methods=["POST"]),
            Route("/runs/{run}/dismiss", actions.dismiss, methods=["POST"]),
            Route("/reports", history.of_reports),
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
    )
    app.state.served = served
    return RequestGuard(app, access)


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
