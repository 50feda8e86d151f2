"""The figures of a daemon that makes an edited brief of 40 feeds, and mails it."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import httpx2
import tomli_w

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.briefd_loop import make_home
from benchmarks.speed.processes import megabytes_with_children, serving, wait_for
from benchmarks.speed.provider import EDITOR
from benchmarks.speed.slots import (
    LEAD_SECONDS,
    add_distant_tasks,
    in_seconds,
    require_ahead,
    rows,
    wait_for_ends,
)
from benchmarks.stories import invented_items
from briefd.config.home import Home
from briefd.core.clock import now
from tests.support.inbox import Mailbox
from tests.support.site import Site, rss

FEEDS = 40
REST_SECONDS = 300
# As an open overview does while a run is at work.
_REFRESH_SECONDS = 1.5
_LENGTH = "SELECT (julianday(finished_at) - julianday(scheduled_for)) * 86400 FROM runs"


def brief(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    with _serving_a_brief(bench, home, 1000) as (pid, mailbox):
        wait_for_ends(home, 1)
        yield Figure("40 feeds of 1,000 items in all, slot to report", rows(home, _LENGTH)[0][0], "s", most=6)
        wait_for(lambda: mailbox.messages, "the mail")
        yield Figure("the daemon and its children, when it is mailed", megabytes_with_children(pid), "MB")
        time.sleep(REST_SECONDS)
        yield Figure("five minutes later", megabytes_with_children(pid), "MB", most=110)


def stall(bench: Bench) -> Iterator[Figure]:
    """The event loop answers /healthz, so the slowest answer is the longest stall, and a little more."""
    home, ended = make_home(bench.work(steps=1, characters=100)), Event()
    add_distant_tasks(home)
    with _serving_a_brief(bench, home, 10_000, "--web", "0") as (_, mailbox), ThreadPoolExecutor() as threads:
        found = re.search(r"(http://\S+)/\?token=(\S+)", (home.root / "terminal.log").read_text())
        assert found
        address, token = found.groups()
        pages = threads.submit(_keep_asking, f"{address}/", token, _REFRESH_SECONDS, ended)
        probes = threads.submit(_keep_asking, f"{address}/healthz", token, 0.005, ended)
        try:
            wait_for_ends(home, 1)
            wait_for(lambda: mailbox.messages, "the mail")
            time.sleep(2)
        finally:
            ended.set()
    yield Figure("10,000 items, slot to report", rows(home, _LENGTH)[0][0], "s")
    yield Figure("the slowest overview", max(pages.result()) * 1000, "ms")
    yield Figure("the event loop's longest stall", max(probes.result()) * 1000, "ms", most=100)


@contextmanager
def _serving_a_brief(bench: Bench, home: Home, items: int, *flags: str) -> Iterator[tuple[int, Mailbox]]:
    card = {"id": EDITOR, "base_url": bench.url, "context_window": 128_000, "max_tokens": 8192}
    home.cards_file.write_text(tomli_w.dumps({"models": {"loopback": card}}))
    with Site() as site, Mailbox() as mailbox:
        sources = [{"url": site.serve(f"/{number}.xml", feed)} for number, feed in enumerate(_feeds(items))]
        slot = in_seconds(LEAD_SECONDS)
        task = {"schedule": slot.isoformat(), "top": 10, "interests": "Chip design. No crypto."}
        home.task_file("brief").write_text(
            tomli_w.dumps(task | {"notify": [mailbox.channel], "sources": sources})
        )
        with serving(home.root, *flags) as pid:
            require_ahead(slot)
            yield pid, mailbox


def _feeds(items: int) -> list[str]:
    entries = [
        {"title": item.title, "link": item.url, "description": f"<p>{item.text}</p>", "published": now()}
        for item in invented_items("English", items)
    ]
    return [rss(entries[number::FEEDS]) for number in range(FEEDS)]


def _keep_asking(address: str, token: str, pause: float, ended: Event) -> list[float]:
    """The seconds that each answer took."""
    waits = []
    with httpx2.Client(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as client:
        while not ended.wait(pause):
            waits.append(client.get(address).raise_for_status().elapsed.total_seconds())
    return waits
