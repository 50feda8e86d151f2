"""Running today's task on a past run's inputs, and comparing the two."""

from dataclasses import dataclass

from briefd.audit.events import StoriesChosen
from briefd.audit.runs import Run
from briefd.config.task import Task
from briefd.control.history import RunSummary, require_a_task_run, summarise
from briefd.control.homes import CommandHome
from briefd.control.running import run_here, task_for
from briefd.core.errors import ConfigError
from briefd.core.outcomes import Trigger
from briefd.review.comparison import Likeness as Likeness
from briefd.review.comparison import LoneStory, Result, TextComparison, compare_texts, lone_stories, result_of
from briefd.review.replay import inputs_of
from briefd.review.stories import Fate as Fate


@dataclass(frozen=True)
class Side:
    """The original or the replay."""

    summary: RunSummary
    result: Result
    lone_stories: list[LoneStory]

    def to_json(self) -> dict[str, object]:
        choice = self.result.choice
        return self.summary.to_json() | {
            "stories_chosen": self.result.stories_chosen,
            "chosen_by": choice.model if choice else None,
            "stories_only_here": [story.to_json() for story in self.lone_stories],
            "feed_text_only": [story.to_json() for story in self.result.feed_text_only],
            "unsupported_facts": self.result.unsupported_facts,
        }


@dataclass(frozen=True)
class Replayed:
    original: Side
    replay: Side
    text: TextComparison
    # Whether the replay was given the original's choice of stories.
    kept_choice: bool

    def to_json(self) -> dict[str, object]:
        return self.replay.to_json() | {
            "original": self.original.to_json(),
            "kept_choice": self.kept_choice,
            "reports": self.text.likeness,
            "diff": self.text.diff,
        }


async def replay_run(
    opened: CommandHome, original: Run, model: str | None, *, choose_again: bool = False
) -> Replayed:
    require_a_task_run(original, "replay")
    db, task = opened.db, task_for(opened, original.task, model)
    if choose_again:
        task = _choosing_with(opened, task, model)
    inputs = inputs_of(db, original, task, choose_again=choose_again)
    # Now, since a daemon may prune the original while the replay runs.
    old_summary, old = summarise(opened, [original])[0], result_of(db, original)
    ended = await run_here(opened, task, Trigger.REPLAY, model, inputs)
    new_summary, new = summarise(opened, [ended])[0], result_of(db, ended)
    return Replayed(
        Side(old_summary, old, lone_stories(old, new)),
        Side(new_summary, new, lone_stories(new, old)),
        compare_texts(old, new),
        kept_choice=any(isinstance(given, StoriesChosen) for given in inputs),
    )


def _choosing_with(opened: CommandHome, task: Task, model: str | None) -> Task:
    if not task.top:
        raise ConfigError(
            f"{opened.home.task_file(task.name)}: the task has no top, so it chooses no stories. "
            "Leave out --choose-again, or add top = 10 to that file."
        )
    return task.model_copy(update={"choosing_model": model}) if model and task.choosing_model else task
