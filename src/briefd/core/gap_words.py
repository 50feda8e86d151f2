"""Gaps in words for the owner, with their reasons. Readers get `reader_words`."""

from collections.abc import Iterable

from briefd.core import gaps
from briefd.core.facts import Fact, listed
from briefd.core.gaps import Gap
from briefd.core.text import counted, one_line


def describe_gaps(found: Iterable[Gap]) -> list[str]:
    return [describe_gap(gap) for gap in found]


def describe_gap(gap: Gap) -> str:
    match gap:
        case gaps.SourceDown():
            return f"{gap.source} could not be read: {gap.reason}"
        case gaps.FileUnreadable():
            return f"{gap.source} lacks {gap.file}: {gap.reason}"
        case gaps.EntriesUnreadable():
            return f"{gap.source} lacks {counted(gap.count, 'item')} that could not be read ({gap.reason})."
        case gaps.TextGarbled():
            return (
                f"{gap.source} has {counted(gap.characters, 'character')} that could not be read. "
                'Name its encoding on the source, such as encoding = "utf-8" or "windows-1252".'
            )
        case gaps.ArticlesMissing():
            first = one_line(f"{gap.link}: {gap.reason}", 500)
            return f"{gap.source} gives only the summary of {counted(gap.count, 'article')}. {first}"
        case gaps.ReportsMissing():
            return f"{gap.source} has no report for {describe_days(gap.days)}."
        case gaps.ChangesCut():
            return (
                f"{gap.source} has changed so much that {counted(gap.characters, 'character')} of the changes "
                "were left out. Narrow it with select, ignore, include or exclude."
            )
        case gaps.TotalsInDoubt():
            reasons = " ".join(gap.reasons)
            return f"The totals of {gap.source} are in doubt. {reasons} Keep only the table's own rows in the file."
        case gaps.ItemsShortened():
            items = counted(gap.count, "item")
            return f"{items} had to be shortened by {gap.characters:,} characters to fit the model's window."
        case gaps.InputDropped():
            return (
                "The model's server dropped a part of the input. "
                "Give it a larger window, or lower the card's context_window to the one that it has."
            )
        case gaps.ItemsUnanswered():
            return f"{gap.count} of {gap.total} items have no summary ({', '.join(gap.causes)})."
        case gaps.HeadlinesOnly():
            return f"Headlines only: no model could write this report ({gap.cause})."
        case gaps.ToolFailed():
            return f"A call for {gap.source} failed, and no good one followed: {gap.reason}"
        case gaps.FactsUnsupported():
            return describe_unsupported(gap.facts)
        case gaps.ItemsLeftOut():
            return f'check_facts = "strict" left out {counted(gap.count, "item")}. {describe_unsupported(gap.facts)}'
        case gaps.AsWritten():
            return gap.sentence


def describe_unsupported(facts: list[Fact]) -> str:
    return f"Not found in the sources: {listed(facts, 'the link of “{headline}”', '; ')}."


def describe_days(missing: list[gaps.DaysMissing]) -> str:
    return ", ".join(
        f"{' to '.join(dict.fromkeys((days.first, days.last)))} ({days.reason})" for days in missing
    )
