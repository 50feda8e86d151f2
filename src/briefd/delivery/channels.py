"""A channel's address: naming it without telling it, finding it again, and sending to it."""

import asyncio
import hashlib
import re
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress

from briefd.config.env import VARIABLE, expand
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.delivery.message import Outgoing, Signal, Undelivered

_SEND_LIMIT = 90
_SCHEME = re.compile(r"\w{1,20}(?=://)")


def digest(template: str) -> str:
    """Of the address as written, so that a `${VAR}` whose value is mended stays the same channel."""
    return hashlib.sha256(template.encode()).hexdigest()[:16]


def label(template: str) -> str:
    if VARIABLE.fullmatch(template):
        return template
    scheme = _SCHEME.match(template)
    return f"{scheme[0] if scheme else 'channel'}#{digest(template)[:6]}"


def names_of(template: str) -> set[str]:
    """What a user may call it. A shell turns an unquoted `${VAR}` into the address, so that is among them."""
    names = {template, label(template), *VARIABLE.findall(template)}
    with suppress(ConfigError):  # An unset variable is for the send to report.
        address = expand(template)
        names |= {address, address.partition("://")[0]}
    return names


def alert_channels(task: Task | None, settings: Settings) -> tuple[str, ...]:
    return (task.alert or settings.alert or task.notify) if task else settings.alert


def ping_address(task: Task | None, settings: Settings) -> str | None:
    return (task.ping if task else None) or settings.ping


def find_channel(wanted: str, settings: Settings, tasks: Iterable[Task]) -> str | None:
    """The configured address whose digest is `wanted`."""
    configured = {*settings.alert, settings.ping}
    for task in tasks:
        configured.update(task.notify, task.alert, [task.ping])
    return next((template for template in configured if template and digest(template) == wanted), None)


def check_channel(template: str) -> str | None:
    """What is wrong with an address, as far as can be told without sending."""
    from briefd.delivery.services import open_service

    try:
        service = open_service(expand(template))
    except ConfigError as error:
        return error.message
    return service.reason if isinstance(service, Undelivered) else None


async def send_test(template: str) -> str | None:
    fault = await send(template, Outgoing("A test from briefd", "This channel works."))
    return fault.reason if fault else None


async def load(template: str) -> None:
    """Load what sending to this channel needs. What is wrong with it is for the send to report."""

    def look_at_it() -> None:
        check_channel(template)

    await _in_thread(look_at_it)


async def send(template: str, content: Outgoing | Signal) -> Undelivered | None:
    try:
        address = expand(template)
    except ConfigError as error:
        return Undelivered(error.message, permanent=True)
    try:
        return await asyncio.wait_for(_in_thread(lambda: _send_blocking(address, content)), _SEND_LIMIT)
    except TimeoutError:
        return Undelivered(f"The server had not finished after {_SEND_LIMIT} s.", unknown=True)


def _send_blocking(address: str, content: Outgoing | Signal) -> Undelivered | None:
    if isinstance(content, Signal):
        from briefd.delivery import pings

        return pings.ping(address, content)
    from briefd.delivery import services

    return services.send(address, content)


def _in_thread(work: Callable[[], Undelivered | None]) -> asyncio.Future[Undelivered | None]:
    """A daemon thread, because the interpreter waits for an executor's threads before it exits."""
    outcome: Future[Undelivered | None] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        fault: Undelivered | None = Undelivered("The send crashed. Its traceback is on standard error.")
        try:
            fault = work()
        finally:
            outcome.set_result(fault)

    threading.Thread(target=run, name="briefd-send", daemon=True).start()
    return asyncio.wrap_future(outcome)
