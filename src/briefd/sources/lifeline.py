"""Ending a child's process group together with this process, even when that is killed outright."""

import os
import signal
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Self

# It waits for a pipe that only this process writes to, and which closes however this process ends.
_WATCHER = 'read group && { read _; kill -s KILL -- "-$group"; }'


class Lifeline:
    """Made before the child, so that the child is not left without one while it starts. Windows has none."""

    def __init__(self) -> None:
        self._group: int | None = None
        self._watcher = None
        if sys.platform != "win32":
            command = ["/bin/sh", "-c", _WATCHER]
            self._watcher = Popen(
                command, 0, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cut()

    def attach(self, leader: int) -> None:
        """`leader` was started in a session of its own."""
        self._group = leader
        if self._watcher and self._watcher.stdin:
            self._watcher.stdin.write(b"%d\n" % leader)

    def cut(self) -> None:
        """End the child and whatever it started, if any of that is still there."""
        if self._group:
            with suppress(OSError):
                if sys.platform == "win32":
                    os.kill(self._group, signal.SIGTERM)
                else:
                    os.killpg(self._group, signal.SIGKILL)
        if self._watcher:
            self._watcher.kill()
            self._watcher.communicate()
        self._group = self._watcher = None
