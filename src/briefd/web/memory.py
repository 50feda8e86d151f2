"""What the dashboard holds between requests: work that outlasts one, and what the next page is to say."""

import asyncio
import secrets
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from loguru import logger
from starlette.requests import Request

from briefd.core.errors import ConfigError, Failure

if TYPE_CHECKING:
    from briefd.control.task_forms import TaskForm
    from briefd.web.asking import Question
    from briefd.web.preview_page import Preview

T = TypeVar("T")
_MOST_KEPT = 50
_MOST_AT_ONCE = 4
_SECONDS_TO_STOP = 3


class Latest(Generic[T]):
    """The latest few, by keys that cannot be guessed."""

    def __init__(self) -> None:
        self.by_key: dict[str, T] = {}

    def keep(self, value: T, key: str | None = None) -> str:
        key = key or secrets.token_hex(8)
        self.by_key[key] = value
        if len(self.by_key) > _MOST_KEPT:
            del self.by_key[next(iter(self.by_key))]
        return key


@dataclass(frozen=True)
class Save:
    form: "TaskForm"
    at: float
    notice: str


@dataclass
class Memory:
    questions: Latest["Question"] = field(default_factory=Latest)
    previews: Latest["Preview"] = field(default_factory=Latest)
    notices: Latest[list[str]] = field(default_factory=Latest)
    saving: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_save: Save | None = None
    _working: set[asyncio.Task[Any]] = field(default_factory=set)

    def require_room(self) -> None:
        if len(self._working) >= _MOST_AT_ONCE:
            raise ConfigError(f"{_MOST_AT_ONCE} questions or previews are under way. Wait for one to end.")

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        started = asyncio.create_task(work)
        self._working.add(started)
        started.add_done_callback(self._note_end)
        return started

    async def stop(self) -> None:
        for work in self._working:
            work.cancel()
        if self._working:
            await asyncio.wait(self._working, timeout=_SECONDS_TO_STOP)

    def _note_end(self, work: asyncio.Task[Any]) -> None:
        """Its page tells of an error too, but nobody may be looking."""
        self._working.discard(work)
        if not work.cancelled() and (error := work.exception()):
            logger.error("A question or a preview failed: {!r}", error)


def memory_of(request: Request) -> Memory:
    memory: Memory = request.app.state.memory
    return memory


def failure_of(work: asyncio.Task[Any]) -> Failure | None:
    """Any other error is a bug, and is raised."""
    if work.done():
        try:
            work.result()
        except Failure as failure:
            return failure
    return None
