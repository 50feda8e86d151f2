"""What a reader of one kind of source is handed."""

from dataclasses import dataclass, replace
from datetime import datetime

from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.core.clock import spell_duration
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.net.guard import Reach
from briefd.sources.cache import Cache
from briefd.sources.parser import Parser
from briefd.sources.parsing.found import Found, Label
from briefd.sources.public_names import public_name
from briefd.store.database import Database


@dataclass(frozen=True)
class Reading:
    source: Source
    task: Task
    settings: Settings
    db: Database
    cache: Cache
    parser: Parser
    started: datetime
    # The `opml` source that lists this feed.
    listed_in: Source | None = None
    # The time that the run is for.
    slot: datetime | None = None

    @property
    def place(self) -> str:
        return self.source.place

    @property
    def name(self) -> str:
        """For the owner. A listed address may hold a token that nothing masks."""
        if self.listed_in or self.source.search:
            return self.public_name
        return self.source.name or one_line(mask(self.place), 200)

    @property
    def public_name(self) -> str:
        """For the model and the readers."""
        return self.source.name or one_line(mask(public_name(self.source)), 200)

    @property
    def only_new(self) -> bool:
        return self.task.only_new if self.source.only_new is None else self.source.only_new

    @property
    def telling_headers(self) -> list[str]:
        """Its headers, if only they tell it from another source of its task. Else they may change freely."""
        source = self.source
        twins = (
            each for each in self.task.sources if (each.place, each.select) == (source.place, source.select)
        )
        differ = any(twin.headers != source.headers for twin in twins)
        return sorted(map(":".join, source.headers.items())) if differ else []

    @property
    def seconds(self) -> float:
        """A source that hangs must leave the run the time to report on the others."""
        return self.task.timeout.total_seconds() / 2

    @property
    def reach(self) -> Reach:
        return Reach(self.task.allow_hosts, self.settings.fake_ip_proxy)

    def label(
        self, place: str, title: str, url: str | None = None, published: datetime | None = None
    ) -> Label:
        source = self.source
        return Label(
            source=self.public_name,
            place=place,
            title=title,
            url=url,
            published=published,
            zone=self.task.timezone or self.settings.timezone,
            is_unnamed=not source.name,
            is_remembered=bool(source.only_new),
            include=source.include,
            exclude=source.exclude,
            select=source.select,
            ignore=source.ignore,
            items=source.items,
        )

    def named(self, found: Found) -> Found:
        """A feed is called by its own title, unless that repeats its token."""
        if mask(found.title) == found.title:
            return found
        entries = [replace(each, item=replace(each.item, source=self.public_name)) for each in found.entries]
        return replace(found, entries=entries, title="")

    def is_too_old(self, moment: datetime) -> bool:
        return self.source.max_age is not None and self.started - moment > self.source.max_age

    def stale(self, what: str, moment: datetime) -> Unreadable:
        age = spell_duration(self.started - moment)
        return Unreadable(f"{what} is {age} old, older than max_age. Check what writes it, or raise max_age.")
