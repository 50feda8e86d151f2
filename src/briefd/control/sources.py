"""Showing what a task's sources give the model, and what they keep from it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from briefd.control.homes import OpenHome
from briefd.core.errors import ConfigError
from briefd.core.gap_words import describe_gaps
from briefd.core.items import Item, LeftOut

if TYPE_CHECKING:
    from briefd.sources.selection import Selection


@dataclass(frozen=True)
class LeftOutItems:
    reason: LeftOut
    # It may be above the number of items, since a file that is too old is not opened.
    count: int
    items: list[Item]


@dataclass(frozen=True)
class SourcePreview:
    name: str
    kind: str
    # Why it is down.
    error: str | None
    found: int
    items: list[Item]
    left_out: list[LeftOutItems]
    ignored_lines: list[str]
    gaps: list[str]

    def to_json(self) -> dict[str, object]:
        left_out = [
            {"reason": each.reason, "count": each.count, "items": [_headline(item) for item in each.items]}
            for each in self.left_out
        ]
        return {
            "source": self.name,
            "kind": self.kind,
            "error": self.error,
            "found": self.found,
            "kept": len(self.items),
            "items": [_headline(item) | {"text": item.text} for item in self.items],
            "left_out": left_out,
            "ignored_lines": self.ignored_lines,
            "gaps": self.gaps,
        }


async def preview_sources(opened: OpenHome, name: str) -> list[SourcePreview]:
    """As a run would read them now. Nothing is remembered."""
    from briefd.sources.gather import select_from_sources

    task = opened.task(name)
    if not task.sources:
        raise ConfigError(f"{opened.home.task_file(name)} has no [[sources]]. Add one, with a url or a path.")
    return [_preview(selection) for selection in await select_from_sources(task, opened.settings, opened.db)]


def _preview(selection: "Selection") -> SourcePreview:
    coverage = selection.coverage()
    left_out = [
        LeftOutItems(reason, count, [item for why, item in selection.dropped if why is reason])
        for reason, count in coverage.left_out.items()
    ]
    return SourcePreview(
        name=coverage.source,
        kind=selection.reading.source.kind,
        error=coverage.error,
        found=coverage.found,
        items=[candidate.item for candidate in selection.candidates],
        left_out=left_out,
        ignored_lines=selection.found.ignored,
        gaps=describe_gaps(coverage.gaps),
    )


def _headline(item: Item) -> dict[str, object]:
    return {"title": item.title, "url": item.url, "published": item.published}
