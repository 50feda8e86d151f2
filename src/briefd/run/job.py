"""Everything that one attempt at a run works with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from briefd.audit.ledger import Event, Kind, Ledger, read_events, since_latest
from briefd.audit.runs import Run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import spell_duration
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.models.registry import Registry
from briefd.store.database import Database
from briefd.tools.recorded import Recording


class Job:
    """A run that this process has taken, with the files as they were at that moment."""

    def __init__(self, db: Database, run: Run, task: Task, settings: Settings, cards: Registry) -> None:
        self.db = db
        self.home = db.home
        self.run = run
        self.task = task
        self.settings = settings
        self.cards = cards
        self.ledger = Ledger(db, run.id)
        self.deadline = asyncio.get_running_loop().time() + task.timeout.total_seconds()

    @cached_property
    def history(self) -> list[Event]:
        """The run's events from before this process took it."""
        return read_events(self.db, self.run.id, exact=True)

    @cached_property
    def done_so_far(self) -> list[Event]:
        """Those of this attempt. There are none unless it is being resumed."""
        events = since_latest(self.history, Kind.ATTEMPT)
        return events if events and events[0].data["number"] == self.run.attempt else []

    def recorded(self, kind: Kind) -> list[dict[str, Any]]:
        return [event.data for event in self.done_so_far if event.kind is kind]

    @cached_property
    def model_keys(self) -> list[str]:
        if self.done_so_far:
            return list(self.done_so_far[0].data["models"])
        # A run that has not begun names a model only if one was asked for by hand.
        asked_for = self.run.model if self.run.attempt == 1 else None
        return [asked_for] if asked_for else self.task.model_keys(self.settings)

    @cached_property
    def recording(self) -> Recording | None:
        return Recording.found_in(self.history)

    @cached_property
    def slot(self) -> datetime:
        """The time that the report is for. A replay keeps its original's."""
        return (self.recording or self.run).slot.astimezone(self.task.zone(self.settings))

    @cached_property
    def output(self) -> str:
        return self.done_so_far[0].data["output"] if self.done_so_far else self.task.output_name(self.slot)

    @property
    def seconds_left(self) -> float:
        return self.deadline - asyncio.get_running_loop().time()

    @asynccontextmanager
    async def in_time(self, doing: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout_at(self.deadline) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            raise Failure(
                Cause.TIMEOUT,
                f"The timeout of {spell_duration(self.task.timeout)} passed while {doing}. "
                f"If that is too little, raise timeout in tasks/{self.task.name}.toml.",
            ) from None
