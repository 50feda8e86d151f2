"""Time `search`, after start-up, on ten years of daily briefs: 3,650 pages of 10 stories, each with 2 items.

Run it with `python benchmarks/search.py [--database-url URL]`. The words are made up, with the spread of a
real language, and every tenth story is Chinese. Every run is still in the ledger and every file in reports/.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, timedelta
from functools import partial
from itertools import accumulate
from pathlib import Path

from briefd.archive.indexing import Indexing
from briefd.archive.questions import passages_for
from briefd.audit.events import SourcesRead
from briefd.audit.ledger import append_event
from briefd.audit.reports import keep_report
from briefd.audit.transitions import create_run
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.control.homes import CommandHome
from briefd.control.searching import search_reports
from briefd.core.clock import now
from briefd.core.items import Item
from briefd.core.outcomes import Status, Trigger
from briefd.reports.brief import Brief, BriefStory, Outlet, render_brief
from briefd.reports.heading import Heading
from briefd.store.passages import Scope

CHANCE = random.Random(1)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
WORDS = ["the", "of", *("".join(CHANCE.choices(SYLLABLES, k=3)) for _ in range(30_000))]
WORDS[100], WORDS[20_000] = "chip", "walrus"
CHINESE = ["中国", "芯片", *("".join(chr(0x4E00 + CHANCE.randrange(3000)) for _ in "ab") for _ in WORDS[2:])]
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def prose(count: int, is_chinese: bool) -> str:
    words = CHANCE.choices(CHINESE if is_chinese else WORDS, cum_weights=WEIGHTS, k=count)
    return "".join(words) + "。" if is_chinese else " ".join(words) + "."


def publish(opened: CommandHome, task: str, days_ago: int) -> None:
    at, items, stories = now() - timedelta(days=days_ago), [], []
    for number in range(10):
        copies = [
            Item(
                name,
                prose(9, not number),
                prose(80, not number),
                f"https://{name}.example/{days_ago}/{number}",
            )
            for name in ("post", "wire")
        ]
        outlets = [Outlet(item.source, item.title, item.url, None) for item in copies]
        stories.append(BriefStory(copies[0].title, prose(45, not number), None, False, outlets))
        items += copies
    path = f"reports/{task}/{at:%Y-%m-%d}.html"
    page = render_brief(Brief(prose(40, False), stories, [], 20, 2), path, Heading(task, at, "model", []))
    (opened.home.reports / task).mkdir(parents=True, exist_ok=True)
    (opened.home.root / path).write_text(page, encoding="utf-8")
    with opened.db.write():
        ended = {"status": Status.SUCCEEDED, "created_at": at, "finished_at": at, "report": path}
        run = create_run(opened.db, task, Trigger.SCHEDULE, scheduled_for=at, **ended)
        append_event(opened.db, run.id, SourcesRead(items, []))
        keep_report(opened.db, run.id, path, page)


async def index(opened: CommandHome, reports: int) -> None:
    started, cpu, waits = time.perf_counter(), time.process_time(), []
    work = asyncio.create_task(Indexing(opened.db, UTC).finish_in_turns())
    while not work.done():
        before = time.perf_counter()
        await asyncio.sleep(0.01)
        waits.append(time.perf_counter() - before - 0.01)
    each = (time.process_time() - cpu) / reports
    print(f"Indexed in {time.perf_counter() - started:.0f} s, with {each * 1000:.1f} ms of CPU a report")
    usual = statistics.quantiles(waits, n=100)[-1]
    print(
        f"The event loop was late by {usual * 1000:.0f} ms (99th percentile), {max(waits) * 1000:.0f} ms at most"
    )


def show(name: str, work: Callable[[], int]) -> None:
    times = []
    for _ in range(11):
        started = time.perf_counter()
        found = work()
        times.append((time.perf_counter() - started) * 1000)
    print(
        f"{name:<32}{found:>3} found, median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=3650)
    parser.add_argument("--database-url", help="an empty PostgreSQL database")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.tasks.mkdir()
        for task in ("brief", "once"):
            home.task_file(task).write_text('instruction = "Write the brief."')
        home.prepare()
        opened = CommandHome(home, Settings(timezone="UTC", database_url=arguments.database_url))
        publish(opened, "once", arguments.days)
        for days_ago in reversed(range(arguments.days)):
            publish(opened, "brief", days_ago)
        asyncio.run(index(opened, arguments.days + 1))
        if opened.db.shared:
            opened.db.execute("VACUUM ANALYZE")  # as the server does by itself in time

        def search(words: str, task: str | None = None) -> int:
            return len(search_reports(opened, words, task=task).passages)

        for words in ("walrus", "chip", "the", "the of chip", "中国", "中国芯片"):
            show(f"search {words}", partial(search, words))
        show("search the --task once", partial(search, "the", "once"))
        question = f"what did the chip story say about {' '.join(WORDS[2:5])} last week?"
        show(
            "the passages for a question", lambda: len(passages_for(opened.db, question, Scope(), now(), 20))
        )


if __name__ == "__main__":
    main()
