"""`backup` and `copy-database`."""

from typing import Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, say


def backup(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="A new file, or a folder. Default: a dated file in state/backups/."
        ),
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a consistent copy of the database, and print its path. The daemon may be running.

    \b
    Example:
      briefd backup /mnt/backups
    """
    from briefd.control.database import back_up
    from briefd.control.opening import open_home

    made = back_up(open_home(home, with_env=False), file)
    if as_json:
        print_json(made)
    else:
        say(str(made.file))


def copy_database(
    url: Annotated[
        str | None, typer.Argument(metavar="[URL]", help="Default: database_url in the settings.")
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy this home's SQLite database into an empty PostgreSQL one, whole."""
    from briefd.control import database
    from briefd.control.opening import open_home

    copied = database.copy_database(open_home(home), url)
    if as_json:
        print_json(copied.rows)
    else:
        say(
            f"Copied {copied.rows['runs']:,} runs, {sum(copied.rows.values()):,} rows in all, into {copied.target}."
        )
