"""The skills that a model is tried on, and their cases."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import Field

from briefd.config.files import Table, read_toml
from briefd.core.items import Item
from briefd.core.usage import Usage

_SOURCE = "Regional bulletin"


class Skill(StrEnum):
    SUMMARISE = "summarise"
    CHOOSE = "choose"
    CALL_TOOLS = "call_tools"
    WRITE_IN_CHUNKS = "write_in_chunks"
    RECOVER_FROM_A_CUT = "recover_from_a_cut"


# Their cases lower max_tokens until a text no longer fits one reply.
LONG_TEXT_SKILLS = (Skill.WRITE_IN_CHUNKS, Skill.RECOVER_FROM_A_CUT)


@dataclass(frozen=True)
class Effort:
    max_steps: int
    # Of all a case's requests together, for a model that does well.
    likely: Usage


EFFORTS = {
    Skill.SUMMARISE: Effort(5, Usage(500, 120)),
    Skill.CHOOSE: Effort(1, Usage(300, 30)),
    Skill.CALL_TOOLS: Effort(6, Usage(1800, 150)),
    Skill.WRITE_IN_CHUNKS: Effort(20, Usage(12_000, 900)),
    Skill.RECOVER_FROM_A_CUT: Effort(8, Usage(1500, 450)),
}


class Case(Table):
    skill: Skill
    name: str
    # The keys of its task.
    task: dict[str, Any]

    # What the model is given.
    title: str = ""
    paragraphs: tuple[str, ...] = ()
    headlines: tuple[str, ...] = ()
    files: dict[str, str] = Field(default_factory=dict)

    # What is expected of it. The files in cases/ explain each.
    mentions: tuple[tuple[str, ...], ...] = ()
    fitting: tuple[int, ...] = ()
    calls: dict[str, str] = Field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def items(self) -> list[Item]:
        if self.paragraphs:
            return [Item(_SOURCE, self.title, self.text)]
        return [Item(_SOURCE, headline, "") for headline in self.headlines]

    @property
    def needs_tools(self) -> bool:
        return "tools" in self.task


def load_cases() -> list[Case]:
    """In the order of `Skill`. The short ones come first, since they show how much a model thinks."""
    short_skills = [skill for skill in Skill if skill not in LONG_TEXT_SKILLS]
    cases = [Case(skill=skill, **table) for skill in short_skills for table in _read(skill)["cases"]]
    long = _read("long_texts")
    for skill in LONG_TEXT_SKILLS:
        cases += [Case(skill=skill, task=long["tasks"][skill], **text) for text in long["texts"]]
    return cases


def _read(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("cases") / f"{name}.toml")
