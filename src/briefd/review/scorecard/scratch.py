"""Running a case as a dry run, in a home that is thrown away. It has no channels, and reads no source."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from briefd.audit.costs import Cost, costs
from briefd.audit.events import Payload, SourcesRead, StoriesChosen, StoriesRanked
from briefd.audit.history import read_events
from briefd.audit.ledger import append_event
from briefd.audit.reports import kept_report
from briefd.audit.runs import Run, get_run
from briefd.audit.transitions import create_run, take_run
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task, build_task
from briefd.core.disk import using_disk, write_whole
from briefd.core.outcomes import Trigger
from briefd.core.stories import Pick, Story
from briefd.models.registry import Registry
from briefd.review.scorecard.record import Record
from briefd.review.scorecard.suite import EFFORTS, Case, Skill
from briefd.run.editing.choosing import choose
from briefd.run.execution import execute
from briefd.run.job import Job
from briefd.store.database import Database
from briefd.store.lease import stop_owning
from briefd.store.opening import open_database

# Each case's max_cost is the only limit.
_SETTINGS = Settings(timezone="UTC", daily_cost_limit=sys.float_info.max)


@dataclass(frozen=True)
class Terms:
    """Whom a case is put to, and within what limits."""

    cards: Registry
    key: str
    max_cost: float
    timeout: timedelta


@contextmanager
def scratch_database() -> Iterator[Database]:
    with using_disk(Path(gettempdir())):
        folder = TemporaryDirectory(prefix="briefd-try-")
    with folder:
        home = Home(Path(folder.name).resolve())
        with using_disk(home.root):
            home.tasks.mkdir()
        home.prepare()
        with closing(open_database(home)) as db:
            try:
                yield db
            finally:
                stop_owning(db)


def run_case(db: Database, case: Case, terms: Terms) -> Record:
    for name, text in case.files.items():
        write_whole(db.home.root / name, text.encode())
    task = _task(db.home, case, terms)
    run = _take_a_run(db, task, case, terms.key)

    async def work() -> None:
        job = Job(db, run, task, _SETTINGS, terms.cards)
        if case.skill is Skill.CHOOSE:
            job.ledger.append(await choose(job, case.items, _in_given_order(case)))
        elif unrecorded := await execute(job):
            raise unrecorded

    began = time.monotonic()
    asyncio.run(work())
    report = kept_report(db, run.id)
    return Record(
        run=get_run(db, run.id),
        events=read_events(db, run.id),
        report=report.content if report else "",
        cost=costs(db, "run", only=[run.id]).get(run.id, Cost()),
        seconds=time.monotonic() - began,
    )


def _task(home: Home, case: Case, terms: Terms) -> Task:
    name = f"{case.skill}-{case.name}"
    # Its items are in the ledger before it starts, as a replay's are, so this is never read.
    sources = [{"path": name}] if case.items else []
    table = {"output": "report.txt", "sources": sources, **case.task}
    # Choosing may take only a quarter of a run's time.
    timeout = terms.timeout * 4 if case.skill is Skill.CHOOSE else terms.timeout
    limits = {"max_steps": EFFORTS[case.skill].max_steps, "max_cost": terms.max_cost, "timeout": timeout}
    return build_task(table, home.task_file(name)).model_copy(update=limits)


def _take_a_run(db: Database, task: Task, case: Case, key: str) -> Run:
    given: list[Payload] = [SourcesRead(case.items, [])]
    if task.top and case.skill is not Skill.CHOOSE:
        given += [_in_given_order(case), StoriesChosen([Pick([0])])]
    with db.write():
        run = create_run(db, task.name, Trigger.DRY_RUN, model=key)
        for payload in given:
            append_event(db, run.id, payload)
        taken = take_run(db, run)
    assert taken, "no other process knows this database"
    return taken


def _in_given_order(case: Case) -> StoriesRanked:
    """Code's ranking would put the fitting stories first, where any model finds them."""
    return StoriesRanked([Story([position], 0.0) for position in range(len(case.items))], [])
