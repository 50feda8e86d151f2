"""Gaps in words: English for the owner, and the task's language for its readers."""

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
from briefd.core.language_words import wording
from briefd.core.outcomes import Cause
from briefd.core.text import one_line

# A `Heading` shows this label in its own language.
HEADLINES_LABEL = "Headlines only"


def describe_missing_summary(cause: Cause, language: str | None = None) -> str:
    return wording(language).say("no_summary", cause=cause)


def describe_gaps(gaps: Iterable[Gap], language: str | None = None) -> list[str]:
    return [describe_gap(gap, language) for gap in gaps]


def describe_gap(gap: Gap, language: str | None = None) -> str:
    words = wording(language)
    match gap:
        case SourceDown():
            return words.say("source_down", source=gap.source, reason=gap.reason)
        case FileUnreadable():
            return words.say("file_unreadable", source=gap.source, file=gap.file, reason=gap.reason)
        case EntriesUnreadable():
            items = words.counted(gap.count, "item")
            return words.say("entries_unreadable", source=gap.source, items=items, reason=gap.reason)
        case TextGarbled():
            characters = words.counted(gap.characters, "character")
            return words.say("text_garbled", source=gap.source, characters=characters)
        case ArticlesMissing():
            articles = words.counted(gap.count, "article")
            first = one_line(f"{gap.link}: {gap.reason}", 500)
            return words.say("articles_missing", source=gap.source, articles=articles, reason=first)
        case ItemsShortened():
            items = words.counted(gap.count, "item")
            return words.say("items_shortened", items=items, characters=f"{gap.characters:,}")
        case ItemsUnanswered():
            causes = words.say("comma").join(gap.causes)
            return words.say("items_unanswered", count=gap.count, total=gap.total, causes=causes)
        case HeadlinesOnly():
            return words.say("no_model", cause=gap.cause)
        case AsWritten():
            return gap.sentence
