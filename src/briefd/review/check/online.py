"""`check --online` and `--send`: trying the real sources, models, MCP servers and channels."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from briefd.config.task import Task
from briefd.core.errors import Failure
from briefd.delivery.channels import label, send_test
from briefd.models.card import Card
from briefd.models.corrections import correction_for
from briefd.models.errors import ProviderError
from briefd.models.messages import Message, Request
from briefd.models.providers import connect
from briefd.review.check.findings import Finding
from briefd.run.preflight import card_for
from briefd.run.setup import Setup
from briefd.sources.gather import gather
from briefd.tools.mcp import open_servers

_AT_ONCE = 8
_PATIENCE = 120
_GREETING = Request("", [Message("user", "Reply with the one word OK.")], [], max_tokens=16)


async def try_services(setup: Setup, tasks: list[Task]) -> list[Finding]:
    """A model, or a set of MCP tools, is tried once however many tasks use it."""
    turns = asyncio.Semaphore(_AT_ONCE)
    cards = {card.key: card for task in tasks for card in _usable_cards(setup, task)}
    toolsets = {tuple(name for name in task.tools if _is_served(setup, name)) for task in tasks} - {()}
    trials = [
        *((None, f'The model "{key}"', _greet(card)) for key, card in cards.items()),
        *(
            (None, f"The server of {', '.join(names)}", _list_tools(setup, names))
            for names in sorted(toolsets)
        ),
        *((task.name, "Its sources", _read_sources(setup, task)) for task in tasks if task.sources),
    ]
    found = await asyncio.gather(*(_judge(turns, *trial) for trial in trials))
    return [finding for findings in found for finding in findings]


async def try_channels(channels: list[str]) -> list[Finding]:
    return [
        Finding("error", None, f"The test message for {label(channel)} did not get through. {problem}")
        for channel in channels
        if (problem := await send_test(channel))
    ]


async def _judge(
    turns: asyncio.Semaphore, task: str | None, subject: str, trial: Awaitable[list[Finding] | None]
) -> list[Finding]:
    try:
        async with turns, asyncio.timeout(_PATIENCE):
            return await trial or []
    except Failure as failure:
        return [Finding("error", task, failure.message)]
    except TimeoutError:
        return [Finding("error", task, f"{subject} gave no answer within {_PATIENCE} s.")]


def _usable_cards(setup: Setup, task: Task) -> list[Card]:
    usable = []
    for key in task.model_keys(setup.settings):
        with suppress(Failure):  # which is a finding already
            card = card_for(setup.home, task, key, setup.cards)
            card.api_key()
            usable.append(card)
    return usable


def _is_served(setup: Setup, tool: str) -> bool:
    return "." in tool and tool.partition(".")[0] in setup.settings.mcp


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


async def _list_tools(setup: Setup, names: tuple[str, ...]) -> None:
    async with open_servers(list(names), setup.settings.mcp, setup.home):
        pass


async def _read_sources(setup: Setup, task: Task) -> list[Finding]:
    coverage = (await gather(task, setup.db)).coverage
    down = [f"{source.source} could not be read: {source.error}" for source in coverage if source.error]
    return [
        *(Finding("error", task.name, message) for message in down),
        *(Finding("warning", task.name, gap) for source in coverage for gap in source.gaps),
    ]
