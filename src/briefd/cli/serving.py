"""`serve` and `status`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, remark, say, trouble_line
from briefd.core.clock import time_in

if TYPE_CHECKING:
    from briefd.control.serving import ServedHome
    from briefd.control.status import HomeStatus


def serve(
    web: Annotated[
        int | None, typer.Option(metavar="PORT", min=0, max=65535, help="Also serve the dashboard.")
    ] = None,
    web_host: Annotated[
        str, typer.Option(metavar="HOST", help="The address that the dashboard listens on.")
    ] = "127.0.0.1",
    home: HomeOption = None,
) -> None:
    """Run tasks on their schedules until stopped.

    \b
    Example:
      briefd serve --web 8765
    """
    import asyncio
    import sys

    from briefd.control.serving import serve_home
    from briefd.core.memory import use_one_heap

    use_one_heap()
    # The event loop waits this long for a busy thread, each time that it has done any input or output.
    sys.setswitchinterval(0.0005)
    asyncio.run(serve_home(home, lambda served: _dashboard(served, web_host, web)))


def status(home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Say whether the daemon is alive, what is running and what needs attention. Exits 1 if it is down."""
    from briefd.control.history import zones_of
    from briefd.control.opening import open_to_review
    from briefd.control.status import status_of

    opened = open_to_review(home)
    found = status_of(opened)
    if as_json:
        print_json(found.to_json())
    else:
        _tell_of_the_daemon(found)
        _tell_of_its_work(found, zones_of(opened, [*found.running, *found.queued]))
    raise typer.Exit(0 if found.is_alive else 1)


@asynccontextmanager
async def _dashboard(served: "ServedHome", host: str, port: int | None) -> AsyncIterator[None]:
    if port is None:
        yield
        return
    from briefd.web.server import dashboard

    async with dashboard(served, host, port) as link:
        served.show_link(link)
        remark(f"Dashboard: {link}")
        yield


def _tell_of_the_daemon(found: "HomeStatus") -> None:
    daemon = found.daemon
    if daemon is None:
        say(f"briefd is not running for {found.home}. Start it with `briefd serve`.")
    elif daemon.is_stuck:
        say(f"briefd (process {daemon.pid}) has stopped responding. Restart it.")
    else:
        say(f"briefd is serving {found.home} (process {daemon.pid}).")
    if daemon and daemon.web:
        say(f"Dashboard: {daemon.web}")


def _tell_of_its_work(found: "HomeStatus", zones: dict[str, tzinfo]) -> None:
    for run in found.running:
        began = time_in(run.started_at or run.created_at, zones[run.task])
        say(f"Running: {run.task} ({run.id}), since {began}")
    for run in found.queued:
        due = run.not_before and time_in(run.not_before, zones[run.task])
        retry = f", to be tried again at {due} after {run.cause}" if due else ""
        say(f"Queued: {run.task} ({run.id}){retry}")
    for trouble in found.troubles:
        say(trouble_line(trouble))
    if not found.troubles:
        say("Nothing needs attention.")
