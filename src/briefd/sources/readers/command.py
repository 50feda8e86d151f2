"""`command`: what a program prints."""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

from briefd.core.links import find_links
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import LARGEST, TooLarge, Unreadable
from briefd.sources.parsing import Found, Label, text_item
from briefd.sources.reading import Reading
from briefd.sources.text import Text

_STDOUT = 1
_STDERR_KEPT = 8192
_SECONDS_TO_DIE = 5


class _Pipes(asyncio.SubprocessProtocol):
    """Collects output as it comes. asyncio's stream interface cannot abandon a full pipe."""

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.stderr = b""
        self.exited = asyncio.Event()
        # The program has ended and its pipes are closed, or it has printed too much.
        self.complete = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != _STDOUT:
            self.stderr = (self.stderr + data)[-_STDERR_KEPT:]
            return
        self.stdout += data
        if len(self.stdout) > LARGEST:
            self.complete.set()

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.complete.set()


async def read_command(reading: Reading) -> Found:
    try:
        async with asyncio.timeout(reading.seconds):
            printed = await _run(reading.source.command or (), reading.db.home.root)
    except TimeoutError:
        raise Unreadable(
            f"it was stopped after {reading.seconds:g}s, half of the task's timeout. Raise timeout."
        ) from None
    text = printed.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if not text.strip():
        return Found()  # Like `git log` on a day without commits.
    label = Label(reading.name, reading.place, reading.name)
    return Found(documents=[text_item(Text(text, find_links(text), exact=True), label)])


async def _run(command: Sequence[str], folder: Path) -> bytearray:
    try:
        process, output = await asyncio.get_running_loop().subprocess_exec(
            _Pipes, *command, cwd=folder, stdin=DEVNULL, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise Unreadable(
            f"it cannot be started ({error}). Give the program and each argument as one entry of the list."
        ) from error
    try:
        await output.complete.wait()
    finally:
        _kill(process)
        with suppress(TimeoutError):  # A process stuck in the kernel must not hold up the run.
            await asyncio.wait_for(output.exited.wait(), _SECONDS_TO_DIE)
        process.close()
    if len(output.stdout) > LARGEST:
        raise TooLarge
    if code := process.get_returncode():
        said = one_line(mask(output.stderr.decode(errors="replace")))[-300:]
        raise Unreadable(f"it exited with code {code}{f' ({said})' if said else ''}. Try it in {folder}.")
    return output.stdout


def _kill(process: asyncio.SubprocessTransport) -> None:
    """End the program and whatever it started, if any of that is still there."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.get_pid(), signal.SIGKILL)
