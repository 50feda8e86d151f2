"""What the writing stage comes to."""

from dataclasses import dataclass, field

from briefd.core.outcomes import Cause


@dataclass(frozen=True)
class Draft:
    # The checked report. None if there is nothing new.
    content: str | None
    # What the report lacks, or why there is none.
    remarks: list[str] = field(default_factory=list)
    notes: str | None = None
    # Set if no model could write it, so that it is only headlines.
    cause: Cause | None = None
