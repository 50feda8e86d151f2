"""`serve`, `status` and `copy-database`."""

from pathlib import Path
from typing import Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, remark, say
from briefd.core.clock import local_time
from briefd.core.errors import ConfigError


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

    asyncio.run(_serve(home, web_host, web))


def status(home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Say whether the daemon is alive, what is running and what needs attention. Exits 1 if it is down."""
    from briefd.cli.opening import open_for_review
    from briefd.daemon.overview import status_record

    record = status_record(open_for_review(home).db)
    if as_json:
        print_json(record)
        raise typer.Exit(not record["alive"])
    if record["alive"]:
        say(f"briefd is serving {record['home']} (process {record['pid']}).")
    elif record["pid"]:
        say(f"briefd (process {record['pid']}) has stopped responding. Restart it.")
    else:
        say(f"briefd is not running for {record['home']}. Start it with `briefd serve`.")
    if record["web"]:
        say(f"Dashboard: {record['web']}")
    for run in record["running"]:
        say(f"Running: {run['task']} ({run['id']}), since {local_time(run['started_at'])}")
    for run in record["queued"]:
        retry = (
            f", to be tried again at {local_time(run['not_before'])} after {run['cause']}"
            if run["not_before"]
            else ""
        )
        say(f"Queued: {run['task']} ({run['id']}){retry}")
    for matter in record["attention"]:
        say(
            f"Needs attention: {matter['message']}"
            + (f" (briefd why {matter['run']})" if matter["run"] else "")
        )
    if not record["attention"]:
        say("Nothing needs attention.")
    raise typer.Exit(not record["alive"])


def copy_database(
    url: Annotated[
        str | None, typer.Argument(metavar="[URL]", help="Default: database_url in the settings.")
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy this home's SQLite database into an empty PostgreSQL one, whole."""
    from briefd.cli.opening import open_home
    from briefd.config.settings import load_settings
    from briefd.daemon.presence import Presence
    from briefd.store import copying
    from briefd.store.database import Database

    opened = open_home(home)
    target = Database(opened, url or load_settings(opened).database_url)
    if not target.shared:
        raise ConfigError(f"Give a postgresql:// address, or set database_url in {opened.settings_file}.")
    with Presence(opened).held(shared=False):
        copied = copying.copy_database(Database(opened), target)
    if as_json:
        print_json(copied)
    else:
        say(f"Copied {copied['runs']:,} runs, {sum(copied.values()):,} rows in all, into {target.place}.")


async def _serve(home: Path | None, host: str, port: int | None) -> None:
    from contextlib import AsyncExitStack

    from briefd.cli.opening import open_home
    from briefd.daemon.daemon import Daemon

    daemon = Daemon(open_home(home, with_env=False))
    async with AsyncExitStack() as stack:
        stack.enter_context(daemon.presence.held(shared=daemon.db.shared))
        if port is not None:
            from briefd.web.server import dashboard

            link = await stack.enter_async_context(dashboard(daemon, host, port))
            daemon.presence.show_link(link)
            remark(f"Dashboard: {link}")
        await daemon.serve()
