"""Stories: the items about one event, and what was told of it. The database stores these."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Told:
    """A story as a published report told it."""

    at: datetime
    headline: str
    summary: str
    # The title and the opening of each of its items, and their links.
    texts: list[str]
    links: list[str]
    sources: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Story:
    # Positions among the run's items. The first gives the headline.
    items: list[int]
    score: float
    # What was last told of this event.
    told: Told | None = None
    # Whether it adds nothing to that.
    is_repeat: bool = False


@dataclass(frozen=True)
class Pick:
    """One story of a brief."""

    # Positions in the ranking. There are several where the model has said that they belong together.
    stories: list[int]
    section: str | None = None
