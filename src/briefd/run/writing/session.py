"""What the kinds of report share while one model works on them."""

from itertools import chain

from briefd.agent.model_client import ModelClient
from briefd.core.gaps import Gap
from briefd.core.items import Item
from briefd.core.links import KnownLinks, find_links
from briefd.reports.link_check import unknown_links
from briefd.reports.pages import Heading
from briefd.run.job import Job


class Session:
    def __init__(self, job: Job, model: ModelClient, items: list[Item], footnotes: list[str]) -> None:
        self.job = job
        self.model = model
        self._footnotes = footnotes
        task = job.task
        given = chain.from_iterable([item.url, *item.links] for item in items)
        self.known = KnownLinks([*filter(None, given), *find_links(f"{task.instruction} {task.each}")])
        self.checks_links = task.check_links and bool(task.sources or "web_fetch" in task.tools)

    def heading(self, gaps: list[Gap]) -> Heading:
        card = self.model.card
        task = self.job.task
        return Heading(
            task.title, self.job.slot, card.name or card.key, gaps, None, task.language, self._footnotes
        )

    def invented_links(self, answer: str) -> list[str]:
        """The problems with a short answer."""
        invented = unknown_links(answer, "answer.md", self.known, markdown=True) if self.checks_links else []
        return [f"{link} is not a link that you were given. Leave it out." for link in invented]
