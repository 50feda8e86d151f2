"""One model's go at the report, in a clean workspace. This is where the three kinds of report part ways."""

from dataclasses import replace
from functools import partial
from itertools import chain

from briefd.audit.ledger import Kind
from briefd.audit.runs import last_run
from briefd.core.errors import Failure
from briefd.core.links import KnownLinks, find_links
from briefd.core.outcomes import GOOD, Cause
from briefd.core.text import counted, one_line
from briefd.models.budget import chunk_size
from briefd.models.providers import connect
from briefd.reports.checks import check_report
from briefd.reports.formats import Format
from briefd.reports.markdown import escape
from briefd.reports.pages import DigestItem, Heading, render_answer, render_digest
from briefd.run import prompts
from briefd.run.calling import Desk
from briefd.run.conversation import Brief, Conversation
from briefd.run.draft import Draft
from briefd.run.each import Answer, ItemWork
from briefd.run.fitting import shortened
from briefd.run.job import Job
from briefd.run.preflight import card_for
from briefd.run.speaker import Speaker
from briefd.run.transcript import Transcript
from briefd.run.turns import turn_for
from briefd.sources.items import Gathered, Item
from briefd.store.task_state import notes_of
from briefd.tools.files import WRITERS
from briefd.tools.toolbox import Toolbox, open_toolbox
from briefd.tools.workspace import Workspace


async def hold_session(job: Job, gathered: Gathered, key: str, session: str) -> Draft:
    card = card_for(job.home, job.task, key, job.cards)
    card.api_key()
    async with turn_for(card):
        provider = connect(card)
        try:
            return await _Session(Speaker(job, card, provider, session), gathered, session).write()
        finally:
            await provider.close()


def digest_item(item: Item, answer: Answer | None = None) -> DigestItem:
    missing = f"No summary: {answer.cause}" if answer and answer.cause else None
    return DigestItem(
        item.title, item.url, item.source, item.published, answer.text if answer else None, missing
    )


class _Session:
    def __init__(self, speaker: Speaker, gathered: Gathered, name: str) -> None:
        self.speaker = speaker
        self.job = job = speaker.job
        self.task = task = job.task
        self.name = name
        self.items = gathered.items
        self.gaps = list(gathered.gaps)
        # The owner is in the name, so that a resumed session never finds what a dead or frozen one left.
        folder = (
            job.home.run_folder(job.run.id) / f"{name}-{job.ledger.owner}-{len(job.recorded(Kind.RESUMED))}"
        )
        self.workspace = Workspace(folder, job.home, task.read_paths)
        given = chain.from_iterable([item.url, *item.links] for item in self.items)
        self.known = KnownLinks([*filter(None, given), *find_links(f"{task.instruction} {task.each}")])
        self.checks_links = task.check_links and bool(task.sources or "web_fetch" in task.tools)

    async def write(self) -> Draft:
        if not self.task.each:
            return await self._follow_instruction(self.items)
        desk = Desk(self.job, Toolbox([]), self.workspace, self.gaps)
        answers = await ItemWork(self.speaker, desk, self.name, self.known, self.checks_links).answer_all(
            self.items
        )
        if causes := [answer.cause for answer in answers if answer.cause]:
            self.gaps.append(
                f"{len(causes)} of {len(answers)} items have no summary ({', '.join(sorted(set(causes)))})."
            )
        if not self.task.instruction:
            return self._digest(list(map(digest_item, self.items, answers)))
        return await self._follow_instruction(
            [
                replace(item, text=answer.text or "(no summary)")
                for item, answer in zip(self.items, answers, strict=True)
            ]
        )

    def _digest(self, entries: list[DigestItem]) -> Draft:
        content = render_digest(entries, self.job.output, self._heading())
        # briefd laid it out, so only what the task asks of its words is left to check.
        words = "\n".join([self.task.title, *(f"{entry.title}\n{entry.summary or ''}" for entry in entries)])
        if problems := check_report(words, "digest.txt", self.task, None, markdown=False):
            raise Failure(Cause.REPORT_INVALID, f"The digest failed its checks: {' '.join(problems)}")
        return Draft(content, self.gaps)

    async def _follow_instruction(self, items: list[Item]) -> Draft:
        job, task = self.job, self.task
        known = self.known if self.checks_links else None
        check = partial(check_report, name=job.output, task=task, known=known, markdown=not task.writes_file)
        exact = any(item.exact for item in items)
        brief = Brief(self._system(), partial(self._prompt, items), check, task.writes_file, exact=exact)
        writers = tuple(tool for tool in WRITERS if tool in task.tools and task.writes_file)
        transcript = Transcript(job.output, self.known, writers)
        async with open_toolbox(task, job.settings, self.workspace, self.known, job.recording) as toolbox:
            desk = Desk(job, toolbox, self.workspace, self.gaps)
            text = await Conversation(self.speaker, desk, brief, self.name, transcript).hold()
        if text is None:
            return Draft(None, [transcript.nothing_new or ""], transcript.notes)
        self.gaps += transcript.gaps
        content = text if task.writes_file else self._laid_out(text)
        return Draft(content, self.gaps, transcript.notes)

    def _laid_out(self, answer: str) -> str:
        """A page shows its gaps by itself. In JSON or CSV, a remark would break whatever reads the file."""
        name = self.job.output
        if Format.of(name) is Format.MARKDOWN:
            return "".join(f"> **Missing:** {escape(one_line(gap))}\n\n" for gap in self.gaps) + answer
        if name.lower().endswith(".txt"):
            return "".join(f"Missing: {one_line(gap)}\n\n" for gap in self.gaps) + answer
        return render_answer(answer, name, self._heading())

    def _system(self) -> str:
        job = self.job
        previous = last_run(job.db, self.task.name, *GOOD, before=job.run)
        since, notes = previous.slot if previous else None, notes_of(job.db, self.task.name)
        if job.recording:
            since, notes = job.recording.since, job.recording.notes
        since = since and since.astimezone(job.slot.tzinfo)
        chunk = chunk_size(self.speaker.budget().max_tokens)
        return prompts.system_prompt(self.task, job.output, chunk, job.slot, since, notes)

    def _prompt(self, items: list[Item], most: int) -> tuple[str, list[str]]:
        lay_out = partial(prompts.user_prompt, self.task.instruction or "", gaps=self.gaps)
        fitted = shortened(items, len(lay_out(items)) - most)
        lost = [
            len(whole.text) - len(part.text)
            for whole, part in zip(items, fitted, strict=True)
            if part is not whole
        ]
        gap = f"{counted(len(lost), 'item')} had to be shortened by {sum(lost):,} characters to fit the model's window."
        return lay_out(fitted), [gap] if lost else []

    def _heading(self) -> Heading:
        return Heading(
            self.task.title, self.job.slot, self.speaker.card.name or self.speaker.card.key, self.gaps
        )
