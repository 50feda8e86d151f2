"""Driving a real daemon."""

import re
from datetime import UTC, datetime, timedelta

from tests.support.home import wait_for
from tests.support.provider import say, write

CHUNKS = [
    "<html><body>\n",
    *(f"<p>第{number}段 {'x' * 200}</p>\n" for number in range(4)),
    "</body></html>\n",
]
PAGE = "".join(CHUNKS)


def serve(home, **options):
    """Start a daemon, and wait until it has read its tasks."""
    before = len(re.findall("Serving", home.output)) if home.has_started else 0
    process = home.start("serve", **options)
    wait_for(lambda: len(re.findall("Serving", home.output)) > before)
    return process


def schedule_soon(home, name="brief", **keys):
    """Give a running daemon a task with one slot."""
    slot = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
    home.task(name, schedule=slot.isoformat(" "), **keys)
    return slot


def ended(home, *arguments):
    return [run for run in home.runs(*arguments) if run["status"] not in ("queued", "running")]


def next_chunk(seen, path="page.html"):
    """A model that writes PAGE, going by the results that it has seen."""
    done = len(seen.results)
    return write(path, CHUNKS[done], append=True) if done < len(CHUNKS) else say("Done.")
