"""What a parser process and its parent agree on."""

from dataclasses import dataclass
from typing import Any

MOST_MEMORY = 1_000_000_000
# The exit code of a process that has reached that.
OUT_OF_MEMORY = 3


@dataclass(frozen=True)
class Answer:
    value: Any = None
    # Why there is none.
    refusal: str | None = None
    traceback: str | None = None
