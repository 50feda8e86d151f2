"""Giving up on a PostgreSQL server that has stopped answering.

Queries block the event loop, and a frozen server keeps its connections open, so nothing else ends the wait.
"""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

from sqlalchemy.exc import DBAPIError

from briefd.core.threads import start_thread

T = TypeVar("T")

# Seconds. An answer may wait for a lock, which the server itself gives up on sooner.
CONNECT_WITHIN, ANSWER_WITHIN = 5, 20
_SLOW_REFUSAL = 1
# For a server whose machine has gone, where a connection only listens.
KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}


class ServerSilent(Exception):
    pass


class ServerPatience:
    def __init__(self) -> None:
        self._is_silent = False
        self._probe: Future[None] | None = None

    @contextmanager
    def answer(self, descriptor: int) -> Iterator[None]:
        """Cuts the connection if the block takes too long."""
        line = socket.socket(fileno=socket.dup(descriptor))
        watchdog = threading.Timer(ANSWER_WITHIN, self._cut, [line])
        watchdog.daemon = True
        watchdog.start()
        try:
            yield
        except DBAPIError as error:
            if self._is_silent:
                raise ServerSilent from error
            raise
        finally:
            watchdog.cancel()
            line.close()

    def connect(self, open_connection: Callable[[], T], try_once: Callable[[], None]) -> T:
        """Once the server has been silent, nobody waits for it again until a thread has found it awake."""
        if self._is_silent:
            self._await_probe(try_once)
        began = time.monotonic()
        try:
            return open_connection()
        except DBAPIError:
            self._is_silent = time.monotonic() - began > _SLOW_REFUSAL
            raise

    def _await_probe(self, try_once: Callable[[], None]) -> None:
        probe = self._probe = self._probe or start_thread(try_once)
        if not probe.done():
            raise ServerSilent
        self._probe = None
        probe.result()
        self._is_silent = False

    def _cut(self, line: socket.socket) -> None:
        self._is_silent = True
        with suppress(OSError):  # the answer came at that very moment
            line.shutdown(socket.SHUT_RDWR)
