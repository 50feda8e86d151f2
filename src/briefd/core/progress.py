"""A count of work done, on one line of a terminal that is gone afterwards."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TextIO

_is_shown = False


def is_a_terminal(stream: TextIO | None) -> bool:
    """Python has None for a stream that was closed before it started."""
    return stream is not None and stream.isatty()


def show_progress() -> None:
    """For a command that someone waits for. A daemon's runs would all write to the one line."""
    global _is_shown
    _is_shown = is_a_terminal(sys.stderr) and os.environ.get("TERM") != "dumb"


@dataclass
class Progress:
    label: str
    total: int = 0
    done: int = 0

    @contextmanager
    def step(self) -> Iterator[None]:
        """Counts towards the total from its start, and as done however it ends."""
        self.total += 1
        self._draw()
        try:
            yield
        finally:
            self.done += 1
            self._draw()

    def _draw(self) -> None:
        if _is_shown:
            text = f"{self.label}: {self.done} of {self.total}" if self.done < self.total else ""
            # The cursor stays at the start, so that a line of the log takes its place.
            with suppress(OSError):  # The terminal was closed, and the work goes on without it.
                os.write(sys.stderr.fileno(), f"{text}\x1b[K\r".encode())
