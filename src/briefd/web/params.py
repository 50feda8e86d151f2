"""What a request asks for, and what every page needs in order to answer it."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from briefd.audit.runs import Run
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.text import printable, suggestion
from briefd.daemon.daemon import Daemon
from briefd.review.records import resolve_run
from briefd.web.rendering import render

PAGE_SIZE = 50


def daemon_of(request: Request) -> Daemon:
    daemon: Daemon = request.app.state.daemon
    return daemon


def wanted_run(request: Request) -> Run:
    try:
        return resolve_run(daemon_of(request).db, printable(request.path_params["run"]))
    except ConfigError as error:
        raise HTTPException(404, error.message) from error


def loaded_task(daemon: Daemon, name: str) -> Task:
    tasks = daemon.config.tasks
    if name not in tasks:
        raise HTTPException(404, f'No task "{name}" is loaded. {suggestion(name, tasks)}')
    return tasks[name]


def wanted_number(request: Request, name: str) -> int | None:
    given = request.query_params.get(name)
    if given and not (given.isdecimal() and len(given) < 18):
        raise HTTPException(400, f'{name}="{given}" is not a whole number of up to 17 digits.')
    return int(given) if given else None


def show(request: Request, template: str, **values: Any) -> Response:
    return render(template, zone=daemon_of(request).config.settings.zone, **values)
