"""`check --online` and `--send`: trying the real sources, models, MCP servers, search service and channels."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from briefd.config.home import Home
from briefd.config.search import PLACE, usable_search
from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.core.errors import ConfigError, Failure
from briefd.core.gap_words import describe_gap
from briefd.core.items import Coverage
from briefd.core.outcomes import Cause
from briefd.core.secrets import mask
from briefd.delivery.channels import label, send_test
from briefd.models.card import Card
from briefd.models.corrections import IdCorrection, correction_for
from briefd.models.errors import ProviderError
from briefd.models.messages import Message, Request
from briefd.models.providers import connect
from briefd.models.registry import Registry
from briefd.net.document import Unreadable
from briefd.net.guard import Reach
from briefd.review.check.findings import Finding
from briefd.review.check.offline import models_of
from briefd.run.preflight import card_for
from briefd.sources.discovery import declared_feed
from briefd.sources.gather import gather
from briefd.sources.parser import Parser
from briefd.sources.parsing.found import Label
from briefd.sources.search.client import search_the_web
from briefd.sources.search.query import Query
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
    if not any(source.search for task in tasks for source in task.sources):
        checks.append((None, "The search service", _try_a_search(settings)))
    found = await asyncio.gather(*(_judge(turns, *check) for check in checks))
    return [finding for findings in found for finding in findings]


async def try_model(card: Card) -> Failure | None:
    try:
        await _in_time(f'The model "{card.key}"', _greet(card))
    except Failure as failure:
        return failure
    return None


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
        async with turns:
            return await _in_time(subject, check)
    except Failure as failure:
        return [Finding("error", task, failure.message)]


async def _in_time(subject: str, check: Awaitable[list[Finding] | None]) -> list[Finding]:
    try:
        async with asyncio.timeout(_PATIENCE):
            return await check or []
    except TimeoutError as error:
        raise Failure(Cause.TIMEOUT, f"{subject} gave no answer within {_PATIENCE} s.") from error


def _usable_cards(home: Home, task: Task, settings: Settings, cards: Registry) -> list[Card]:
    usable = []
    for key, user in models_of(task, settings):
        with suppress(Failure):  # which is a finding already
            card = card_for(home, user, key, cards)
            card.api_key()
            card.own_headers()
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
        warning = Finding("warning", None, correction.explained(card.key, getattr(card, correction.field)))
        if isinstance(correction, IdCorrection):
            return [warning, *await _greet(correction.applied_to(card))]
        return [warning]
    finally:
        await provider.close()
    return []


async def _list_tools(home: Home, settings: Settings, names: tuple[str, ...]) -> None:
    async with open_servers(list(names), settings.mcp, home):
        pass


async def _try_a_search(settings: Settings) -> list[Finding]:
    try:
        search = usable_search(settings.search)
    except ConfigError:
        return []  # which is a finding already, if it matters
    label, reach = Label(PLACE, PLACE, "", zone=settings.timezone), Reach((), settings.fake_ip_proxy)
    try:
        await search_the_web(search, Query("weather"), label, reach, Parser())
    except Unreadable as error:
        return [Finding("error", None, f"{PLACE}: {error}")]
    return []


async def _read_sources(db: Database, task: Task, settings: Settings) -> list[Finding]:
    gathered = await gather(task, settings, db)
    findings = [
        Finding("error" if source.down in gathered.gaps else "warning", task.name, describe_gap(source.down))
        for source in gathered.coverage
        if source.down
    ]
    gaps = [gap for source in gathered.coverage for gap in source.gaps]
    warnings = [*map(describe_gap, gaps), *await _feeds_for_pages(task, settings, gathered.coverage)]
    return [*findings, *(Finding("warning", task.name, warning) for warning in warnings)]


async def _feeds_for_pages(task: Task, settings: Settings, coverage: list[Coverage]) -> list[str]:
    reach, parser = Reach(task.allow_hosts, settings.fake_ip_proxy), Parser()

    async def advise(source: Source) -> str | None:
        # A source that is down is a finding already, and a page whose feed is down is best left as it is.
        with suppress(Unreadable, Failure):
            if feed := await declared_feed(source, reach, parser):
                return mask(
                    f"{source.name or source.place} is a web page, which is read whole at each run. "
                    f'It declares a feed. To get only its new entries, set url = "{feed}".'
                )
        return None

    # A page is one item at most.
    may_be_pages = {source.key for source in coverage if source.found <= 1}
    advice = await asyncio.gather(
        *(advise(each) for each in task.sources if each.url and each.key in may_be_pages)
    )
    return list(filter(None, advice))
