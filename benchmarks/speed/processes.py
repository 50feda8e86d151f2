"""Starting the processes that are measured, and reading what they use."""

import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import children, of_each_thread


def megabytes(pid: int) -> float:
    """Resident memory, in units of 2**20 bytes."""
    found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) / 1024


def cpu_seconds(pid: int) -> float:
    """Of every living thread, to the nanosecond. /proc/PID/stat counts in hundredths of a second."""
    return sum(int(text.split()[0]) for text in of_each_thread(pid, "schedstat")) / 1e9


def megabytes_with_children(pid: int) -> float:
    return megabytes(pid) + sum(map(megabytes_with_children, children(pid)))


def wait_for(condition: Callable[[], object], what: str, pause: float = 0.05) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited two minutes in vain for {what}.")
        time.sleep(pause)


@contextmanager
def serving(home: Path, *flags: str) -> Iterator[int]:
    """The id of a `briefd serve` that has taken up its schedules."""
    log = home / "terminal.log"
    command = [sys.executable, "-m", "briefd", "serve", "--home", str(home), *flags]
    with log.open("w") as terminal, subprocess.Popen(command, stderr=terminal) as daemon:
        try:
            wait_for(lambda: "Serving" in log.read_text() or daemon.poll() is not None, "the daemon")
            if daemon.returncode is not None:
                raise SystemExit(log.read_text())
            yield daemon.pid
        finally:
            daemon.terminate()
