"""Time and memory for gathering many feeds on loopback. Run: python -m benchmarks.gather"""

import asyncio
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from itertools import product
from multiprocessing import get_context
from pathlib import Path

from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.sources.gather import gather
from briefd.store.opening import open_database
from tests.support.site import Site, rss

SHAPES = ((20, 50), (200, 50), (1, 1000), (1, 10000))
SUMMARIES = {
    "plain": "The council met on Tuesday and agreed to the plan for the port. " * 5,
    "HTML": "<p>The council met on <b>Tuesday</b> and agreed to <a href='/plan'>the plan</a>.</p>" * 5,
}


def feed(number: int, items: int, summary: str) -> str:
    return rss(
        {
            "title": f"Story {item} of feed {number}",
            "link": f"https://example.org/{number}/{item}?utm_source=rss",
            "id": item,
            "description": summary,
            "published": now() - timedelta(minutes=item),
        }
        for item in range(items)
    )


def measure(urls: list[str]) -> str:
    task = Task.model_validate({"name": "many", "each": "Sum up.", "sources": [{"url": url} for url in urls]})
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.state.mkdir()
        db = open_database(home)
        wall, cpu = time.perf_counter(), time.process_time()
        gathered = asyncio.run(gather(task, Settings(), db))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    parsers = [usage(pid) for pid in children()]
    cpu += sum(seconds for seconds, _ in parsers)
    peak, theirs = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, sum(size for _, size in parsers)
    return (
        f"{len(gathered.items):6} items  {wall:5.1f} s  {cpu:5.1f} s of CPU  {peak:4.0f} + {theirs:3.0f} MB"
    )


def children() -> list[str]:
    return [pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()]


def usage(pid: str) -> tuple[float, float]:
    """A parser process's seconds of CPU, and its peak in MB."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1e3


def main() -> None:
    for (style, summary), (feeds, items) in product(SUMMARIES.items(), SHAPES):
        # A fresh process, so that the server's work and the earlier shapes count in no figure.
        with Site() as site, ProcessPoolExecutor(1, get_context("spawn")) as process:
            urls = [
                site.serve(f"/{n}.xml", feed(n, items, summary), headers={"ETag": '"1"'})
                for n in range(feeds)
            ]
            print(f"{style:5} {feeds:3} feeds of {items:5}: {process.submit(measure, urls).result()}")


if __name__ == "__main__":
    main()
