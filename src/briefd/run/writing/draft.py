"""What the writing stage comes to."""

from dataclasses import dataclass

from briefd.core.gaps import Gap
from briefd.core.outcomes import Cause


@dataclass(frozen=True)
class Draft:
    """A report that has passed its checks."""

    content: str
    gaps: list[Gap]
    notes: str | None = None
    # Set if no model could write it, so that it is only headlines.
    cause: Cause | None = None


@dataclass(frozen=True)
class NothingNew:
    reason: str
    notes: str | None = None
