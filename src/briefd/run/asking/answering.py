"""One question's conversation, from its passages to a checked answer."""

from dataclasses import dataclass, field
from datetime import datetime

from briefd.agent.assignment import Assignment
from briefd.audit.events import FactsChecked
from briefd.core.facts import Fact, unsupported
from briefd.core.gap_words import describe_unsupported
from briefd.core.links import KnownLinks, find_links
from briefd.core.outcomes import Status, WarningCode
from briefd.core.threads import in_thread
from briefd.run.asking.checks import AnswerChecks, cited_numbers, says_not_there
from briefd.run.asking.prompt import Excerpt, QuestionPrompt, system_prompt
from briefd.run.standalone import Standalone

# A weak model loses its way in more.
_MOST_FOR_A_WEAK_MODEL = 3


@dataclass(frozen=True)
class Answered:
    # None if the passages do not hold the answer.
    text: str | None = None
    facts: list[Fact] = field(default_factory=list)
    # The numbers, from 1, of the passages that it rests on.
    used: list[int] = field(default_factory=list)
    removed_links: list[str] = field(default_factory=list)


async def answer(work: Standalone, question: str, excerpts: list[Excerpt], today: datetime) -> Answered:
    is_weak, system = work.model.card.is_weak, system_prompt(today)
    prompt = QuestionPrompt(question, excerpts[:_MOST_FOR_A_WEAK_MODEL] if is_weak else excerpts)
    checks = AnswerChecks(prompt, system, today, can_mend=not is_weak)
    text = await work.converse(Assignment(system, prompt.within, checks, noun="answer"))
    if says_not_there(text):
        work.message = "The answer is not in the passages that were found."
        return Answered()
    answered = await in_thread(_checked, text, checks, prompt.shown)
    _record(work, answered)
    return answered


def _checked(written: str, checks: AnswerChecks, shown: list[Excerpt]) -> Answered:
    text = checks.without_inventions(written).strip()
    facts = checks.facts(text)
    return Answered(text, facts, _used(text, facts, shown), checks.invented_links(written))


def _used(text: str, facts: list[Fact], shown: list[Excerpt]) -> list[int]:
    """Those that it cites, and the best one for each further link or fact. If it shows none, all that it saw."""
    used = cited_numbers(text)
    for link in (*find_links(text), *(fact.url for fact in facts if fact.is_found and fact.url)):
        holders = [
            number for number, each in enumerate(shown, 1) if each.url and link in KnownLinks([each.url])
        ]
        if used.isdisjoint(holders):
            used.update(holders[:1])
    return sorted(used) or list(range(1, len(shown) + 1))


def _record(work: Standalone, answered: Answered) -> None:
    missing = unsupported(answered.facts)
    faults = [describe_unsupported(missing)] if missing else []
    if answered.removed_links:
        faults.append(f"Taken out, as no passage holds them: {', '.join(answered.removed_links)}")
    with work.ledger.write():
        work.ledger.append(FactsChecked(answered.facts))
        for fault in faults:
            work.ledger.warn(WarningCode.UNSUPPORTED_FACT, fault)
    if faults:
        work.status, work.message = Status.DEGRADED, " ".join(faults)
