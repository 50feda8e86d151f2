"""Answering a question from past reports."""

from dataclasses import dataclass, field
from datetime import datetime

from briefd.archive.questions import passages_for
from briefd.audit.costs import Cost, costs
from briefd.control.homes import OpenHome
from briefd.control.searching import FoundPassage, as_found, scope_of
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.facts import Fact, unsupported
from briefd.core.gaps import FactsUnsupported
from briefd.core.language_words import wording
from briefd.core.outcomes import Trigger
from briefd.core.reader_words import what_is_unsupported
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.facts.words import language_of
from briefd.review.zones import home_zone
from briefd.run.asking.answering import answer
from briefd.run.asking.prompt import Excerpt
from briefd.run.standalone import DEFAULT_MAX_COST as DEFAULT_MAX_COST
from briefd.run.standalone import standalone_run

_MOST_PASSAGES = 20
_LONGEST_QUESTION = 2000


@dataclass(frozen=True)
class Answer:
    # Whether the reports hold the answer. If not, `text` says so.
    found: bool
    # Markdown, which ends by naming any fact that is not in the passages.
    text: str
    # By the number that the text cites each with.
    sources: dict[int, FoundPassage] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    # The links that the model made up, and that code took out.
    removed_links: list[str] = field(default_factory=list)
    # These are None if no model was asked.
    run: str | None = None
    model: str | None = None
    cost: Cost = field(default_factory=Cost)
    # False while some reports are still to be indexed.
    is_complete: bool = True

    def to_json(self) -> dict[str, object]:
        missing, cost = unsupported(self.facts), self.cost
        return {
            "found": self.found,
            "answer": self.text,
            "sources": [{"number": number, **each.to_json()} for number, each in self.sources.items()],
            "facts": {"checked": len(self.facts), "unsupported": len(missing)},
            "unsupported": [fact.text for fact in missing],
            "run": self.run,
            "model": self.model,
            "usage": {
                "input_tokens": cost.input_tokens,
                "output_tokens": cost.output_tokens,
                "cost": cost.total,
            },
        }


async def ask_reports(
    opened: OpenHome,
    question: str,
    *,
    task: str | None = None,
    since: datetime | None = None,
    model: str | None = None,
    max_cost: float = DEFAULT_MAX_COST,
) -> Answer:
    """Raises a `Failure` that names its run if the model gives no answer."""
    question = _checked(question)
    is_complete = opened.update_index()
    db, settings, scope = opened.db, opened.settings, scope_of(opened, task, since)
    of_task = opened.task_if_sound(task) if task else None
    if model:
        opened.cards.card(model)  # a wrong name is said even if nothing is found
    key = model or (of_task.model_keys(settings)[0] if of_task else settings.default_model)
    today = now().astimezone(of_task.zone(settings) if of_task else home_zone(settings))
    language = "zh" if language_of(question) == "zh" else None
    not_there = wording(language).say("not_in_reports")

    # A report's own unsupported facts must not come back as found.
    hits = [
        hit
        for hit in passages_for(db, question, scope, today, _MOST_PASSAGES)
        if hit.passage.sound_text != ""
    ]
    if not hits:
        return Answer(False, not_there, is_complete=is_complete)
    passages = as_found(opened, hits)
    excerpts = [
        Excerpt(each.task, each.at, each.source, each.title, hit.passage.sound_text or each.passage, each.url)
        for hit, each in zip(hits, passages, strict=True)
    ]
    async with standalone_run(db, Trigger.ASK, key, settings, opened.cards, max_cost=max_cost) as work:
        answered = await answer(work, question, excerpts, today)
    run_id = work.ledger.run.id
    notice = what_is_unsupported([FactsUnsupported(unsupported(answered.facts))], language)
    return Answer(
        found=answered.text is not None,
        text=mask("\n\n".join(filter(None, [answered.text or not_there, notice]))),
        sources={number: passages[number - 1] for number in answered.used},
        facts=answered.facts,
        removed_links=answered.removed_links,
        run=run_id,
        model=key,
        cost=costs(db, "run", only=[run_id]).get(run_id, Cost()),
        is_complete=is_complete,
    )


def _checked(question: str) -> str:
    if not question.strip():
        raise ConfigError('The question is empty. Ask one, such as "what did that chip story say last week?"')
    if len(question) > _LONGEST_QUESTION:
        raise ConfigError(f"The question has {len(question):,} characters. Keep it to {_LONGEST_QUESTION:,}.")
    return one_line(mask(question))
