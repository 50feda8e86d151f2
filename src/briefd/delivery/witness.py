"""Seeing what an Apprise plugin does, since all that it returns is true or false."""

import json
import logging
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from apprise import NotifyBase

from briefd.delivery.answers import Answer


class _Seen(threading.local):
    """Each send has a thread of its own."""

    def __init__(self) -> None:
        self.reset()

    def reset(self, amend: Callable[[dict[str, Any]], dict[str, Any]] | None = None) -> None:
        self.amend = amend
        # The plugin's first warning, and the error that it was handling when it logged.
        self.complaint = ""
        self.error: OSError | None = None
        self.answers: list[Answer] = []


seen = _Seen()


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(error := sys.exception(), OSError):
            seen.error = error
        if record.levelno >= logging.WARNING and not seen.complaint:
            seen.complaint = record.getMessage()


class _Requests:
    """Stands in for the `requests` module within a plugin."""

    def __init__(self, module: Any) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        return partial(_exchange, found) if name in ("request", "get", "post", "put") else found


def watch(service: NotifyBase) -> None:
    plugin = vars(sys.modules[type(service).__module__])
    if "requests" in plugin and not isinstance(plugin["requests"], _Requests):
        plugin["requests"] = _Requests(plugin["requests"])


def _exchange(request: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    if seen.amend and (data := options.get("data")):
        # Some limits are on the request's bytes, and an escaped Chinese character takes six.
        options["data"] = json.dumps(seen.amend(json.loads(data)), ensure_ascii=False).encode(
            errors="replace"
        )
    response = request(*arguments, **options)
    seen.answers.append(Answer(response.status_code, response.headers, response.content))
    return response


_log = logging.getLogger("apprise")
_log.addHandler(_Log())
_log.setLevel(logging.DEBUG)
_log.propagate = False  # its lines quote addresses and whole payloads
