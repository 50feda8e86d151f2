"""Everything that one attempt at a run works with."""

from datetime import datetime
from functools import cached_property

from briefd.agent.context import Context, Limits
from briefd.agent.deadline import Deadline
from briefd.audit.events import AttemptBegan, Recording, SourcesRead
from briefd.audit.ledger import Ledger
from briefd.audit.runs import Run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.outcomes import Trigger
from briefd.models.card import Card
from briefd.models.registry import Registry
from briefd.run.delivery_time import delivery_time
from briefd.store.database import Database


class Job:
    """A run that this process has taken, with the files as they were at that moment."""

    def __init__(self, db: Database, run: Run, task: Task, settings: Settings, cards: Registry) -> None:
        self.db = db
        self.home = db.home
        self.run = run
        self.task = task
        self.settings = settings
        self.cards = cards
        self.ledger = Ledger(db, run)
        self._task_file = f"tasks/{task.name}.toml"
        promised = delivery_time(task, run, settings)
        # None also if this attempt begins too late for it.
        self.delivery_time = promised if promised and promised.can_be_kept_from(now()) else None
        self.deadline = self._deadline()

    @property
    def retries_left(self) -> int:
        return max(0, self.task.retries + 1 - self.run.attempt) if self.run.trigger is Trigger.SCHEDULE else 0

    def context_for(self, card: Card, deadline: Deadline) -> Context:
        limits = Limits(self.task.max_steps, self.task.max_cost, self._task_file, self.settings)
        return Context(self.ledger, card, deadline, limits)

    @cached_property
    def model_keys(self) -> list[str]:
        if began := self.ledger.recorded(AttemptBegan):
            return began.models
        # A run that has not begun names a model only if one was asked for by hand.
        asked_for = self.run.model if self.run.attempt == 1 else None
        return [asked_for] if asked_for else self.task.model_keys(self.settings)

    @cached_property
    def recording(self) -> Recording | None:
        """Only a replay has one."""
        given = self.ledger.recorded(SourcesRead)
        return given.recording if given else None

    @cached_property
    def slot(self) -> datetime:
        """The time that the report is for. A replay keeps its original's."""
        return (self.recording or self.run).slot.astimezone(self.task.zone(self.settings))

    @cached_property
    def output(self) -> str:
        began = self.ledger.recorded(AttemptBegan)
        return began.output if began else self.task.output_name(self.slot)

    def _deadline(self) -> Deadline:
        task, file = self.task, self._task_file
        if self.delivery_time and (left := self.delivery_time.stop_at - now()) < task.timeout:
            name = f"the time before deliver_by ({task.deliver_by})"
            return Deadline.after(left, name, f"set an earlier schedule or a later deliver_by in {file}")
        return Deadline.of_timeout(task.timeout, file)
