"""What the writing stage comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from briefd.core.errors import Failure
from briefd.core.gap_words import describe_gaps
from briefd.core.gaps import Gap
from briefd.core.items import Gathered
from briefd.core.outcomes import Cause
from briefd.core.stories import Told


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


@dataclass(frozen=True)
class NothingNew:
    reason: str
    notes: str | None = None
    # Whether each item was judged and passed over, and so counts as seen.
    passed_over: bool = False
    skipped: list[int] = field(default_factory=list)


def all_passed_over(gathered: Gathered, reason: str, skipped: Sequence[int] = ()) -> NothingNew:
    """An outage must not pass for a quiet day, here as little as on a day without items."""
    if replace(gathered, items=[]).failed:
        raise Failure(Cause.SOURCES_FAILED, " ".join([reason, *describe_gaps(gathered.gaps)]))
    return NothingNew(reason, passed_over=True, skipped=list(skipped))
