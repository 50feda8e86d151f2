"""A model's results, and what follows from them: the kinds of task that it suits, and advice."""

from collections.abc import Iterator
from dataclasses import dataclass

from briefd.audit.costs import Cost, added_up
from briefd.models.card import Card
from briefd.models.prices import prices
from briefd.review.scorecard.results import CaseResult, Grade, Outcome, SkillResult, worst
from briefd.review.scorecard.suite import Skill


@dataclass(frozen=True)
class TaskKind:
    key: str
    name: str
    needs: tuple[Skill, ...]


TASK_KINDS = (
    TaskKind("each", "digests with `each`", (Skill.SUMMARISE,)),
    TaskKind("top", "edited briefs with `top`", (Skill.SUMMARISE, Skill.CHOOSE)),
    TaskKind("choosing_model", "as a `choosing_model`", (Skill.CHOOSE,)),
    TaskKind("instruction", "`instruction` reports", (Skill.SUMMARISE,)),
    TaskKind(
        "long_instruction", "reports longer than one reply", (Skill.SUMMARISE, Skill.RECOVER_FROM_A_CUT)
    ),
    TaskKind("tools", "tasks with `tools`", (Skill.CALL_TOOLS,)),
    TaskKind("file_write", "tasks with `file_write`", (Skill.CALL_TOOLS, Skill.WRITE_IN_CHUNKS)),
)


@dataclass(frozen=True)
class Scorecard:
    card: Card
    cases: list[CaseResult]
    # About the card and the spending, not the model.
    notes: list[str]

    def of(self, skill: Skill) -> SkillResult:
        return SkillResult(skill, [case for case in self.cases if case.skill is skill])

    @property
    def skills(self) -> list[SkillResult]:
        return [self.of(skill) for skill in Skill]

    @property
    def suits(self) -> dict[TaskKind, Grade]:
        return {kind: self._grade_for(kind) for kind in TASK_KINDS}

    @property
    def advice(self) -> list[str]:
        return [*self._advice_on_choosing(), *self._advice_on_summaries(), *self._advice_on_tools()]

    def dollars(self, cases: list[CaseResult]) -> float | None:
        """None for a card without prices, whose cases were only reckoned at assumed ones."""
        return _cost(cases).total if prices(self.card) else None

    def to_json(self) -> dict[str, object]:
        return {
            "model": self.card.key,
            "skills": {result.skill: self._skill_json(result) for result in self.skills},
            "suits": {kind.key: grade for kind, grade in self.suits.items()},
            "advice": self.advice,
            "notes": self.notes,
            **self._effort_json(self.cases),
        }

    def _skill_json(self, result: SkillResult) -> dict[str, object]:
        cases = [
            {"name": case.name, **vars(case.judgement), "text": case.text, **self._effort_json([case])}
            for case in result.cases
        ]
        counts = {"passed": result.passed, "mended": result.count(Outcome.MENDED), "judged": result.judged}
        return {"grade": result.grade, **counts, **self._effort_json(result.cases), "cases": cases}

    def _effort_json(self, cases: list[CaseResult]) -> dict[str, object]:
        cost = _cost(cases)
        return {
            "seconds": round(sum(case.seconds for case in cases), 1),
            "cost": self.dollars(cases),
            "input_tokens": cost.input_tokens,
            "output_tokens": cost.output_tokens,
        }

    def _grade_for(self, kind: TaskKind) -> Grade:
        """With the card as it is: a run refuses tools that it rules out, and chooses for a weak model."""
        if Skill.CALL_TOOLS in kind.needs and not self.card.supports_function_calling:
            return Grade.NO
        if kind.key == "top" and self.card.is_weak:
            return self.of(Skill.SUMMARISE).grade
        return worst(self.of(skill).grade for skill in kind.needs)

    def _advice_on_choosing(self) -> Iterator[str]:
        choosing, summarising = self.of(Skill.CHOOSE).grade, self.of(Skill.SUMMARISE).grade
        if self.card.is_weak:
            if choosing is Grade.YES:
                yield 'It chooses well, but a card with the tag "weak" is never asked to. Take the tag out.'
        elif choosing is Grade.NO and summarising is Grade.YES:
            yield "It can write a brief with `top` if another model is the task's choosing_model."
        elif choosing is Grade.NO:
            tags = ",".join([*self.card.tags, "weak"])
            yield (
                'With tags = ["weak"], code chooses the stories and the model gets simpler requests. '
                f"Run: briefd models set {self.card.key} tags {tags}"
            )

    def _advice_on_summaries(self) -> Iterator[str]:
        if any(case.invented_a_fact for case in self.of(Skill.SUMMARISE).cases):
            yield 'It states facts that its source lacks. check_facts = "strict" keeps those out of a report.'

    def _advice_on_tools(self) -> Iterator[str]:
        tools = self.of(Skill.CALL_TOOLS)
        if tools.grade is Grade.NO and not tools.passed:
            yield (
                "With supports_function_calling = false, a task with tools is refused before it costs anything. "
                f"Run: briefd models set {self.card.key} supports_function_calling false"
            )


def _cost(cases: list[CaseResult]) -> Cost:
    return added_up([case.cost for case in cases])
