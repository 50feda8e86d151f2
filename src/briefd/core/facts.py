"""What checking a report's facts takes and gives. The ledger stores a `Fact`, so no field is renamed."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from briefd.core.text import one_line

_MOST_LISTED = 20


@dataclass(frozen=True)
class SourceText:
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

    @property
    def verdict(self) -> str:
        if self.kind is FactKind.LINK:
            return "wrong link"
        return "found" if self.support is Support.STATED else self.support.replace("_", " ")


def unsupported(facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if not fact.is_found]


def listed(facts: list[Fact], link_of: str, separator: str) -> str:
    """Each once, as a message names them. `link_of` is the phrase for a link, with a `{headline}`."""
    forms = {FactKind.FIGURE: "{headline}", FactKind.QUOTATION: "“{headline}”", FactKind.LINK: link_of}
    names = list(dict.fromkeys(forms[fact.kind].format(headline=one_line(fact.text, 120)) for fact in facts))
    return separator.join(names if len(names) <= _MOST_LISTED else [*names[:_MOST_LISTED], "…"])
