"""What a reader of one kind of source is handed."""

import shlex
from dataclasses import dataclass
from datetime import datetime

from briefd.config.task import Source, Task
from briefd.core.clock import spell_duration
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.cache import Cache
from briefd.store.database import Database


@dataclass(frozen=True)
class Reading:
    source: Source
    task: Task
    db: Database
    cache: Cache
    started: datetime

    @property
    def place(self) -> str:
        """The source as its file spells it, with `${VAR}` unexpanded."""
        source = self.source
        return source.url or source.path or source.task or shlex.join(source.command or ())

    @property
    def name(self) -> str:
        return self.source.name or one_line(mask(self.place), 200)

    @property
    def seconds(self) -> float:
        """A source that hangs must leave the run the time to report on the others."""
        return self.task.timeout.total_seconds() / 2

    def is_too_old(self, moment: datetime) -> bool:
        return self.source.max_age is not None and self.started - moment > self.source.max_age

    def stale(self, what: str, moment: datetime) -> Unreadable:
        age = spell_duration(self.started - moment)
        return Unreadable(f"{what} is {age} old, older than max_age. Check what writes it, or raise max_age.")
