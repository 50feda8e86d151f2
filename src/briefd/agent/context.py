"""All that a conversation needs from whoever starts it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta

from briefd.audit.ledger import Ledger
from briefd.config.settings import Settings
from briefd.core.clock import spell_duration
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.models.card import Card


class Deadline:
    """Counts from when it is made. `set_in` is the file where a user can raise the timeout."""

    def __init__(self, timeout: timedelta, set_in: str) -> None:
        self._timeout = timeout
        self._set_in = set_in
        self._at = asyncio.get_running_loop().time() + timeout.total_seconds()

    @property
    def seconds_left(self) -> float:
        return self._at - asyncio.get_running_loop().time()

    @asynccontextmanager
    async def enforced(self, doing: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout_at(self._at) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            raise Failure(
                Cause.TIMEOUT,
                f"The timeout of {spell_duration(self._timeout)} passed while {doing}. "
                f"If that is too little, raise timeout in {self._set_in}.",
            ) from None


@dataclass(frozen=True)
class Limits:
    max_steps: int
    max_cost: float
    # The file where a user can raise those two.
    set_in: str
    # For what holds across the home: the daily cost limit, its time zone, and what may be logged.
    settings: Settings


@dataclass(frozen=True)
class Context:
    ledger: Ledger
    card: Card
    deadline: Deadline
    limits: Limits
