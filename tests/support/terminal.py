"""A command at a real terminal, with someone who answers it."""

import os
import pty
import select
import subprocess
import sys
import tempfile

from tests.support.home import wait_for

# .ci/run names each copy that it has installed.
_INSTALLED = os.environ.get("BRIEFD_TEST_INSTALLED")
_BRIEFD = [_INSTALLED] if _INSTALLED else [sys.executable, "-m", "briefd"]


class Terminal:
    def __init__(self, *arguments):
        self._keyboard, terminal = pty.openpty()
        self._process = subprocess.Popen(
            [*_BRIEFD, *map(str, arguments)],
            cwd=tempfile.gettempdir(),
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
            # Without the terminal of the tests, where a hidden answer would be asked for.
            start_new_session=True,
        )
        os.close(terminal)
        self._shown, self._answered = b"", 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        if self._keyboard is not None:
            os.close(self._keyboard)

    def hang_up(self):
        """Close its window, as if it had been left to run with `disown`."""
        os.close(self._keyboard)
        self._keyboard = None

    @property
    def screen(self):
        """All that it has written."""
        while select.select([self._keyboard], [], [], 0)[0]:
            try:
                written = os.read(self._keyboard, 65536)
            except OSError:  # It has ended.
                break
            if not written:
                break
            self._shown += written
        return self._shown.decode(errors="replace")

    def answer(self, question, text=""):
        def is_asked():
            screen = self.screen
            assert self._process.poll() is None, screen
            return question in screen[self._answered :] and screen.endswith(": ")

        wait_for(is_asked)
        self._answered = len(self.screen)
        os.write(self._keyboard, f"{text}\n".encode())

    def wait(self):
        wait_for(lambda: self.screen is not None and self._process.poll() is not None)
        return self._process.returncode
