"""The time that work may take, and how much of it a silent model may use up."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import timedelta

from briefd.core.clock import spell_duration
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause


@dataclass(frozen=True)
class Deadline:
    # On the event loop's clock.
    at: float
    # For messages: what it is, in lower case, and how a user gets more of it.
    name: str
    fix: str
    # The share of the time left for which one request may bring no output. The rest is for what comes after.
    patience: float = 1.0

    @classmethod
    def after(cls, time: timedelta, name: str, fix: str) -> "Deadline":
        return cls(_now() + time.total_seconds(), name, fix)

    @classmethod
    def of_timeout(cls, timeout: timedelta, set_in: str) -> "Deadline":
        return cls.after(timeout, f"the timeout of {spell_duration(timeout)}", f"raise timeout in {set_in}")

    @property
    def seconds_left(self) -> float:
        return self.at - _now()

    @property
    def seconds_of_patience(self) -> float:
        return self.seconds_left * self.patience

    def share(self, fraction: float) -> "Deadline":
        """Of the time that is left."""
        return replace(self, at=_now() + self.seconds_left * fraction, name=f"a part of {self.name}")

    def with_patience(self, fraction: float) -> "Deadline":
        return replace(self, patience=fraction)

    @asynccontextmanager
    async def enforced(self, doing: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout_at(self.at) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            raise self._failure(f"{self.name[0].upper()}{self.name[1:]} passed while {doing}.") from None

    @asynccontextmanager
    async def unless_silent(self, model: str) -> AsyncIterator[Callable[[], None]]:
        """For one request. Gives what to call whenever output arrives."""
        allowed = 0.0
        # Or a model that writes up to the deadline would at last be cut between two words, as silent.
        least = self.seconds_of_patience / 4

        def note_output() -> None:
            nonlocal allowed
            if self.patience < 1 and not limit.expired():
                allowed = max(self.seconds_of_patience, least)
                limit.reschedule(_now() + allowed)

        try:
            async with asyncio.timeout(None) as limit:
                note_output()
                yield note_output
        except TimeoutError:
            if not limit.expired():
                raise
            silence = spell_duration(timedelta(seconds=allowed))
            raise self._failure(
                f'The model "{model}" sent no output for {silence}, which was its share of {self.name}.'
            ) from None

    def _failure(self, what_happened: str) -> Failure:
        return Failure(Cause.TIMEOUT, f"{what_happened} If that is too little, {self.fix}.")


def _now() -> float:
    return asyncio.get_running_loop().time()
