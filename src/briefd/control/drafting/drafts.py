"""Drafting a task, to be shown and then saved."""

from dataclasses import dataclass, replace

from briefd.agent.assignment import Assignment
from briefd.config.home import Home
from briefd.control.drafting.judging import DraftChecks, Judged
from briefd.control.drafting.prompt import request_prompt, system_prompt
from briefd.control.homes import OpenHome
from briefd.control.new_sources import look_for_feeds, private_hosts, with_feeds
from briefd.control.new_tasks import USUAL_TOP
from briefd.control.task_edits import Edit, Edited, edit_task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.links import find_links
from briefd.core.outcomes import Trigger
from briefd.core.secrets import mask
from briefd.core.text import printable
from briefd.review.zones import home_zone
from briefd.run.standalone import DEFAULT_MAX_COST, standalone_run

_LONGEST_SENTENCE = 4000


@dataclass(frozen=True)
class TaskDraft:
    edit: Edit
    # What would be saved.
    edited: Edited
    # What the user should know before that.
    notes: list[str]
    run: str


async def draft_task(
    opened: OpenHome, name: str, sentence: str, typed: Edit, max_cost: float | None
) -> TaskDraft:
    """`typed` is what was given as flags. Nothing is saved."""
    home, settings = opened.home, opened.settings
    sentence = await _checked_sentence(opened, sentence)
    # A wrong name or flag is nothing that a model could mend. The stand-in is for the sources that it will give.
    alone = Edit({"top": USUAL_TOP, **typed.keys}, add_sources=typed.add_sources or [{"task": name}])
    task = edit_task(home, name, alone, new=True, save=False).task
    lookups = await look_for_feeds(task, settings)
    typed = replace(typed, add_sources=with_feeds(typed.add_sources, lookups))

    checks = DraftChecks(home, settings, name, sentence, typed)
    system = system_prompt(can_search=settings.search is not None)
    prompt = request_prompt(sentence, typed, home, opened.cards, now().astimezone(home_zone(settings)))
    assignment = Assignment(system, lambda _: (prompt, []), checks, output="The draft", noun="draft")
    model, max_cost = task.model_keys(settings)[0], DEFAULT_MAX_COST if max_cost is None else max_cost
    async with standalone_run(
        opened.db, Trigger.DRAFT, model, settings, opened.cards, max_cost=max_cost
    ) as work:
        judged = checks.passed[await work.converse(assignment)]
    notes = [*(lookup.in_words() for lookup in lookups), *_notes(judged)]
    return TaskDraft(judged.edit, judged.edited, [note for note in notes if note], work.ledger.run.id)


def save_draft(home: Home, draft: TaskDraft) -> None:
    edit_task(home, draft.edited.task.name, draft.edit, new=True)


async def _checked_sentence(opened: OpenHome, sentence: str) -> str:
    if not sentence.strip():
        raise ConfigError(
            '--from is empty. Say what you want, such as "weekdays at 7, the top 8 stories on chips".'
        )
    if len(sentence) > _LONGEST_SENTENCE:
        raise ConfigError(
            f"--from has {len(sentence):,} characters. Keep it to {_LONGEST_SENTENCE:,}, "
            "and give many feeds with --opml or --source."
        )
    links = find_links(sentence)
    if "${" in sentence or any(mask(link) != link for link in links):
        raise ConfigError(
            "--from holds a secret or a ${VAR}. Give such an address with --source or --notify."
        )
    if private := list(await private_hosts(links, opened.settings)):
        raise ConfigError(
            f"{private[0]} is a private address, which no model may add. Give it with --source."
        )
    return printable(mask(sentence.strip()))


def _notes(judged: Judged) -> list[str | None]:
    task = judged.edited.task
    return [
        *(tried.in_words() for tried in judged.tried),
        *(f"You gave {link}, but the draft does not read it." for link in judged.unused),
        judged.left_out and f"The model left something out: {judged.left_out}",
        None if task.schedule else "It has no schedule, so it runs only by hand.",
    ]
