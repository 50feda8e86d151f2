"""A figure as it is read from a text."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class Day(NamedTuple):
    """A date, with 0 for each part that is not given."""

    year: int
    month: int
    day: int


# What figures are compared by. A string is a time such as "15:00", a version or a long serial number.
Key = float | Day | str


class Role(Enum):
    CLAIM = auto()
    # "Two men": often the writer's own count. It is wrong only where the source counts the same thing.
    SMALL_COUNT = auto()
    # "One", "half", "in May": it supports a report's figure, but in a report it is an ordinary word.
    HINT = auto()


@dataclass(slots=True)
class Figure:
    start: int
    end: int
    # Each way to read it, the likeliest first: "5m" is five million or five.
    keys: tuple[Key, ...]
    # What else it supports in a source: a date holds its year.
    implied: tuple[Key, ...] = ()
    # The worth of its last written digit: 100,000 for "1.2 million". 0 if it is never a rounded figure.
    step: float = 0
    role: Role = Role.CLAIM
    is_percent: bool = False
    # No word follows it, so it may be a percentage or a share, as in a table.
    is_bare: bool = False
    is_version: bool = False
    is_year: bool = False
    # 1 or -1 where a sign is written. Keys have none, since "fell 3%" is -3%.
    sign: int = 0
    # The letters of a name such as GPT-5, in lower case.
    name: str = ""

    @property
    def value(self) -> float | None:
        return self.keys[0] if isinstance(self.keys[0], float) else None


def tidy(value: float) -> float:
    """Without the error of binary fractions, so that 1.1 billion equals 1,100 million."""
    return float(f"{value:.14g}")
