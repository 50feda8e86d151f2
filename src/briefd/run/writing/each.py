"""Asking a question of every item, a few at a time. One bad item costs that item only."""

import asyncio
import re
from dataclasses import dataclass, field, replace

from loguru import logger

from briefd.agent.assignment import Assignment
from briefd.agent.conversation import Conversation
from briefd.audit.events import ItemAnswered, Prompted
from briefd.core.errors import Failure
from briefd.core.facts import Fact, SourceText, unsupported
from briefd.core.gaps import Gap, ItemsLeftOut, ItemsUnanswered
from briefd.core.items import Item
from briefd.core.outcomes import Cause, WarningCode
from briefd.core.text import one_line
from briefd.core.threads import in_thread
from briefd.run.writing import prompts
from briefd.run.writing.checking import TextChecks
from briefd.run.writing.fitting import split
from briefd.run.writing.session import Session

AT_ONCE = 4
_SKIP = re.compile(r"\W{0,4}(?:skip|跳过)\W{0,4}", re.IGNORECASE)
_MOST_ROUNDS = 4
# With more failures than this and no answer, the trouble is not these items'.
_FAILURES_BEFORE_DOUBT = 2 * AT_ONCE
# Causes that the next item would meet too.
_NOT_THE_ITEM = {
    *(Cause.AUTH, Cause.QUOTA, Cause.UNKNOWN_MODEL, Cause.UNREACHABLE, Cause.RATE_LIMIT),
    *(Cause.COST_LIMIT, Cause.CONFIG, Cause.STORAGE, Cause.INTERNAL),
}


@dataclass(frozen=True)
class Question:
    text: str
    # What the facts of its answer must be found in.
    held_to: list[SourceText]
    # It stands before the item. After it, a small model would copy it out.
    background: str = ""

    def about(self, item: Item) -> str:
        return f"{self.background}\n\n{prompts.item_prompt(self.text, item)}".lstrip()


@dataclass(frozen=True)
class Answer:
    text: str | None
    # Why there is no text.
    cause: Cause | None = None
    facts: list[Fact] = field(default_factory=list)
    # Under "strict", for a fact that was not found.
    is_left_out: bool = False

    @property
    def is_skip(self) -> bool:
        return bool(self.text and _SKIP.fullmatch(self.text))


def facts_in(answers: list[Answer]) -> list[Fact]:
    return [fact for answer in answers for fact in answer.facts]


def unanswered(answers: list[Answer]) -> list[Gap]:
    causes = [answer.cause for answer in answers if answer.cause]
    return [ItemsUnanswered(len(causes), len(answers), sorted(set(causes)))] if causes else []


def left_out(session: Session, answers: list[Answer]) -> list[Gap]:
    """Fails the session if that leaves no summary."""
    refused = [answer for answer in answers if answer.is_left_out]
    if refused and not any(answer.text and not answer.is_left_out for answer in answers):
        session.refuse(facts_in(answers))
    return [ItemsLeftOut(len(refused), unsupported(facts_in(refused)))] if refused else []


class EachItem:
    def __init__(self, session: Session, system: str) -> None:
        self._session = session
        self._model = session.model
        self._ledger = session.job.ledger
        self._system = system
        self._failures: list[Failure] = []
        self._has_an_answer = False

    async def answer_all(self, items: list[Item], questions: list[Question]) -> list[Answer]:
        answers: dict[int, Answer] = {}
        waiting = enumerate(items, 1)

        async def work() -> None:
            for number, item in waiting:
                answers[number] = await self._answer_once(item, questions[number - 1], number)
                if not answers[number].cause:
                    logger.info("[{}/{}] {}", len(answers), len(items), one_line(item.title, 70))

        workers = [asyncio.create_task(work()) for _ in range(AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        if self._failures and not self._has_an_answer:
            raise self._failures[0]
        return [answers[number] for number in sorted(answers)]

    async def _answer_once(self, item: Item, question: Question, number: int) -> Answer:
        name, key = self._model.session, item.identity
        checks = self._session.answer_checks([self._system, question.text], question.held_to)
        try:
            answered = await self._ledger.once(
                ItemAnswered,
                lambda: self._answer(item, question, checks, f"{name}.{number}"),
                lambda text: ItemAnswered(key, number, text),
                session=name,
                key=key,
            )
        except Failure as failure:
            self._failures.append(failure)
            is_hopeless = not self._has_an_answer and len(self._failures) > _FAILURES_BEFORE_DOUBT
            if failure.cause in _NOT_THE_ITEM or is_hopeless or self._has_stalled:
                raise
            self._ledger.warn(WarningCode.ITEM_FAILED, f"Item {number}: {failure.message}", name)
            return Answer(None, failure.cause)
        self._has_an_answer = True
        facts = await in_thread(checks.facts, answered.text)
        return Answer(answered.text, None, facts, self._session.is_strict and bool(unsupported(facts)))

    @property
    def _has_stalled(self) -> bool:
        """One request among answered ones may hang. More than that is the model's silence."""
        stalls = sum(failure.cause is Cause.TIMEOUT for failure in self._failures)
        return stalls > (1 if self._has_an_answer else 0)

    async def _answer(
        self, item: Item, question: Question, checks: TextChecks, name: str, rounds: int = _MOST_ROUNDS
    ) -> str:
        """A long item is asked about in parts, and then the parts' answers are asked about together."""
        parts = self._parts(item, question, rounds)
        if len(parts) == 1:
            try:
                return await self._ask(item, question, checks, name)
            except Failure as failure:
                # The refusal may have corrected the window, so that the item now has parts.
                parts = self._parts(item, question, rounds)
                if failure.cause is not Cause.CONTEXT_OVERFLOW or len(parts) == 1:
                    raise
        answers = [
            await self._answer(
                replace(item, text=part), question, checks, f"{name}.{number}of{len(parts)}", rounds - 1
            )
            for number, part in enumerate(parts, 1)
        ]
        if not (answers := [answer for answer in answers if not Answer(answer).is_skip]):
            return prompts.SKIP
        return await self._answer(
            replace(item, text="\n\n".join(answers)), question, checks, f"{name}.all", rounds - 1
        )

    def _parts(self, item: Item, question: Question, rounds: int) -> list[str]:
        around = len(self._system) + len(question.about(replace(item, text=" ")))
        most = self._model.estimate.characters(self._model.budget().most_input) - around
        return split(item.text, most) if rounds and not item.exact and most >= 200 else [item.text]

    async def _ask(self, item: Item, question: Question, checks: TextChecks, name: str) -> str:
        prompt = question.about(item)
        earlier = self._ledger.recorded(Prompted, name)
        if earlier and earlier.prompt != prompt:
            # The name comes from a position, where a resumed run has another item or another part.
            name = f"{name}-{item.identity[:8]}"
        assignment = Assignment(
            self._system,
            lambda _: (prompt, []),
            checks,
            sharers=AT_ONCE,
            exact=item.exact,
        )
        answer = await Conversation(self._model, assignment, session=name).hold()
        return (answer or "").strip()
