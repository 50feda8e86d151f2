"""A file of the home that does not load, and what is used in its place."""

from dataclasses import dataclass
from enum import Enum, auto

# Stands for the home's folders, where they cannot be read at all.
THE_HOME = "."


class InUse(Enum):
    NOTHING = auto()
    LAST_GOOD_VERSION = auto()
    OTHER_LINES = auto()


@dataclass(frozen=True)
class FileProblem:
    mistake: str
    in_use: InUse = InUse.NOTHING
    # The task, if the file is one's.
    task: str | None = None


def describe_problem(problem: FileProblem) -> str:
    match problem.in_use:
        case InUse.NOTHING:
            return problem.mistake
        case InUse.LAST_GOOD_VERSION:
            return f"{problem.mistake} The last good version stays in use."
        case InUse.OTHER_LINES:
            return f"{problem.mistake} Its other lines are in use."
