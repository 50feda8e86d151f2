"""The subcommands of `tasks` that show and change a task's file, and `tell`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption, TaskArgument
from briefd.cli.output import print_json, remark, say, timing_line
from briefd.core.errors import ConfigError

if TYPE_CHECKING:
    from briefd.config.home import Home
    from briefd.control.new_sources import Lookup

KeyArgument = Annotated[
    str, typer.Argument(metavar="KEY", help="A task's key, or a source's, as in sources.2.max_items.")
]
_OF_A_SOURCE = re.compile(r"sources(?:\.(\d{1,8})|\[(\d{1,8})\])\.(.+)")


def show(task: TaskArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Print a task's file with its secrets masked, its sources' numbers and its next fire."""
    from briefd.control.opening import open_home
    from briefd.control.task_edits import read_task_file
    from briefd.control.timing import timing_of

    opened = open_home(home)
    found = read_task_file(opened, task)
    timing = timing_of(opened, task) if found.task else None
    if as_json:
        shown = {"name": task, "file": found.file, "keys": found.keys, "problem": found.problem}
        print_json(shown | (vars(timing) if timing else {}))
        return
    say(found.text.rstrip())
    for number, source in enumerate(found.task.sources if found.task else (), 1):
        remark(f"Source {number}: {source.name or source.place}")
    if line := found.problem or (timing and timing_line(task, timing)):
        remark(line)


def set_key(
    task: TaskArgument,
    key: KeyArgument,
    value: Annotated[list[str], typer.Argument(metavar="VALUE...", help="Several make a list.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a key a value. A bad one changes nothing, and comments stay.

    \b
    Examples:
      briefd tasks set morning schedule "weekdays 07:30"
      briefd tasks set morning exclude sponsored podcast
      briefd tasks set morning sources.2.max_items 5
    """
    from briefd.control.opening import open_home
    from briefd.control.task_edits import set_typed

    opened, (source, own_key) = open_home(home), _split(key)
    set_typed(opened, task, own_key, value, source)
    _say_saved(opened, task, f"{key} is set.", as_json)


def unset(task: TaskArgument, key: KeyArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Take a key out, so that its default holds."""
    from briefd.control.opening import open_home
    from briefd.control.task_edits import Edit, edit_task

    opened, (source, own_key) = open_home(home), _split(key)
    edit_task(opened, task, Edit({key: None}) if source is None else Edit({}, {source: {own_key: None}}))
    _say_saved(opened, task, f"{key} is not set.", as_json)


def add_source(
    task: TaskArgument,
    place: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help="An address or a glob.")] = None,
    opml: Annotated[str | None, typer.Option(metavar="FILE", help="A feed reader's export.")] = None,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="A web search.")] = None,
    reports_of: Annotated[str | None, typer.Option("--task", metavar="TASK", help="Its reports.")] = None,
    name: Annotated[str | None, typer.Option(help="What reports call it.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Tell what changes in it.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a source. For a site's address, its feed is looked up."""
    from briefd.control import new_tasks
    from briefd.control.new_sources import source_table
    from briefd.control.opening import open_home

    if len([given for given in (place, opml, search, reports_of) if given]) != 1:
        raise ConfigError("Give one source: an address or a glob, --opml, --search or --task.")
    given = {**(source_table(place) if place else {}), "search": search, "task": reports_of}
    keys = {key: value for key, value in {**given, "name": name, "watch": watch}.items() if value}
    opened = open_home(home)
    say_lookups(new_tasks.add_source(opened, task, keys, opml).lookups)
    _say_saved(opened, task, "the source is added.", as_json)


def remove_source(
    task: TaskArgument,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="Its number, its name or its address.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a source out."""
    from briefd.control.opening import open_home
    from briefd.control.task_edits import Edit, edit_task, read_task_file, source_number

    opened = open_home(home)
    found = read_task_file(opened, task)
    edit_task(opened, task, Edit(remove_sources=[source_number(found, source)], version=found.version))
    _say_saved(opened, task, "the source is removed.", as_json)


def rename(
    task: TaskArgument,
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rename a task, with its history, its reports and what it has seen."""
    from briefd.control.opening import open_to_act
    from briefd.control.task_names import rename_task

    renamed = rename_task(open_to_act(home), task, new)
    if as_json:
        print_json(renamed)
        return
    say(f"{task} is now {new}.")
    for reader in renamed.readers:
        remark(f"{reader} now reads the reports of {new}.")


def remove(task: TaskArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Remove a task. Its reports and history stay, and so does a copy of its file."""
    from briefd.control.opening import open_to_act
    from briefd.control.task_names import remove_task

    kept = remove_task(open_to_act(home), task)
    if as_json:
        print_json({"name": task, "kept": kept})
    else:
        say(f"{task} is removed. Its file is kept as {kept}.")


def tell(
    task: TaskArgument,
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="The wish.")] = None,
    forget: Annotated[int | None, typer.Option(metavar="N", help="Drop the wish with this number.")] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep a standing wish for choosing and writing. Without TEXT, list them.

    \b
    Examples:
      briefd tell morning "less crypto"
      briefd tell morning --forget 1
    """
    from briefd.control.opening import open_home
    from briefd.control.wishes import effect_on_ranking, forget_wish, list_wishes, tell_task

    opened = open_home(home)
    if text and forget is not None:
        raise ConfigError("Give a wish or --forget, not both.")
    if text:
        wishes = tell_task(opened, task, " ".join(text), limited=False)
    else:
        wishes = list_wishes(opened, task) if forget is None else forget_wish(opened, task, forget)
    if as_json:
        print_json([{"number": number, "text": wish} for number, wish in enumerate(wishes, 1)])
    elif wishes:
        say("\n".join(f"{number}. {wish}" for number, wish in enumerate(wishes, 1)))
    else:
        remark(f"{task} has no wishes.")
    if text and not as_json:
        remark(effect_on_ranking(wishes[-1]))


def say_lookups(lookups: "list[Lookup]") -> None:
    for lookup in lookups:
        if words := lookup.in_words():
            remark(f"{words} To read the page itself, change url in the file." if lookup.feed else words)


def _split(key: str) -> tuple[int | None, str]:
    """The number of the source that a key belongs to, if it does, and its own name."""
    found = _OF_A_SOURCE.fullmatch(key)
    return (int(found[1] or found[2]), found[3]) if found else (None, key)


def _say_saved(home: "Home", task: str, what: str, as_json: bool) -> None:
    from briefd.control.timing import timing_of

    timing = timing_of(home, task)
    if as_json:
        print_json({"name": task, "file": home.task_file(task), **(vars(timing) if timing else {})})
        return
    say(f"{task}: {what}")
    if timing:
        remark(timing_line(task, timing))
