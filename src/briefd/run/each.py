"""Asking `each` of every item, a few at a time. One bad item costs that item only."""

import asyncio
from dataclasses import dataclass, replace

from loguru import logger

from briefd.audit.ledger import Kind
from briefd.core.errors import Failure
from briefd.core.links import KnownLinks
from briefd.core.outcomes import Cause
from briefd.core.text import one_line
from briefd.reports.link_check import unknown_links
from briefd.run import prompts
from briefd.run.calling import Desk
from briefd.run.conversation import Brief, Conversation
from briefd.run.fitting import split
from briefd.run.speaker import Speaker
from briefd.run.transcript import Transcript
from briefd.sources.items import Item

AT_ONCE = 4
_MOST_ROUNDS = 4
# Causes that the next item would meet too.
_NOT_THE_ITEM = {
    *(Cause.AUTH, Cause.QUOTA, Cause.UNKNOWN_MODEL, Cause.UNREACHABLE, Cause.RATE_LIMIT),
    *(Cause.COST_LIMIT, Cause.CONFIG, Cause.STORAGE, Cause.INTERNAL),
}


@dataclass(frozen=True)
class Answer:
    text: str | None
    # Why there is no text.
    cause: Cause | None = None


class ItemWork:
    def __init__(
        self, speaker: Speaker, desk: Desk, session: str, known: KnownLinks, checks_links: bool
    ) -> None:
        self._speaker = speaker
        self._job = speaker.job
        self._each = speaker.job.task.each or ""
        self._desk = desk
        self._session = session
        self._known = known
        self._checks_links = checks_links

    async def answer_all(self, items: list[Item]) -> list[Answer]:
        answers = {done["index"]: Answer(done["text"]) for done in self._job.recorded(Kind.ITEM)}
        waiting = iter([(index, item) for index, item in enumerate(items) if index not in answers])
        failures: list[Failure] = []

        async def work() -> None:
            for index, item in waiting:
                try:
                    text = await self._answer(item, f"{self._session}.{index + 1}")
                except Failure as failure:
                    failures.append(failure)
                    # With nothing but failures so far, the trouble is not these items'.
                    if failure.cause in _NOT_THE_ITEM or len(failures) == len(answers) + 1 > 2 * AT_ONCE:
                        raise
                    answers[index] = Answer(None, failure.cause)
                    self._job.ledger.warn(
                        "item_failed", f"Item {index + 1}: {failure.message}", self._session
                    )
                else:
                    answers[index] = Answer(text)
                    self._job.ledger.append(Kind.ITEM, {"index": index, "text": text}, self._session)
                    logger.info("[{}/{}] {}", len(answers), len(items), one_line(item.title, 70))

        workers = [asyncio.create_task(work()) for _ in range(AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        if len(failures) == len(items):
            raise failures[0]
        return [answers[index] for index in range(len(items))]

    async def _answer(self, item: Item, session: str, rounds: int = _MOST_ROUNDS) -> str:
        """A long item is asked about in parts, and then the parts' answers are asked about together."""
        parts = self._parts(item) if rounds else [item.text]
        if len(parts) == 1:
            try:
                return await self._ask(item, session)
            except Failure as failure:
                # The refusal may have corrected the window, so that the item now has parts.
                if (
                    failure.cause is not Cause.CONTEXT_OVERFLOW
                    or not rounds
                    or len(parts := self._parts(item)) == 1
                ):
                    raise
        answers = [
            await self._answer(replace(item, text=part), f"{session}.{number}of{len(parts)}", rounds - 1)
            for number, part in enumerate(parts, 1)
        ]
        return await self._answer(replace(item, text="\n\n".join(answers)), f"{session}.all", rounds - 1)

    def _parts(self, item: Item) -> list[str]:
        around = len(prompts.ITEM_SYSTEM) + len(prompts.item_prompt(self._each, replace(item, text=" ")))
        most = self._speaker.gauge.characters(self._speaker.budget().most_input) - around
        return [item.text] if item.exact or most < 200 else split(item.text, most)

    async def _ask(self, item: Item, session: str) -> str:
        prompt = prompts.item_prompt(self._each, item)
        brief = Brief(
            prompts.ITEM_SYSTEM, lambda _: (prompt, []), self._check, sharers=AT_ONCE, exact=item.exact
        )
        transcript = Transcript("The answer", self._known)
        return (
            await Conversation(self._speaker, self._desk, brief, session, transcript).hold() or ""
        ).strip()

    def _check(self, answer: str) -> list[str]:
        invented = (
            unknown_links(answer, "answer.md", self._known, markdown=True) if self._checks_links else []
        )
        return [f"{link} is not a link that you were given. Leave it out." for link in invented]
