"""Alerting without the outbox, for when the database cannot be used. Nothing is retried."""

import asyncio
from collections.abc import Iterable, Mapping

from loguru import logger

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.secrets import mask
from briefd.delivery import channels
from briefd.delivery.message import Outgoing, Signal

# What goes to each channel, by its address as written.
Sends = Mapping[str, Outgoing | Signal]


def alarm(title: str, body: str, tasks: Iterable[Task | None], settings: Settings) -> Sends:
    """An alert for each of these tasks' channels, and a failure for each of their pings."""
    alert = Outgoing(mask(title), mask(body))
    sends: dict[str, Outgoing | Signal] = {}
    for task in tasks:
        sends |= dict.fromkeys(channels.alert_channels(task, settings), alert)
        if address := channels.ping_address(task, settings):
            sends[address] = Signal.FAIL
    return sends


async def send_directly(sends: Sends) -> set[str]:
    """Gives the addresses that were reached."""
    faults = await asyncio.gather(*(channels.send(template, content) for template, content in sends.items()))
    reached = set(sends)
    for template, fault in zip(sends, faults, strict=True):
        if fault:
            logger.error("Could not alert {}. {}", channels.label(template), fault.reason)
            reached.remove(template)
    return reached


async def send_now(title: str, body: str, task: Task | None, settings: Settings) -> bool:
    """True if everything got through."""
    sends = alarm(title, body, [task], settings)
    return await send_directly(sends) == sends.keys()
