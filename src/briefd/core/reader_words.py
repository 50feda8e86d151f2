"""Gaps in words for readers, in the task's language: what is missing, and never why."""

from collections.abc import Iterable
from datetime import date
from pathlib import PureWindowsPath

from briefd.core import gaps
from briefd.core.facts import listed
from briefd.core.gaps import Gap
from briefd.core.language_words import Wording, wording


def what_is_missing(found: Iterable[Gap], language: str | None) -> list[str]:
    words = wording(language)
    return list(dict.fromkeys(filter(None, (_missing(gap, words) for gap in found))))


def what_is_unsupported(found: Iterable[Gap], language: str | None) -> str | None:
    words = wording(language)
    facts = [fact for gap in found if isinstance(gap, gaps.FactsUnsupported) for fact in gap.facts]
    named = listed(facts, words.phrases["link_of"], words.say("semicolon"))
    return words.say("unsupported", facts=named) if facts else None


def footnote_on(sources: list[str], language: str | None) -> str | None:
    words = wording(language)
    return words.say("footnote", sources=words.say("comma").join(sources)) if sources else None


def note_for_readers(found: list[Gap], footnotes: list[str], language: str | None) -> str:
    """All of the above in one paragraph, for whatever carries or lists a report. Empty if all is well."""
    missing = " ".join(what_is_missing(found, language))
    incomplete = missing and wording(language).say("incomplete", reasons=missing)
    parts = (incomplete, what_is_unsupported(found, language), footnote_on(footnotes, language))
    return " ".join(filter(None, parts))


def _missing(gap: Gap, words: Wording) -> str | None:
    source = (gap.public_name or gap.source) if isinstance(gap, gaps.SourceGap) else ""
    match gap:
        case gaps.SourceDown() | gaps.ToolFailed():
            return words.say("source_down", source=source)
        case gaps.FileUnreadable():
            return words.say("file_unreadable", source=source, file=PureWindowsPath(gap.file).name)
        case gaps.EntriesUnreadable():
            return words.say("entries_unreadable", source=source, items=words.counted(gap.count, "item"))
        case gaps.TextGarbled():
            characters = words.counted(gap.characters, "character")
            return words.say("text_garbled", source=source, characters=characters)
        case gaps.ArticlesMissing():
            return words.say("articles_missing", source=source, articles=words.counted(gap.count, "article"))
        case gaps.ReportsMissing():
            days = words.say("comma").join(_days(each, words) for each in gap.days)
            return words.say("reports_missing", source=source, days=days)
        case gaps.ChangesCut():
            return words.say("changes_cut", source=source)
        case gaps.TotalsInDoubt():
            return words.say("totals_in_doubt", source=source)
        case gaps.ItemsShortened():
            return words.say("items_shortened", items=words.counted(gap.count, "item"))
        case gaps.InputDropped():
            return words.say("input_dropped")
        case gaps.ItemsUnanswered():
            return words.say("items_unanswered", count=gap.count, total=gap.total)
        case gaps.HeadlinesOnly():
            return words.say("no_model")
        case gaps.ItemsLeftOut():
            return words.say("items_left_out", items=words.counted(gap.count, "item"))
        case gaps.FactsUnsupported():
            return None
        case gaps.AsWritten():
            return gap.sentence


def _days(days: gaps.DaysMissing, words: Wording) -> str:
    first, last = (words.dated(date.fromisoformat(day), "this_year") for day in (days.first, days.last))
    return first if days.first == days.last else words.say("from_to", first=first, last=last)
