"""A real database with a task in it, and the steps that the pipeline takes around a delivery."""

import asyncio
from contextlib import suppress

from briefd.audit.reports import keep_report
from briefd.audit.transitions import create_run
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.outcomes import PUBLISHED, Status, Trigger
from briefd.delivery import claims
from briefd.delivery.announce import announce, announce_start
from briefd.delivery.courier import Courier
from briefd.delivery.outbox import deliveries
from briefd.store.opening import open_database

PAGE = '<html><body><h1>今日新闻</h1><p><a href="https://news.example/a">Tides</a> turn.</p></body></html>'


class Office:
    def __init__(self, root):
        (root / "tasks").mkdir(exist_ok=True)
        self.home = Home(root)
        self.home.prepare()
        self.db = open_database(self.home)
        self.settings = Settings()
        self.configure()

    def configure(self, **keys):
        self.task = Task(name="news", instruction="Write.", **keys)

    def courier(self):
        return Courier(self.db, lambda: (self.settings, {"news": self.task}))

    def finish(self, status=Status.SUCCEEDED, *, started=False, **values):
        with self.db.write():
            run = create_run(self.db, "news", Trigger.MANUAL, status=status, finished_at=now(), **values)
            if started:
                announce_start(self.db, run, self.task, self.settings)
            if status in PUBLISHED:
                keep_report(self.db, run.id, "reports/news/brief.html", PAGE)
            announce(self.db, run, self.task, self.settings)
        return run

    def statuses(self, run, kind="report"):
        return [each.status for each in deliveries(self.db, [run.id])[run.id] if each.kind == kind]

    def is_idle(self):
        due = claims.due_times(self.db, None).values()
        return not claims.in_flight(self.db, None) and all(moment > now() for moment in due)

    def serve(self, until=None):
        """Run a new courier, as a restarted daemon would, until nothing is due or `until` holds."""

        async def serving():
            courier = asyncio.create_task(self.courier().serve())
            await eventually(until or self.is_idle)
            courier.cancel()
            with suppress(asyncio.CancelledError):
                await courier

        asyncio.run(serving())


async def eventually(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
