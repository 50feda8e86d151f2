"""What reading a task's sources gives."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Item:
    source: str
    title: str
    text: str
    url: str | None = None
    # An ISO time.
    published: str | None = None
    # A table or a command's output: shortening or splitting it would make its totals wrong.
    exact: bool = False
    # Every link in it, images included, which a report may then cite.
    links: list[str] = field(default_factory=list)
    # Digests under which it is remembered once it has been published.
    keys: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Coverage:
    """What came of one source."""

    source: str
    found: int = 0
    kept: int = 0
    # How many items each reason left out, such as {"seen before": 12}.
    left_out: dict[str, int] = field(default_factory=dict)
    # Why the source is down.
    error: str | None = None
    required: bool = False
    # What is lacking although it was read, such as articles that could not be fetched.
    gaps: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Gathered:
    items: list[Item]
    coverage: list[Coverage]

    @property
    def gaps(self) -> list[str]:
        """A sentence for each thing that a report from these items lacks."""
        down = [
            f"{source.source} could not be read: {source.error}" for source in self.coverage if source.error
        ]
        return down + [gap for source in self.coverage for gap in source.gaps]

    @property
    def failed(self) -> bool:
        """An outage must not pass for a quiet day, nor a report go out without a required source."""
        down = [source for source in self.coverage if source.error]
        return bool(down) and (not self.items or any(source.required for source in down))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Gathered":
        return cls(
            [Item(**item) for item in data["items"]], [Coverage(**source) for source in data["coverage"]]
        )
