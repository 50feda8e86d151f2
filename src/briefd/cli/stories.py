"""`stories`."""

from typing import Annotated

import typer

from briefd.cli.options import RUN_HELP, HomeOption, JsonOption
from briefd.cli.output import print_json, remark
from briefd.cli.table import print_table
from briefd.core.errors import ConfigError
from briefd.core.progress import show_progress
from briefd.core.text import one_line


def stories(
    task: Annotated[str | None, typer.Argument(metavar="[TASK]", help="A task's name.")] = None,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help=RUN_HELP)] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how a task's new items group and rank, or what a run chose and passed over.

    With TASK it reads the sources, asks no model and remembers nothing.
    """
    import asyncio

    from briefd.control.history import find_run
    from briefd.control.opening import open_to_act, open_to_review
    from briefd.control.stories import preview_stories, require_stories

    failed = False
    if run and not task:
        opened = open_to_review(home)
        found = require_stories(opened, find_run(opened, run))
    elif task and not run:
        show_progress()
        preview = asyncio.run(preview_stories(open_to_act(home), task))
        found, failed = preview.stories, preview.failed
        for outage in preview.outages:
            remark(outage)
    else:
        raise ConfigError("Give either a task, as in `briefd stories daily-news`, or --run RUN.")
    if as_json:
        print_json([story.to_json() for story in found])
    elif found:
        rows = (
            (
                rank,
                f"{each.story.score:.2f}",
                one_line(each.title, 80),
                one_line(", ".join(each.outlets), 40),
                each.reason,
            )
            for rank, each in enumerate(found, 1)
        )
        print_table(("Rank", "Score", "Story", "Outlets", "Outcome" if run else "By rank alone"), rows)
    elif not failed:
        remark("No source has a new item.")
    raise typer.Exit(int(failed))
