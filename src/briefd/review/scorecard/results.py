"""How a model did: on a case, and on a skill. The values are public: they appear in JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from briefd.audit.costs import Cost
from briefd.review.scorecard.suite import Skill

# A single case may be luck.
_FEWEST_JUDGED = 2


class Outcome(StrEnum):
    PASSED = "passed"
    # Passed, after briefd had sent it back or repaired it.
    MENDED = "mended"
    FAILED = "failed"
    NOT_JUDGED = "not_judged"


class Grade(StrEnum):
    """Worst first."""

    NO = "no"
    NOT_JUDGED = "not_judged"
    PARTLY = "partly"
    YES = "yes"


def worst(grades: Iterable[Grade]) -> Grade:
    return min(grades, key=list(Grade).index)


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    reason: str | None = None


@dataclass(frozen=True)
class CaseResult:
    skill: Skill
    name: str
    judgement: Judgement
    text: str = ""
    seconds: float = 0.0
    cost: Cost = field(default_factory=Cost)
    invented_a_fact: bool = False


@dataclass(frozen=True)
class SkillResult:
    skill: Skill
    cases: list[CaseResult]

    def count(self, *outcomes: Outcome) -> int:
        return sum(case.judgement.outcome in outcomes for case in self.cases)

    @property
    def passed(self) -> int:
        return self.count(Outcome.PASSED, Outcome.MENDED)

    @property
    def judged(self) -> int:
        return self.passed + self.count(Outcome.FAILED)

    @property
    def grade(self) -> Grade:
        if self.judged < _FEWEST_JUDGED:
            return Grade.NOT_JUDGED
        if self.passed == self.judged:
            return Grade.YES
        return Grade.PARTLY if 2 * self.passed > self.judged else Grade.NO
