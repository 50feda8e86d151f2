"""Gaps in words."""

from collections.abc import Iterable

from briefd.core.gaps import (
    ArticlesMissing,
    AsWritten,
    EntriesUnreadable,
    FileUnreadable,
    Gap,
    HeadlinesOnly,
    ItemsShortened,
    ItemsUnanswered,
    SourceDown,
    TextGarbled,
)
from briefd.core.outcomes import Cause
from briefd.core.text import counted, one_line

HEADLINES_LABEL = "Headlines only"


def describe_missing_summary(cause: Cause) -> str:
    return f"No summary: {cause}"


def describe_gaps(gaps: Iterable[Gap]) -> list[str]:
    return [describe_gap(gap) for gap in gaps]


def describe_gap(gap: Gap) -> str:
    match gap:
        case SourceDown():
            return f"{gap.source} could not be read: {gap.reason}"
        case FileUnreadable():
            return f"{gap.source} lacks {gap.file}: {gap.reason}"
        case EntriesUnreadable():
            return f"{gap.source} lacks {counted(gap.count, 'item')} that could not be read ({gap.reason})."
        case TextGarbled():
            return (
                f"{gap.source} has {counted(gap.characters, 'character')} that could not be read. "
                'Name its encoding on the source, such as encoding = "utf-8" or "windows-1252".'
            )
        case ArticlesMissing():
            first = one_line(f"{gap.link}: {gap.reason}", 500)
            return f"{gap.source} gives only the summary of {counted(gap.count, 'article')}. {first}"
        case ItemsShortened():
            return (
                f"{counted(gap.count, 'item')} had to be shortened by {gap.characters:,} characters "
                "to fit the model's window."
            )
        case ItemsUnanswered():
            return f"{gap.count} of {gap.total} items have no summary ({', '.join(gap.causes)})."
        case HeadlinesOnly():
            return f"Headlines only: no model could write this report ({gap.cause})."
        case AsWritten():
            return gap.sentence
