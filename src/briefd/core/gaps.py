"""What a report can lack, as a code with values. `gap_words` puts it into words.

The ledger stores these, so a code or a field is never renamed.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from briefd.core.outcomes import Cause


class GapCode(StrEnum):
    SOURCE_DOWN = "source_down"
    FILE_UNREADABLE = "file_unreadable"
    ENTRIES_UNREADABLE = "entries_unreadable"
    TEXT_GARBLED = "text_garbled"
    ARTICLES_MISSING = "articles_missing"
    ITEMS_SHORTENED = "items_shortened"
    ITEMS_UNANSWERED = "items_unanswered"
    HEADLINES_ONLY = "headlines_only"
    AS_WRITTEN = "as_written"


@dataclass(frozen=True)
class SourceDown:
    source: str
    reason: str
    code: Literal[GapCode.SOURCE_DOWN] = GapCode.SOURCE_DOWN


@dataclass(frozen=True)
class FileUnreadable:
    """One of the files that a source's pattern matches."""

    source: str
    file: str
    reason: str
    code: Literal[GapCode.FILE_UNREADABLE] = GapCode.FILE_UNREADABLE


@dataclass(frozen=True)
class EntriesUnreadable:
    source: str
    count: int
    # That of the first.
    reason: str
    code: Literal[GapCode.ENTRIES_UNREADABLE] = GapCode.ENTRIES_UNREADABLE


@dataclass(frozen=True)
class TextGarbled:
    source: str
    characters: int
    code: Literal[GapCode.TEXT_GARBLED] = GapCode.TEXT_GARBLED


@dataclass(frozen=True)
class ArticlesMissing:
    source: str
    count: int
    # Those of the first article that could not be read.
    link: str
    reason: str
    code: Literal[GapCode.ARTICLES_MISSING] = GapCode.ARTICLES_MISSING


@dataclass(frozen=True)
class ItemsShortened:
    count: int
    characters: int
    code: Literal[GapCode.ITEMS_SHORTENED] = GapCode.ITEMS_SHORTENED


@dataclass(frozen=True)
class ItemsUnanswered:
    count: int
    total: int
    causes: list[Cause]
    code: Literal[GapCode.ITEMS_UNANSWERED] = GapCode.ITEMS_UNANSWERED


@dataclass(frozen=True)
class HeadlinesOnly:
    cause: Cause
    code: Literal[GapCode.HEADLINES_ONLY] = GapCode.HEADLINES_ONLY


@dataclass(frozen=True)
class AsWritten:
    """Format 0001 kept only the sentence."""

    sentence: str
    code: Literal[GapCode.AS_WRITTEN] = GapCode.AS_WRITTEN


Gap = (
    SourceDown
    | FileUnreadable
    | EntriesUnreadable
    | TextGarbled
    | ArticlesMissing
    | ItemsShortened
    | ItemsUnanswered
    | HeadlinesOnly
    | AsWritten
)
