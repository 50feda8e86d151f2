"""`tasks new`."""

from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.editing import say_lookups
from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, remark, say, timing_line
from briefd.cli.waiting import wait_for
from briefd.core.errors import ConfigError

if TYPE_CHECKING:
    from briefd.control.homes import CommandHome
    from briefd.control.task_edits import Edit

_FIRES_SHOWN = 3


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The task's name, and its file's.")],
    sentence: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="SENTENCE", help="Have a model draft it. The other options overrule it."
        ),
    ] = None,
    instruction: Annotated[str | None, typer.Option(help="What the model is to write.")] = None,
    each: Annotated[str | None, typer.Option(help="What to ask about each source item.")] = None,
    schedule: Annotated[
        str | None, typer.Option(help='Such as "weekdays 07:00", "every 6h" or "4 7 * * *".')
    ] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
    description: Annotated[str | None, typer.Option(help="The report's title.")] = None,
    model: Annotated[str | None, typer.Option(metavar="KEY", help="A model card.")] = None,
    output: Annotated[str | None, typer.Option(help="The report's file name.")] = None,
    source: Annotated[list[str] | None, typer.Option(help="An address or a glob. May be repeated.")] = None,
    opml: Annotated[
        str | None, typer.Option(metavar="FILE", help="A feed reader's export, or its address.")
    ] = None,
    interests: Annotated[str | None, typer.Option(help="What to choose stories by.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Tell at most this many stories.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The report's, such as zh.")] = None,
    tool: Annotated[list[str] | None, typer.Option(help="A tool to allow. May be repeated.")] = None,
    notify: Annotated[
        list[str] | None, typer.Option(help="A channel for the report. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Save the draft without being asked.")] = False,
    max_cost: Annotated[
        float | None, typer.Option(metavar="DOLLARS", help="The most that drafting may cost.")
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a new task file.

    \b
    Examples:
      briefd tasks new blog --schedule "Mondays 08:00" \\
        --source https://example.org/feed.xml --each "Summarise in two sentences."
      briefd tasks new morning --opml subscriptions.opml --interests "Chip design. No crypto."
      briefd tasks new chips --from "weekdays at 7, the top 8 stories on chips from https://example.org"
    """
    from briefd.control.new_tasks import create_task, typed_edit
    from briefd.control.opening import open_home, open_to_act
    from briefd.control.timing import timing_of

    keys: dict[str, object] = {
        "description": description,
        "schedule": schedule,
        "timezone": timezone,
        "model": model,
    }
    keys |= {"instruction": instruction, "each": each, "output": output, "language": language}
    keys |= {"top": top, "interests": interests, "tools": tool, "notify": notify}
    if sentence is None and max_cost is not None:
        raise ConfigError(
            "--max-cost goes with --from. For the task's runs, use `briefd tasks set TASK max_cost`."
        )
    if sentence is None:
        opened = open_home(home)
        say_lookups(create_task(opened, name, keys, source or [], opml).lookups)
    else:
        acting = open_to_act(home)
        opened, typed = acting.home, typed_edit(acting.home, keys, source or [], opml)
        _draft(acting, name, sentence, typed, max_cost, asks=not yes)
    file, timing = opened.task_file(name), timing_of(opened, name)
    if (opened.reports / name).is_dir():
        remark(f"An earlier task was called {name}. This one takes over its reports, and what it had seen.")
    if as_json:
        print_json({"name": name, "file": file, **(vars(timing) if timing else {})})
    else:
        say(str(file))
        if timing and sentence is None:
            remark(timing_line(name, timing))
        remark(f"Try it with `briefd run {name} --dry-run`.")


def _draft(
    opened: "CommandHome", name: str, sentence: str, typed: "Edit", max_cost: float | None, *, asks: bool
) -> None:
    from briefd.control.drafting.drafts import draft_task, save_draft
    from briefd.control.timing import slots_of, timing_for

    opened.sweep()
    draft = wait_for(draft_task(opened, name, sentence, typed, max_cost))
    remark(f"The draft, from run {draft.run}:\n\n{draft.edited.text}")
    for note in draft.notes:
        remark(note)
    if timing := timing_for(draft.edited.task, opened.settings):
        remark(timing_line(name, timing))
        for slot in slots_of(draft.edited.task, opened.settings, _FIRES_SHOWN)[1:]:
            remark(f"Then: {slot:%a %Y-%m-%d %H:%M:%S}.")
    if asks and not _agrees():
        raise typer.Exit(1)
    save_draft(opened.home, draft)


def _agrees() -> bool:
    try:
        agrees = typer.confirm("Save it?", err=True)
    except typer.Abort:
        remark("\nNo answer came, so nothing was saved. To save without being asked, add --yes.")
        return False
    if not agrees:
        remark("Nothing was saved.")
    return agrees
