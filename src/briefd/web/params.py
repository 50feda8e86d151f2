"""What a request asks for."""

from contextlib import suppress
from datetime import date

from starlette.exceptions import HTTPException
from starlette.requests import Request

from briefd.control.history import Run, find_run
from briefd.control.serving import ServedHome
from briefd.core.outcomes import Status
from briefd.core.text import printable, suggestion

PAGE_SIZE = 50
_YEARS = range(1970, 3000)


def home_of(request: Request) -> ServedHome:
    served: ServedHome = request.app.state.served
    return served


def is_from_a_browser(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


async def posted_fields(request: Request) -> dict[str, str]:
    """Of a form that has no file."""
    posted = await request.form(max_files=0)
    return {name: printable(str(value)) for name, value in posted.items()}


def wanted_run(request: Request) -> Run:
    return find_run(home_of(request), printable(request.path_params["run"]))


def wanted_task(request: Request) -> str:
    return printable(request.path_params["task"])


def wanted_number(request: Request, name: str) -> int | None:
    given = request.query_params.get(name)
    if given and not (given.isdecimal() and len(given) < 18):
        raise HTTPException(400, f'{name}="{given}" is not a whole number of up to 17 digits.')
    return int(given) if given else None


def wanted_day(request: Request, name: str) -> date | None:
    given = request.query_params.get(name)
    if not given:
        return None
    with suppress(ValueError):
        day = date.fromisoformat(given)
        if day.year in _YEARS:
            return day
    raise HTTPException(400, f'{name}="{given}" is not a day from 1970 to 2999. Write it as 2027-01-31.')


def wanted_status(request: Request) -> Status | None:
    given = request.query_params.get("status")
    try:
        return Status(given) if given else None
    except ValueError:
        raise HTTPException(400, f'"{given}" is not a status. {suggestion(str(given), Status)}') from None
