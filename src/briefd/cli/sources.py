"""`sources`."""

from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, say
from briefd.core.progress import show_progress
from briefd.core.text import counted, one_line

if TYPE_CHECKING:
    from briefd.control.sources import SourcePreview

_MOST_LISTED = 10


def sources(
    task: Annotated[str, typer.Argument(help="A task's name.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what each of a task's sources gives the model now, and what each filter leaves out.

    It asks no model and remembers nothing. It exits with 1 if a source is down.
    """
    import asyncio

    from briefd.control.opening import open_to_act
    from briefd.control.sources import preview_sources

    show_progress()
    previews = asyncio.run(preview_sources(open_to_act(home), task))
    if as_json:
        print_json([preview.to_json() for preview in previews])
    else:
        say("\n\n".join(map(_described, previews)))
    raise typer.Exit(int(any(preview.error for preview in previews)))


def _described(source: "SourcePreview") -> str:
    if source.error:
        return f"== {source.name} is down: {source.error}"
    lines = [f"== {source.name}: {len(source.items):,} of {counted(source.found, 'item')} for the model"]
    lines += [f"Gap: {gap}" for gap in source.gaps]
    for each in source.left_out:
        lines += _listed(f"Left out, {each.reason}: {each.count:,}", [item.title for item in each.items])
    if source.ignored_lines:
        lines += _listed(
            f"Left out by ignore: {counted(len(source.ignored_lines), 'line')}", source.ignored_lines
        )
    for number, item in enumerate(source.items, 1):
        about = "  ".join(filter(None, (item.url, item.published)))
        lines += [
            "",
            f"{number}. {item.title}",
            *(indent(text, "   ") for text in (about, item.text) if text),
        ]
    return "\n".join(lines)


def _listed(heading: str, texts: list[str]) -> list[str]:
    more = len(texts) - _MOST_LISTED
    lines = [heading, *(f"   {one_line(text, 100)}" for text in texts[:_MOST_LISTED])]
    return [*lines, f"   and {more:,} more, which --json lists"] if more > 0 else lines
