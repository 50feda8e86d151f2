"""All the checks, in order. None changes a run."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import closing

from briefd.config.env import load_env
from briefd.config.files import read_toml
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.task import Task, build_task
from briefd.core.errors import ConfigError, Failure
from briefd.models.registry import load_registry
from briefd.review.check.card_slips import slips_in
from briefd.review.check.findings import Finding, objection
from briefd.review.check.offline import Inspection
from briefd.review.check.past_runs import compare_with_past
from briefd.review.check.search import check_search
from briefd.store.opening import open_database


def load_tasks(home: Home) -> list[Task | Finding]:
    return [_load(home, name) for name in home.task_names()]


def check(
    home: Home, loaded: Sequence[Task | Finding], *, online: bool = False, send: bool = False
) -> list[Finding]:
    """Errors first. Without `online` and `send`, nothing but the database is contacted."""
    return sorted(dict.fromkeys(_findings(home, loaded, online, send)), key=lambda finding: finding.level)


def _findings(home: Home, loaded: Sequence[Task | Finding], online: bool, send: bool) -> Iterator[Finding]:
    cards = load_registry(home.cards_file).remembering()
    for message in (
        *objection(load_env, home.env_file),
        *objection(cards.readable),
        *cards.problems().values(),
    ):
        yield Finding("error", None, message)
    yield from (Finding("warning", None, slip) for slip in slips_in(cards))
    yield from (each for each in loaded if isinstance(each, Finding))
    tasks = [each for each in loaded if isinstance(each, Task) and each.enabled]
    try:
        settings = load_settings(home)
        inspection = Inspection(home, settings, cards)
        yield from inspection.of(tasks)
        yield from check_search(home, tasks, settings)
        with closing(open_database(home, settings.database_url)) as db:
            yield from compare_with_past(db, tasks, settings, cards)
            if online:
                from briefd.review.check.online import try_services

                yield from asyncio.run(try_services(db, tasks, settings, cards))
        if send:
            from briefd.review.check.online import try_channels

            yield from asyncio.run(try_channels(inspection.sound_channels))
    except Failure as failure:
        # Without the settings or the database, what is left to check could only be guessed at.
        yield Finding("error", None, failure.message)


def _load(home: Home, name: str) -> Task | Finding:
    file, table = home.task_file(name), {}
    try:
        table = read_toml(file)
        return build_task(table, file)
    except ConfigError as error:
        return Finding("warning" if table.get("enabled") is False else "error", name, error.message)
