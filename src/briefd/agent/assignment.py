"""What a conversation is to produce, and how that is checked."""

from collections.abc import Callable
from dataclasses import dataclass, field

from briefd.core.facts import SourceText
from briefd.core.gaps import Gap
from briefd.core.links import KnownLinks


class Checks:
    """These pass any text. Each is called in a thread."""

    def tidied(self, answer: str, *, is_a_mend: bool = False) -> str:
        """A final answer with what code can put right. A file is never changed."""
        return answer

    def problems(self, text: str) -> list[str]:
        """What keeps the text from being published."""
        return []

    def doubts(self, text: str, results: list[SourceText]) -> list[str]:
        """What is worth one mend, and no more. `results` are what the tools have read."""
        return []

    def is_a_fragment(self, mended: str, earlier: str, results: list[SourceText]) -> bool:
        """Whether a mend of the doubts in `earlier` has lost what was sound in it."""
        return False


@dataclass(frozen=True)
class Assignment:
    system: str
    # The prompt within so many characters, and what it lacks for that.
    prompt: Callable[[int], tuple[str, list[Gap]]]
    checks: Checks = field(default_factory=Checks)
    # What messages call the text. With `is_file` it is that file, and otherwise the final answer.
    output: str = "The answer"
    is_file: bool = False
    # The links that the model was given. Those that its tools find are added.
    known: KnownLinks = field(default_factory=KnownLinks)
    # How many such conversations go on side by side.
    sharers: int = 1
    # Whether the prompt holds figures, which the model must see whole.
    exact: bool = False
    # What kind of text it is, for the messages about its checks.
    noun: str = "report"
