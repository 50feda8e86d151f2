"""Sharing queued runs among machines through Procrastinate.

The `runs` table stays the truth. A job only says "try this run", so a lost job is simply queued
again, and a doubled one finds the run taken.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress

import psycopg
from loguru import logger
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import Status as JobStatus
from procrastinate.schema import SchemaManager

from briefd.audit.runs import startable
from briefd.daemon.workers import Workers
from briefd.store.cluster_queue import QUEUE, create_queue, queueing_lock
from briefd.store.errors import ServerError, database_error
from briefd.store.lease import HEARTBEAT, SILENCE
from briefd.store.server_patience import ANSWER_WITHIN, KEEPALIVES, ServerSilent

_BATCH = 200


class Cluster:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._db = workers.db
        self._next_reaping = 0.0
        self.worker: asyncio.Task[None] | None = None
        address = self._db.url.set(drivername="postgresql").render_as_string(hide_password=False)
        connector = PsycopgConnector(conninfo=address, kwargs=KEEPALIVES, min_size=1, max_size=4, timeout=5)
        self.app = App(connector=connector)
        self._job = self.app.task(name="briefd.run", queue=QUEUE)(self._try_run)

    async def dispatch(self) -> None:
        if self.worker and self.worker.done():
            self.worker.result()  # a node that can run nothing must not go on looking alive
        for run in startable(self._db, _BATCH, without_job=True):
            with suppress(AlreadyEnqueued):  # by another node, a moment ago
                job = self._job.configure(queueing_lock=queueing_lock(run.id))
                await self.answer(job.defer_async(run_id=run.id))
        if time.monotonic() > self._next_reaping:
            await self.answer(self._reap())

    async def answer(self, request: Awaitable[object]) -> None:
        """Not `asyncio.timeout`, since a query that is cancelled waits for the server once more."""
        asking = asyncio.ensure_future(request)
        try:
            await asyncio.wait([asking], timeout=ANSWER_WITHIN)
        finally:
            is_unanswered = asking.cancel()
        if is_unanswered:
            raise database_error(self._db.place, ServerSilent())
        try:
            asking.result()
        except (ConnectorException, psycopg.Error) as error:
            raise ServerError(self._db.place, error.__cause__ or error) from error

    async def work(self) -> None:
        """Procrastinate's worker ends when the database goes away, so it is started again."""
        while True:
            try:
                await self.app.run_worker_async(
                    queues=[QUEUE],
                    concurrency=self._workers.config.settings.max_concurrent_runs,
                    install_signal_handlers=False,
                    delete_jobs="always",
                    fetch_job_polling_interval=1,
                    update_heartbeat_interval=HEARTBEAT.total_seconds(),
                    shutdown_graceful_timeout=0.1,
                )
            except ConnectorException as error:
                logger.warning("The cluster's queue is out of reach: {}", error.__cause__ or error)
            await asyncio.sleep(1)

    async def _try_run(self, run_id: str) -> None:
        for run in startable(self._db, 1, only=run_id):
            if work := self._workers.start(run):
                # Waiting holds one of the worker's places. The run outlives a worker that is restarted.
                await asyncio.wait([work])

    async def _reap(self) -> None:
        """Drop the jobs of dead workers. Their runs come back through recovery, with new jobs."""
        self._next_reaping = time.monotonic() + SILENCE.total_seconds()
        manager = self.app.job_manager
        for job in await manager.get_stalled_jobs(
            queue=QUEUE, seconds_since_heartbeat=SILENCE.total_seconds()
        ):
            await manager.finish_job(job, JobStatus.FAILED, delete_job=True)


@asynccontextmanager
async def join_cluster(workers: Workers) -> AsyncIterator[Cluster]:
    create_queue(workers.db, SchemaManager.get_schema())
    cluster = Cluster(workers)
    try:
        await cluster.answer(cluster.app.open_async())
        cluster.worker = asyncio.create_task(cluster.work())
        yield cluster
    finally:
        if cluster.worker:
            cluster.worker.cancel()
            await asyncio.wait([cluster.worker], timeout=2)
        await cluster.app.close_async()
