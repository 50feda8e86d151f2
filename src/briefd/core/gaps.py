"""What a report can lack, as a code with values. `gap_words` and `reader_words` put it into words.

The ledger stores these, so a code or a field is never renamed.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from briefd.core.facts import Fact
from briefd.core.outcomes import Cause


class GapCode(StrEnum):
    SOURCE_DOWN = "source_down"
    FILE_UNREADABLE = "file_unreadable"
    ENTRIES_UNREADABLE = "entries_unreadable"
    TEXT_GARBLED = "text_garbled"
    ARTICLES_MISSING = "articles_missing"
    REPORTS_MISSING = "reports_missing"
    CHANGES_CUT = "changes_cut"
    TOTALS_IN_DOUBT = "totals_in_doubt"
    ITEMS_SHORTENED = "items_shortened"
    INPUT_DROPPED = "input_dropped"
    ITEMS_UNANSWERED = "items_unanswered"
    HEADLINES_ONLY = "headlines_only"
    TOOL_FAILED = "tool_failed"
    FACTS_UNSUPPORTED = "facts_unsupported"
    ITEMS_LEFT_OUT = "items_left_out"
    AS_WRITTEN = "as_written"


@dataclass(frozen=True)
class SourceGap:
    # The owner's name for it, which may be its address, path or command.
    source: str
    public_name: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class SourceDown(SourceGap):
    reason: str
    code: Literal[GapCode.SOURCE_DOWN] = GapCode.SOURCE_DOWN


@dataclass(frozen=True)
class FileUnreadable(SourceGap):
    """One of the files that a source's pattern matches."""

    file: str
    reason: str
    code: Literal[GapCode.FILE_UNREADABLE] = GapCode.FILE_UNREADABLE


@dataclass(frozen=True)
class EntriesUnreadable(SourceGap):
    count: int
    # That of the first.
    reason: str
    code: Literal[GapCode.ENTRIES_UNREADABLE] = GapCode.ENTRIES_UNREADABLE


@dataclass(frozen=True)
class TextGarbled(SourceGap):
    characters: int
    code: Literal[GapCode.TEXT_GARBLED] = GapCode.TEXT_GARBLED


@dataclass(frozen=True)
class ArticlesMissing(SourceGap):
    count: int
    # Those of the first article that could not be read.
    link: str
    reason: str
    code: Literal[GapCode.ARTICLES_MISSING] = GapCode.ARTICLES_MISSING


@dataclass(frozen=True)
class DaysMissing:
    # ISO dates.
    first: str
    last: str
    reason: str


@dataclass(frozen=True)
class ReportsMissing(SourceGap):
    """The days of a roll-up's period on which its task owed a report."""

    days: list[DaysMissing]
    code: Literal[GapCode.REPORTS_MISSING] = GapCode.REPORTS_MISSING


@dataclass(frozen=True)
class ChangesCut(SourceGap):
    """More has changed in a watched document than a model is ever given."""

    characters: int
    code: Literal[GapCode.CHANGES_CUT] = GapCode.CHANGES_CUT


@dataclass(frozen=True)
class TotalsInDoubt(SourceGap):
    """A table has rows that may have been counted wrongly."""

    reasons: list[str]
    code: Literal[GapCode.TOTALS_IN_DOUBT] = GapCode.TOTALS_IN_DOUBT


@dataclass(frozen=True)
class ItemsShortened:
    count: int
    characters: int
    code: Literal[GapCode.ITEMS_SHORTENED] = GapCode.ITEMS_SHORTENED


@dataclass(frozen=True)
class InputDropped:
    """The model's server answered from a part of a prompt. Which part is not known."""

    code: Literal[GapCode.INPUT_DROPPED] = GapCode.INPUT_DROPPED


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
class ToolFailed(SourceGap):
    """A call to the outside that no later one made good. `source` is the tool, or the page that it fetched."""

    reason: str
    code: Literal[GapCode.TOOL_FAILED] = GapCode.TOOL_FAILED


@dataclass(frozen=True)
class FactsUnsupported:
    """They stand in the report, and were not found in what the run read."""

    facts: list[Fact]
    code: Literal[GapCode.FACTS_UNSUPPORTED] = GapCode.FACTS_UNSUPPORTED


@dataclass(frozen=True)
class ItemsLeftOut:
    """Stories or items that `check_facts = "strict"` kept out of the report."""

    count: int
    facts: list[Fact]
    code: Literal[GapCode.ITEMS_LEFT_OUT] = GapCode.ITEMS_LEFT_OUT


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
    | ReportsMissing
    | ChangesCut
    | TotalsInDoubt
    | ItemsShortened
    | InputDropped
    | ItemsUnanswered
    | HeadlinesOnly
    | ToolFailed
    | FactsUnsupported
    | ItemsLeftOut
    | AsWritten
)
