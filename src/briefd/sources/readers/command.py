"""`command`: what a program prints."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL

from loguru import logger

from briefd.config.guarding import mask_output
from briefd.core.text import one_line
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.lifeline import Lifeline
from briefd.sources.parsing.decoding import decode
from briefd.sources.parsing.found import Found
from briefd.sources.parsing.tables.plain import parse_output_with_tables
from briefd.sources.readers.totals import read_totals
from briefd.sources.reading import Reading

_STDOUT = 1
_STDERR_KEPT = 8192
_SECONDS_TO_DIE = 5
# How long what a program has left running may be silent, before its output counts as complete.
_SECONDS_OF_SILENCE = 5
_LEFT_A_CHILD = "has left a child behind that could still print. End its script with `wait`."


class _Pipes(asyncio.SubprocessProtocol):
    """Collects output as it comes. asyncio's stream interface cannot abandon a full pipe."""

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.stderr = b""
        self.exited = asyncio.Event()
        self._open = {1, 2}
        self._changed = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == _STDOUT:
            self.stdout += data
            self._changed.set()
        else:
            self.stderr = (self.stderr + data)[-_STDERR_KEPT:]

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open.discard(fd)
        self._changed.set()

    def process_exited(self) -> None:
        self.exited.set()
        self._changed.set()

    async def complete(self) -> None:
        """A child that the program leaves behind, such as ssh's shared connection, may hold its pipes for ever."""
        with suppress(TimeoutError):
            while (self._open or not self.exited.is_set()) and len(self.stdout) <= LARGEST:
                self._changed.clear()
                async with asyncio.timeout(self._patience()):
                    await self._changed.wait()
        if _STDOUT in self._open and self.exited.is_set():
            if not self.stdout.strip():
                raise Unreadable(f"it printed nothing, and {_LEFT_A_CHILD}")
            logger.warning("A command {}", _LEFT_A_CHILD)

    def _patience(self) -> float | None:
        if not self.exited.is_set():
            return None
        return _SECONDS_OF_SILENCE if _STDOUT in self._open else 0.1


async def read_command(reading: Reading) -> Found:
    try:
        async with asyncio.timeout(reading.seconds):
            printed = await _run(reading.source.command or (), reading.db.home.root, reading.source.encoding)
    except TimeoutError:
        raise Unreadable(
            f"it was stopped after {reading.seconds:g}s, half of the task's timeout. Raise timeout."
        ) from None
    label = reading.label(reading.place, reading.public_name)
    if reading.source.sum:
        return await read_totals(reading, printed, label)
    return await reading.parser.call(parse_output_with_tables, printed, label)


async def _run(command: Sequence[str], folder: Path, encoding: str | None) -> Document:
    with ExitStack() as stack:
        try:
            lifeline = stack.enter_context(Lifeline())
            process, output = await asyncio.get_running_loop().subprocess_exec(
                _Pipes, *command, cwd=folder, stdin=DEVNULL, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise Unreadable(
                f"it cannot be started ({error}). Give the program and each argument as one entry of the list."
            ) from error
        try:
            lifeline.attach(process.get_pid())
            await output.complete()
        finally:
            lifeline.cut()
            with suppress(TimeoutError):  # A process stuck in the kernel must not hold up the run.
                await asyncio.wait_for(output.exited.wait(), _SECONDS_TO_DIE)
            process.close()
    if len(output.stdout) > LARGEST:
        raise TooLarge
    if code := process.get_returncode():
        said = one_line(mask_output(decode(Document(output.stderr, encoding=encoding))))[-300:]
        raise Unreadable(f"it exited with code {code}{f' ({said})' if said else ''}. Try it in {folder}.")
    return Document(bytes(output.stdout), encoding=encoding)
