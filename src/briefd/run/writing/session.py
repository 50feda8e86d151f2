"""What the kinds of report share while one model works on them."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import NoReturn

from briefd.agent.model_client import ModelClient
from briefd.audit.events import FactsChecked
from briefd.core.errors import Failure
from briefd.core.facts import Fact, SourceText, unsupported
from briefd.core.gap_words import describe_unsupported
from briefd.core.gaps import FactsUnsupported, Gap, InputDropped
from briefd.core.items import Item
from briefd.core.links import KnownLinks, find_links
from briefd.core.outcomes import Cause, WarningCode
from briefd.facts.evidence import Evidence
from briefd.reports.charts.placing import Charts
from briefd.reports.headline_links import Headlines
from briefd.reports.link_check import unknown_links
from briefd.reports.pages import Heading
from briefd.run.job import Job
from briefd.run.writing.checking import SHORT_ANSWER, TextChecks


class Session:
    def __init__(self, job: Job, model: ModelClient, items: list[Item], footnotes: list[str]) -> None:
        self.job = job
        self.model = model
        self.items = items
        self._footnotes = footnotes
        task = job.task
        given = chain.from_iterable([item.url, *item.links] for item in items)
        self.known = KnownLinks([*filter(None, given), *find_links(f"{task.instruction} {task.each}")])
        self.checks_links = task.check_links and task.reads_something
        self.is_strict = task.check_facts == "strict"
        self._headlines = Headlines(items)

    def heading(self, gaps: list[Gap]) -> Heading:
        card = self.model.card
        task = self.job.task
        return Heading(
            task.title, self.job.slot, card.name or card.key, gaps, None, task.language, self._footnotes
        )

    def gaps_in_writing(self, facts: list[Fact]) -> list[Gap]:
        found: list[Gap] = [InputDropped()] if self.model.has_dropped_input else []
        missing = unsupported(facts)
        return [*found, FactsUnsupported(missing)] if missing else found

    def _reading_of(self, item: Item) -> SourceText:
        """A table stands alone, so that its columns can be added up."""
        if item.exact:
            return SourceText(item.source, item.text, item.url, is_table=True)
        return SourceText(item.source, f"{item.title}\n{item.text}", item.url)

    def readings_of(self, items: Sequence[Item]) -> list[SourceText]:
        labels = [SourceText(item.source, self._label(item), item.url) for item in items]
        return [*map(self._reading_of, items), *labels]

    def report_checks(
        self,
        faults: Callable[[str], list[str]],
        told: list[str],
        read: list[SourceText],
        items: list[Item],
        charts: Charts | None,
    ) -> TextChecks:
        """`items` are those of the prompt, where one may stand for all the copies of a story."""
        job, can_mend = self.job, not self.model.card.is_weak
        evidence, headlines = self._evidence(read), Headlines([*items, *self.items])
        return TextChecks(
            job.output, faults, told, read, evidence, headlines, job.task.writes_file, can_mend, charts=charts
        )

    def answer_checks(self, told: list[str], read: list[SourceText]) -> TextChecks:
        """For a short answer, which is held to `read` and to no other item."""
        evidence, can_mend = self._evidence(read), not self.model.card.is_weak
        return TextChecks(
            SHORT_ANSWER,
            self._invented_links,
            told,
            read,
            evidence,
            self._headlines,
            mends_facts=can_mend,
            may_say_none=not self.job.task.top,
        )

    def refuse(self, facts: list[Fact]) -> NoReturn:
        """Under "strict", when nothing is left to publish."""
        ledger, named = self.job.ledger, describe_unsupported(unsupported(facts))
        with ledger.write():
            ledger.append(FactsChecked(facts))
            ledger.warn(WarningCode.UNSUPPORTED_FACT, named)
        raise Failure(
            Cause.REPORT_INVALID, f'The report was refused, as check_facts = "strict" asks. {named}'
        )

    def _evidence(self, read: list[SourceText]) -> Evidence | None:
        task, slot = self.job.task, self.job.slot
        if not task.checks_facts:
            return None
        asked = (task.title, task.instruction, task.each, task.interests, *task.must_contain)
        instruction = SourceText("the instruction", "\n".join(filter(None, asked)))
        day_before, day_after = slot - timedelta(days=1), slot + timedelta(days=1)
        dates = "\n".join(map(spelled, (slot, day_before, day_after)))
        return Evidence([*read, instruction, SourceText("the date", dates)])

    def _label(self, item: Item) -> str:
        """What the prompt says about an item. A report may give its date in the task's zone."""
        lines = [item.source, item.title if item.exact else ""]
        if item.published:
            moment = datetime.fromisoformat(item.published)
            lines += [spelled(moment), spelled(moment.astimezone(self.job.slot.tzinfo))]
        return "\n".join(filter(None, lines))

    def _invented_links(self, answer: str) -> list[str]:
        invented = unknown_links(answer, SHORT_ANSWER, self.known, markdown=True) if self.checks_links else []
        return [f"{link} is not a link that you were given. Leave it out." for link in invented]


def spelled(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M}"
