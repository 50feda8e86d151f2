"""`check --online` and `--send`: trying the real sources, models, MCP servers and channels."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import Failure
from briefd.core.gap_words import describe_gap
from briefd.delivery.channels import label, send_test
from briefd.models.card import Card
from briefd.models.corrections import correction_for
from briefd.models.errors import ProviderError
from briefd.models.messages import Message, Request
from briefd.models.providers import connect
from briefd.models.registry import Registry
from briefd.review.check.findings import Finding
from briefd.run.preflight import card_for
from briefd.sources.gather import gather
from briefd.store.database import Database
from briefd.tools.mcp import open_servers

_AT_ONCE = 8
_PATIENCE = 120
_GREETING = Request("", [Message("user", "Reply with the one word OK.")], [], max_tokens=16)


async def try_services(db: Database, tasks: list[Task], settings: Settings, cards: Registry) -> list[Finding]:
    """A model, or a set of MCP tools, is tried once however many tasks use it."""
    turns = asyncio.Semaphore(_AT_ONCE)
    usable = {card.key: card for task in tasks for card in _usable_cards(db.home, task, settings, cards)}
    toolsets = {tuple(name for name in task.tools if _has_a_server(settings, name)) for task in tasks} - {()}
    checks = [
        *((None, f'The model "{key}"', _greet(card)) for key, card in usable.items()),
        *(
            (None, f"The server of {', '.join(names)}", _list_tools(db.home, settings, names))
            for names in sorted(toolsets)
        ),
        *((task.name, "Its sources", _read_sources(db, task, settings)) for task in tasks if task.sources),
    ]
    found = await asyncio.gather(*(_judge(turns, *check) for check in checks))
    return [finding for findings in found for finding in findings]


async def try_channels(channels: list[str]) -> list[Finding]:
    return [
        Finding("error", None, f"The test message for {label(channel)} did not get through. {problem}")
        for channel in channels
        if (problem := await send_test(channel))
    ]


async def _judge(
    turns: asyncio.Semaphore, task: str | None, subject: str, check: Awaitable[list[Finding] | None]
) -> list[Finding]:
    try:
        async with turns, asyncio.timeout(_PATIENCE):
            return await check or []
    except Failure as failure:
        return [Finding("error", task, failure.message)]
    except TimeoutError:
        return [Finding("error", task, f"{subject} gave no answer within {_PATIENCE} s.")]


def _usable_cards(home: Home, task: Task, settings: Settings, cards: Registry) -> list[Card]:
    usable = []
    for key in task.model_keys(settings):
        with suppress(Failure):  # which is a finding already
            card = card_for(home, task, key, cards)
            card.api_key()
            usable.append(card)
    return usable


def _has_a_server(settings: Settings, tool: str) -> bool:
    return "." in tool and tool.partition(".")[0] in settings.mcp


async def _greet(card: Card) -> list[Finding]:
    provider = connect(card)
    try:
        await provider.send(card, _GREETING)
    except ProviderError as error:
        if not (correction := correction_for(error.refusal, card, _GREETING.max_tokens)):
            raise
        # A run would make this correction by itself.
        return [Finding("warning", None, correction.explained(card.key, getattr(card, correction.field)))]
    finally:
        await provider.close()
    return []


async def _list_tools(home: Home, settings: Settings, names: tuple[str, ...]) -> None:
    async with open_servers(list(names), settings.mcp, home):
        pass


async def _read_sources(db: Database, task: Task, settings: Settings) -> list[Finding]:
    coverage = (await gather(task, settings, db)).coverage
    down = [describe_gap(source.down) for source in coverage if source.down]
    return [
        *(Finding("error", task.name, message) for message in down),
        *(Finding("warning", task.name, describe_gap(gap)) for source in coverage for gap in source.gaps),
    ]
