"""What checking a report's facts takes and gives. The ledger stores a `Fact`, so no field is renamed."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Reading:
    """A text that the run read: an item, a tool's result, the instruction, the notes or the date."""

    source: str
    text: str
    url: str | None = None
    # A table or a command's output. Code may add up its columns.
    is_table: bool = False


class FactKind(StrEnum):
    FIGURE = "figure"
    QUOTATION = "quotation"
    # A link whose text is an item's headline.
    LINK = "link"


class Support(StrEnum):
    STATED = "stated"
    ROUNDED = "rounded"
    # A total, a difference or a percentage of figures that are found.
    COMPUTED = "computed"
    NOT_FOUND = "not_found"


@dataclass(frozen=True)
class Fact:
    kind: FactKind
    # Exactly as the report's text spells it, without quotation marks.
    text: str
    # The report's words around it.
    context: str
    support: Support
    # What holds it, or how it was computed. For one that is not found, the nearest passage, if any is near.
    passage: str | None = None
    source: str | None = None
    url: str | None = None

    @property
    def is_found(self) -> bool:
        return self.support is not Support.NOT_FOUND
