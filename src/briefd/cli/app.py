"""The commands, in the order that `--help` lists them."""

from typing import Annotated

import typer

from briefd import __version__
from briefd.cli import (
    asking,
    assistants,
    database,
    editing,
    evidence,
    history,
    models,
    replaying,
    resending,
    reviewing,
    running,
    service,
    serving,
    sources,
    stories,
    tasks,
    trying,
)
from briefd.cli.init.command import init

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"briefd {__version__}")
        raise typer.Exit


@app.callback()
def briefd(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Run AI tasks on a schedule. Every due run ends in a whole report, "nothing new", or a named cause.

    \b
    Examples:
      briefd init                 set up a home and your first brief
      briefd run sample-brief     run a task now
      briefd serve --web 8765     run tasks on schedule, with a dashboard
      briefd why                  explain the latest failure
    """


app.command()(init)
app.command()(running.run)
app.command()(serving.serve)
app.command()(serving.status)
app.command()(reviewing.why)
app.command()(reviewing.check)
app.command()(history.runs)
app.command()(history.audit)
app.command()(reviewing.transcript)
app.command()(history.report)
app.command()(editing.tell)
app.command(context_settings=asking.TAKES_ANY_WORDS)(asking.search)
app.command(context_settings=asking.TAKES_ANY_WORDS)(asking.ask)
app.command()(asking.forget)
app.command()(sources.sources)
app.command()(stories.stories)
app.command()(evidence.evidence)
app.command()(reviewing.costs)
app.command()(replaying.replay)
app.command()(resending.resend)
app.command()(resending.dismiss)
app.command()(assistants.mcp)
app.command()(service.service)
app.command()(database.backup)
app.command()(database.copy_database)
app.command(hidden=True)(tasks.pause)
app.command(hidden=True)(tasks.resume)
app.add_typer(tasks.app, name="tasks")
models.app.command("try")(trying.try_model)
app.add_typer(models.app, name="models")
