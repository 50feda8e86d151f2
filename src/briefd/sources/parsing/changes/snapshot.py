"""A watched document as it is kept for the next run."""

from dataclasses import dataclass
from typing import Self

from briefd.core.text import one_line
from briefd.sources.parsing.found import Candidate, Label
from briefd.sources.parsing.kinds import DocumentKind


@dataclass(frozen=True)
class Snapshot:
    title: str
    kind: DocumentKind
    # With the lines that `ignore` takes out, and for a page with the marks of its outline.
    text: str

    def stored(self) -> str:
        return f"{self.kind.name}\n{one_line(self.title)}\n{self.text}"

    @classmethod
    def from_stored(cls, content: str) -> Self:
        kind, title, text = content.split("\n", 2)
        return cls(title, DocumentKind[kind], text)


@dataclass(frozen=True)
class WatchedLabel(Label):
    """Asks for a `WatchedDocument`."""

    # Once there is a baseline, a selected part without text has become empty. Before that, a script may fill it in.
    has_a_baseline: bool = False


@dataclass(frozen=True, kw_only=True)
class WatchedDocument(Candidate):
    # That of its label.
    place: str
    snapshot: Snapshot
