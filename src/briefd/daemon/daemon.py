"""`briefd serve`: one loop that claims due slots, starts queued runs and keeps house."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta

from loguru import logger

from briefd.audit.calls import sweep_orphans
from briefd.audit.runs import next_retry
from briefd.config.home import Home
from briefd.core.clock import now
from briefd.core.errors import StorageError
from briefd.core.outcomes import Cause
from briefd.core.text import counted
from briefd.core.waiting import sleep_until
from briefd.daemon.checking import Checker
from briefd.daemon.failed_start import tell_of_good_start
from briefd.daemon.file_alerts import report_problems
from briefd.daemon.file_problems import describe_problem
from briefd.daemon.handover import Handover, read_handover, take_over
from briefd.daemon.indexing import Indexer
from briefd.daemon.lateness import report_late_runs
from briefd.daemon.live_config import LiveConfig
from briefd.daemon.outage import Outage
from briefd.daemon.pruning import prune
from briefd.daemon.slots import adopt_schedules, claim_slots, scheduled
from briefd.daemon.timer import Timer
from briefd.daemon.watching import watch
from briefd.daemon.workers import Workers
from briefd.delivery.courier import Courier
from briefd.run.recovery import expire_waiting, recover
from briefd.store.errors import FormatMoved, StateReplaced
from briefd.store.lease import forget_dead_owners, stop_owning
from briefd.store.opening import open_database
from briefd.store.presence import STUCK_AFTER, Presence
from briefd.store.state_watch import StateWatch
from briefd.store.wrong_clock import end_false_waits

# Seconds between rounds of each chore.
_TICK, _RESCAN, _PRUNE = 5, 60, 3600
# Seconds by which the clock must differ from the time that has passed, to count as set.
_JUMP = 60
# How long before a slot its libraries are loaded.
_WARM_UP = timedelta(seconds=3 * _TICK)


class Daemon:
    def __init__(self, home: Home, handover: Handover | None) -> None:
        self.config = LiveConfig(home)
        self.config.require_settings()
        self._database_url = self.config.settings.database_url
        self.db = open_database(home, self._database_url)
        self.presence = Presence(home)
        self._state = StateWatch(self.db, self.presence)
        self._handover = handover
        self.courier = Courier(self.db, lambda: (self.config.settings, self.config.tasks))
        self.indexer = Indexer(self.db, self.config, self._note_indexed)
        self._workers = Workers(self.db, self.config, self.wake)
        self._timer = Timer(self._note_due)
        self.outage = Outage(self.presence)
        self._woken = asyncio.Event()
        self._due: set[str] = set()
        self._must_adopt = True
        # At the start, and after a sleep or a jump of the clock.
        self._has_lost_time = True
        self._next = dict.fromkeys(("tick", "rescan", "prune"), 0.0)
        self.checker = Checker(home)
        self._up_since = now()
        self._last_round = time.monotonic(), time.time()

    @property
    def is_healthy(self) -> bool:
        return not self.outage.message and time.monotonic() - self._last_round[0] < STUCK_AFTER

    def wake(self) -> None:
        """There may be a run to start, a message to send or a report to index."""
        self._woken.set()
        self.indexer.wake()
        self.courier.wake()

    def reload_files(self) -> None:
        """Now, rather than when the watcher has noticed."""
        self._must_adopt |= self.config.reload()
        self._note_edit()

    async def serve(self, stop: asyncio.Event) -> None:
        """Runs under way are handed back, and the next start resumes them."""
        async with self._dispatching() as dispatch:
            chores = (self._loop(dispatch), self.courier.serve(), self.indexer.serve(), stop.wait())
            running = [asyncio.create_task(chore) for chore in chores]
            watcher = asyncio.create_task(watch(self.db.home, self._note_edit))
            try:
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()  # a chore that crashed ends the daemon, for its service to restart
            finally:
                logger.info("Stopping")
                self._timer.stop()
                for chore in (tasks := [*running, watcher, *filter(None, [self.checker.work])]):
                    chore.cancel()
                await asyncio.gather(self._workers.stop(), asyncio.wait(tasks, timeout=3))

    def hand_over(self) -> Handover | None:
        """Once it has stopped because its state was replaced. A cluster's database is not this node's to mend."""
        if self.db.shared:
            return None
        self._state.empty_the_log()
        return self._handover or read_handover(self.db, self.config)

    def close(self) -> None:
        self._timer.stop()
        self._state.close()
        stop_owning(self.db)

    @asynccontextmanager
    async def _dispatching(self) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """How queued runs reach a worker: directly, or through the cluster's queue."""
        if not self.db.shared:
            yield self._workers.dispatch
            return
        from briefd.daemon.cluster import join_cluster

        async with join_cluster(self._workers) as cluster:
            yield cluster.dispatch

    async def _loop(self, dispatch: Callable[[], Awaitable[None]]) -> None:
        while True:
            self._woken.clear()
            try:
                self._state.check()
                self._keep_house()
                self._claim()
                await dispatch()
                nap = self._nap()
                self.outage.end()
            except (FormatMoved, StateReplaced):
                raise
            except StorageError as error:
                affected = [self.config.tasks[name] for name in self._due if name in self.config.tasks]
                self.outage.report(error, affected or [self.config.listener], self.config.settings)
                self._next["tick"] = 0
                await asyncio.sleep(nap := 1)
            await sleep_until(self._woken, at_most=nap)

    def _nap(self) -> float:
        nap = min(self._next.values()) - time.monotonic()
        retry = next_retry(self.db)
        return min(nap, wait) if retry and (wait := (retry - now()).total_seconds()) > 0 else nap

    def _keep_house(self) -> None:
        settings = self.config.settings
        if self._handover:
            take_over(self.db, self._handover, self.config)
            self._handover = None
        self._workers.save_failures()
        self._follow_the_clock()
        if self._is_time_to("tick", _TICK):
            self._timer.look_at_the_clock()
            self.presence.pulse()
            recover(self.db, settings, self.config.tasks.get)
            sweep_orphans(self.db, settings.pending_ttl)
            if late_at := report_late_runs(self.db, self.config):
                self._next["tick"] = min(
                    self._next["tick"], time.monotonic() + (late_at - now()).total_seconds()
                )
            due_soon = map(self.config.tasks.get, self._timer.due_by(now() + _WARM_UP))
            self._workers.libraries.begin_loading(list(filter(None, due_soon)))
            if self._workers.are_idle:
                self._state.rest()
                self._workers.rest()
        if self._is_time_to("rescan", _RESCAN):
            self._must_adopt |= self.config.reload()
            report_problems(self.db, self.config)
            self.checker.renew(self.db)
            self.courier.wake()
        if self._must_adopt:
            self._adopt()
        if self._is_time_to("prune", min(_PRUNE, max(_TICK, settings.keep_runs_for.total_seconds()))):
            forget_dead_owners(self.db)
            if prune(self.db, settings.keep_runs_for):
                self._next["prune"] = time.monotonic() + 1

    def _is_time_to(self, chore: str, period: float) -> bool:
        if is_time := time.monotonic() >= self._next[chore]:
            self._next[chore] = time.monotonic() + period
        return is_time

    def _follow_the_clock(self) -> None:
        (steady, wall), self._last_round = self._last_round, (time.monotonic(), time.time())
        jump = (time.time() - wall) - (time.monotonic() - steady)
        if jump < -_JUMP:
            logger.warning("The clock has been set back")
            self._timer.forget()
            self._must_adopt = True
        if self._has_lost_time or abs(jump) > _JUMP:
            self._has_lost_time = True  # until the database has taken what follows
            end_false_waits(self.db)
            expire_waiting(self.db, self.config.settings, self.config.tasks.get)
            self._has_lost_time = False

    def _adopt(self) -> None:
        config = self.config
        schedules = scheduled(config.tasks, config.settings)
        adopt_schedules(self.db, config, self._up_since)
        tell_of_good_start(self.db, config)
        self._timer.follow(config.tasks, config.settings)
        self._due |= schedules.keys()
        self._must_adopt = False
        logger.info(
            "Serving {}, {:,} of them on a schedule", counted(len(config.tasks), "task"), len(schedules)
        )
        for problem in config.problems.values():
            logger.error("{}", describe_problem(problem))
        if config.settings.database_url != self._database_url:
            logger.warning("database_url has changed. It takes effect when briefd is restarted.")
        self.checker.start(is_logged=True)

    def _claim(self) -> None:
        if self._due:
            due = (self.config.tasks.get(name) for name in self._due)
            tasks = [task for task in due if task and task.enabled and task.schedule]
            late_for = Cause.STORAGE if self.outage.message else Cause.TOO_LATE
            claim_slots(self.db, tasks, self.config.settings, self._up_since, late_for)
            self._due.clear()
            self.courier.wake()

    def _note_due(self, name: str) -> None:
        self._due.add(name)
        self._woken.set()

    def _note_indexed(self) -> None:
        """Pruning spares a run until its report is indexed."""
        self._next["prune"] = 0
        self._woken.set()

    def _note_edit(self) -> None:
        self._next["rescan"] = 0
        self._woken.set()
