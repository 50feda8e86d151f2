"""One piece of advice."""

from dataclasses import dataclass, field

from briefd.review.why.later_edits import Notes


@dataclass(frozen=True)
class Fix:
    text: str
    is_command: bool = False
    # The later edits by which it has been followed.
    followed: Notes = field(default=(), compare=False)
    # Then it is of no use once the task has another model.
    is_about_the_card: bool = field(default=False, compare=False)
