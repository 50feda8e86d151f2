"""Everything that one attempt at a run works with."""

from datetime import datetime
from functools import cached_property

from briefd.agent.context import Context, Deadline, Limits
from briefd.audit.events import AttemptBegan, Recording, SourcesRead
from briefd.audit.ledger import Ledger
from briefd.audit.runs import Run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.models.card import Card
from briefd.models.registry import Registry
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
        self.deadline = Deadline(task.timeout, self._task_file)

    def context_for(self, card: Card) -> Context:
        limits = Limits(self.task.max_steps, self.task.max_cost, self._task_file, self.settings)
        return Context(self.ledger, card, self.deadline, limits)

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
