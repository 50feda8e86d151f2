"""What a parser process and its parent agree on."""

from dataclasses import dataclass
from typing import Any

MOST_MEMORY = 1_000_000_000


@dataclass(frozen=True)
class Answer:
    value: Any = None
    # Why there is none.
    refusal: str | None = None
    traceback: str | None = None
