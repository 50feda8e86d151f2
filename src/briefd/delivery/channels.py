"""A channel's address: naming it without telling it, finding it again, and sending to it."""

import asyncio
import hashlib
import re
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from loguru import logger

from briefd.config.env import VARIABLE, expand
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.threads import in_thread
from briefd.delivery.message import Outgoing, Signal, Undelivered

if TYPE_CHECKING:
    from briefd.delivery.services import Step

T = TypeVar("T")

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
    await _within_limit(check_channel, template)


async def send(
    template: str, content: Outgoing | Signal, on_part: Callable[[int, int], None] | None = None
) -> Undelivered | None:
    """Of a message that goes in several parts, `on_part` is told how many have arrived, and of how many."""
    try:
        address = expand(template)
    except ConfigError as error:
        return Undelivered(error.message, permanent=True)
    if isinstance(content, Signal):
        return await _within_limit(_ping, address, content)
    steps = await _within_limit(_prepare, address, content)
    if isinstance(steps, Undelivered):
        return replace(steps, unknown=False)
    for sent in range(content.first_part(len(steps)), len(steps)):
        if fault := await _within_limit(steps[sent]):
            return fault
        if on_part and len(steps) > 1:
            on_part(sent + 1, len(steps))
    return None


def _ping(address: str, signal: Signal) -> Undelivered | None:
    from briefd.delivery.pings import ping

    return ping(address, signal)


def _prepare(address: str, message: Outgoing) -> "list[Step] | Undelivered":
    from briefd.delivery.services import prepare

    return prepare(address, message)


async def _within_limit(work: Callable[..., T], *arguments: object) -> T | Undelivered:
    try:
        return await asyncio.wait_for(in_thread(work, *arguments), _SEND_LIMIT)
    except TimeoutError:
        return Undelivered(f"The server had not finished after {_SEND_LIMIT} s.", unknown=True)
    except Exception as error:  # noqa: BLE001
        logger.debug("{}", traceback.format_exc())
        return Undelivered(
            f"The send crashed ({type(error).__name__}). Please report it, with the log's traceback."
        )
