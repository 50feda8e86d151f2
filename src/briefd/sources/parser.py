"""Parsing in child processes, which can be killed, and which give their memory back."""

import asyncio
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import TypeVar, TypeVarTuple

from loguru import logger

from briefd.core.secrets import mask
from briefd.net.document import Unreadable
from briefd.sources.lifeline import Lifeline
from briefd.sources.parsing.answer import MOST_MEMORY, OUT_OF_MEMORY, Answer

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_COMMAND = (sys.executable, "-P", "-m", "briefd.sources.parsing")
_SECONDS = 120
_IDLE_SECONDS = 15
# With two, a slow page leaves a run's other sources a way past it.
_PER_RUN = 2


class Parser:
    """One run's use of the processes. It never waits for another run's: if none is idle, it starts one."""

    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(_PER_RUN)

    def warm_up(self) -> None:
        """Have a process start while the first source is being fetched."""
        with suppress(Unreadable):  # The first call tries again, and reports it.
            _put_back(_take())

    async def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function` is one of `sources.parsing`."""
        async with self._turns:
            answer = await _ask(pickle.dumps((function, arguments)))
        if answer.traceback:
            logger.debug("{}", mask(answer.traceback))
        if answer.refusal:
            raise Unreadable(answer.refusal)
        value: T = answer.value
        return value


class _Process:
    def __init__(self) -> None:
        self._lifeline = Lifeline()
        try:
            self._child = Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)
        except OSError:
            self._lifeline.cut()
            raise
        self._lifeline.attach(self._child.pid)
        # Its own, since the shared ones would all be taken by a few slow documents.
        self._thread = ThreadPoolExecutor(1, "parser")

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    async def ask(self, call: bytes) -> Answer:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._exchange, call)

    def end(self) -> None:
        self._lifeline.cut()
        self._thread.submit(self._collect)
        self._thread.shutdown(wait=False)

    def _exchange(self, call: bytes) -> Answer:
        assert self._child.stdin and self._child.stdout
        try:
            self._child.stdin.write(call)
            self._child.stdin.flush()
            answer: Answer = pickle.load(self._child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise _died(self._child.wait()) from error
        return answer

    def _collect(self) -> None:
        with suppress(BrokenPipeError):
            self._child.communicate()


# Each with the timer that ends it. Whoever takes one out of here owns it.
_idle: dict[_Process, threading.Timer] = {}
_idle_lock = threading.Lock()


async def _ask(call: bytes) -> Answer:
    process, answer = _take(), None
    try:
        async with asyncio.timeout(_SECONDS):
            answer = await process.ask(call)
    except TimeoutError:
        raise Unreadable(
            f"it takes more than {_SECONDS}s to parse. Use a smaller or simpler source."
        ) from None
    finally:
        if answer and not answer.traceback:
            _put_back(process)
        else:
            process.end()
    return answer


def _died(code: int) -> Unreadable:
    limit = f"the limit of {MOST_MEMORY / 1e9:g} GB of memory"
    if code == OUT_OF_MEMORY:
        return Unreadable(f"parsing it passes {limit}. Use a smaller or simpler source.")
    return Unreadable(
        f"its parser died with exit code {code}, perhaps at {limit}. Use a smaller or simpler source. "
        f"If every source fails so, see what `{' '.join(_COMMAND)}` prints."
    )


def _take() -> _Process:
    with _idle_lock:
        while _idle:
            process, timer = _idle.popitem()
            timer.cancel()
            if process.is_alive:
                return process
            process.end()
    try:
        return _Process()
    except OSError as error:
        raise Unreadable(f"no process can be started to parse it ({error}). Free some memory.") from error


def _put_back(process: _Process) -> None:
    def let_go() -> None:
        with _idle_lock:
            if _idle.get(process) is timer:
                del _idle[process]
                process.end()

    timer = threading.Timer(_IDLE_SECONDS, let_go)
    timer.daemon = True
    with _idle_lock:
        _idle[process] = timer
    timer.start()
