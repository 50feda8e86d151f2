"""What the writing stage comes to."""

from dataclasses import dataclass, field

from briefd.core.errors import Failure
from briefd.core.facts import Fact
from briefd.core.gap_words import describe_gaps
from briefd.core.gaps import FileUnreadable, Gap, SourceDown
from briefd.core.items import Gathered, Item
from briefd.core.outcomes import Cause
from briefd.core.stories import Told
from briefd.core.text import one_line


@dataclass(frozen=True)
class Draft:
    """A report that has passed its checks."""

    content: str
    gaps: list[Gap]
    notes: str | None = None
    # Set if no model could write it, so that it is only headlines.
    cause: Cause | None = None
    told: list[Told] = field(default_factory=list)
    # The chosen stories that the writer left out, by position.
    skipped: list[int] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    # The items that were left out for their facts. A later run has them again.
    unused: list[Item] = field(default_factory=list)
    # False for a model's own file, JSON and the like, to which briefd adds no word.
    shows_its_gaps: bool = True
    # What it leads with, if it tells no stories.
    lead: str | None = None
    # The items that a model has read whole and dealt with. The change that any other tells of stays untold.
    dealt_with: list[Item] = field(default_factory=list)


@dataclass(frozen=True)
class NothingNew:
    reason: str
    notes: str | None = None
    # The keys of the items that were judged and passed over.
    seen: list[str] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    dealt_with: list[Item] = field(default_factory=list)


def all_passed_over(gathered: Gathered, reason: str) -> NothingNew:
    """An outage must not pass for a quiet day, here as little as on a day without items."""
    down = [f"Down: {one_line(', '.join(gathered.footnotes), 500)}."] if gathered.footnotes else []
    message = " ".join([reason, *describe_gaps(gathered.gaps), *down])
    if any(isinstance(gap, SourceDown | FileUnreadable) for gap in gathered.gaps):
        raise Failure(Cause.SOURCES_FAILED, message)
    return NothingNew(message, seen=gathered.keys)
