"""Working off the outbox. Each channel has its own lane, so a slow one delays no other."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from loguru import logger
from sqlalchemy import Row

from briefd.audit.reports import kept_report
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import StorageError
from briefd.core.waiting import sleep_until
from briefd.delivery import channels, claims
from briefd.delivery.message import Outgoing, Signal, Undelivered
from briefd.delivery.outbox import Purpose, subject_of
from briefd.delivery.retries import settle
from briefd.store.database import Database
from briefd.store.lease import HEARTBEAT

# Seconds. Even an idle courier looks now and then: other processes leave rows, and clocks jump.
_LONGEST_NAP = 15.0
_AFTER_STORAGE_ERROR = 3.0
_FLUSH_WINDOW = 10.0
_FLUSH_POLL = 0.2
_GRACE = 2.0
_MOST_LANES = 64

_DIED = Undelivered("The process that was sending it stopped.", unknown=True)
_UNCONFIGURED = Undelivered("This channel is no longer in any task or in the settings.", permanent=True)
_PRUNED = Undelivered("The ledger no longer has this report.", permanent=True)


class Courier:
    def __init__(self, db: Database, current: Callable[[], tuple[Settings, Mapping[str, Task]]]) -> None:
        self._db = db
        self._current = current
        self._woken = asyncio.Event()
        self._lanes: dict[str, asyncio.Task[None]] = {}
        self._open = False
        self._is_warm = False
        # Outcomes wait here while the database refuses them, so that nothing is sent twice for that.
        self._unsettled: list[tuple[Row[Any], Undelivered | None]] = []

    def wake(self) -> None:
        self._woken.set()

    async def serve(self) -> None:
        """Send until cancelled."""
        self._open = True
        try:
            while True:
                try:
                    nap = min(self._dispatch(None), _LONGEST_NAP)
                    if claims.in_flight(self._db, None):
                        nap = min(nap, HEARTBEAT.total_seconds())
                except StorageError as error:
                    logger.error("Deliveries are held up. {}", error.message)
                    nap = _AFTER_STORAGE_ERROR
                await sleep_until(self._woken, at_most=nap)
        finally:
            await self._close()

    async def flush(self, run_id: str) -> None:
        """Send one run's rows, in a process that does not `serve`. What is left stays for the daemon."""
        clock = asyncio.get_running_loop().time
        self._open, self._woken = True, asyncio.Event()
        try:
            for digest in claims.due_times(self._db, run_id):
                await self._warm_up(digest)
            deadline = clock() + _FLUSH_WINDOW
            while True:
                next_due, left = self._dispatch(run_id), deadline - clock()
                self._open = left > 0
                if (
                    not self._lanes
                    and next_due > left
                    and not (self._open and claims.in_flight(self._db, run_id))
                ):
                    return
                await sleep_until(self._woken, at_most=min(next_due, _FLUSH_POLL))
        except StorageError as error:
            logger.error("Deliveries are held up. {}", error.message)
        finally:
            await self._close()

    def _dispatch(self, run_id: str | None) -> float:
        """Open a lane for each channel with a row that is due. Gives the seconds until the next is."""
        self._woken.clear()
        for digest in [digest for digest, lane in self._lanes.items() if lane.done()]:
            self._lanes.pop(digest).result()
        claims.keep_claims(self._db)
        self._settle()  # first, so that no abandoned row is listed twice
        self._unsettled += [(row, _DIED) for row in claims.abandoned(self._db)]
        self._settle()
        soonest = float("inf")
        for digest, due in claims.due_times(self._db, run_id).items():
            if (wait := (due - now()).total_seconds()) > 0:
                soonest = min(soonest, wait)
            elif self._open and digest not in self._lanes and len(self._lanes) < _MOST_LANES:
                self._lanes[digest] = asyncio.create_task(self._work_lane(digest, run_id))
                self._lanes[digest].add_done_callback(lambda _: self.wake())
        return soonest

    async def _work_lane(self, digest: str, run_id: str | None) -> None:
        try:
            await self._warm_up(digest)
            while self._open and (row := claims.claim_next(self._db, digest, run_id)):
                fault = await self._send(row)
                self._unsettled.append((row, fault))
                self._settle()
                self.wake()  # which may have queued an alert, or freed a ping
        except StorageError as error:
            logger.error("Deliveries are held up. {}", error.message)
            await asyncio.sleep(_AFTER_STORAGE_ERROR)

    async def _warm_up(self, digest: str) -> None:
        """Apprise is slow to load. Loaded under a claim, a kill would make a send unknown that had not begun."""
        if self._is_warm or not claims.has_message(self._db, digest):
            return
        settings, tasks = self._current()
        if template := channels.find_channel(digest, settings, tasks.values()):
            await channels.load(template)
            self._is_warm = True

    async def _send(self, row: Row[Any]) -> Undelivered | None:
        settings, tasks = self._current()
        own = [tasks[row.task]] if row.task in tasks else []
        template = channels.find_channel(row.channel_digest, settings, own)
        if not (template := template or channels.find_channel(row.channel_digest, settings, tasks.values())):
            return _UNCONFIGURED
        if row.kind == Purpose.PING:
            return await channels.send(template, Signal(row.title))
        try:
            report = kept_report(self._db, row.run) if row.kind == Purpose.REPORT else None
            title = (report and subject_of(self._db, row.run)) or row.title
        except StorageError as error:
            return Undelivered(error.message)
        if row.kind == Purpose.REPORT and not report:
            return _PRUNED
        language = own[0].language if own and report else None
        message = Outgoing(title, row.body, report, language, bool(row.repeats), row.parts, row.parts_sent)
        return await channels.send(template, message, partial(self._note_part, row))

    def _note_part(self, row: Row[Any], sent: int, parts: int) -> None:
        try:
            claims.note_parts(self._db, row, sent, parts)
        except StorageError as error:
            logger.warning("Part {} has arrived, and may go again. {}", sent, error.message)

    def _settle(self) -> None:
        while self._unsettled:
            row, fault = self._unsettled[0]
            settings, tasks = self._current()
            settle(self._db, row, fault, tasks.get(row.task), settings)
            del self._unsettled[0]

    async def _close(self) -> None:
        """Sends in flight get a moment to end, since one that is cut off has to be repeated."""
        self._open = False
        lanes, self._lanes = list(self._lanes.values()), {}
        try:
            if lanes:
                await asyncio.wait(lanes, timeout=_GRACE)
        finally:
            for lane in lanes:
                lane.cancel()
