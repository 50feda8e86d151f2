"""Showing, creating and changing a task for a face that has less power than a shell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from briefd.config.home import Home
from briefd.config.settings import Settings, load_settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.control import edit_limits
from briefd.control.edit_limits import CHANNEL_KEYS, NeedsAShell
from briefd.control.new_sources import Lookup, look_for_feeds, not_there_yet, private_hosts, with_feeds
from briefd.control.task_edits import Edit, Edited, edit_task, read_task_file
from briefd.core.errors import ConfigError
from briefd.core.links import is_web_link
from briefd.core.secrets import MASK, mask, mask_all
from briefd.core.text import counted, one_line
from briefd.core.threads import in_thread
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.channels import label
from briefd.net.document import Document, Unreadable
from briefd.sources.parser import Parser
from briefd.sources.parsing.opml import parse_opml

_MOST_LOOKED_UP = 100
_NEEDS_A_SHELL = "its password or token can be given only with `briefd tasks add-source`"


@dataclass(frozen=True)
class ShownTask:
    name: str
    # As in its file, with labels for channels, and without secrets.
    keys: dict[str, Any]
    sources: list[dict[str, Any]]
    version: str


@dataclass(frozen=True)
class LimitedEdit:
    # Its `text` may hold a channel's address, so it is for a shell alone.
    edited: Edited
    # What became of the sources that were to be added.
    notes: list[str]


@dataclass(frozen=True)
class UploadedFeeds:
    sources: list[dict[str, Any]]
    # A sentence for each feed that cannot be added from here.
    refused: list[str]


def show_task(home: Home, name: str) -> ShownTask:
    found = read_task_file(home, name)
    if not found.task:  # Its secrets may not be known as such.
        raise ConfigError(f"{found.problem} Mend the file first.")
    keys = {key: value for key, value in found.keys.items() if key != "sources"}
    sources = [source | _hidden(source, "headers") for source in found.keys.get("sources", [])]
    labels = {key: [*map(label, getattr(found.task, key))] for key in CHANNEL_KEYS if key in keys}
    return ShownTask(name, mask_all(keys | _hidden(keys, "ping")) | labels, mask_all(sources), found.version)


def known_channels(home: Home) -> dict[str, str]:
    """The addresses that the home sends to, by their labels."""
    config = LiveConfig(home, keeps_copies=False)
    used = [
        *config.settings.alert,
        *(each for task in config.tasks.values() for each in task.notify + task.alert),
    ]
    return {label(address): address for address in used}


async def edit_within_limits(
    home: Home, name: str, edit: Edit, *, new: bool = False, save: bool = True
) -> LimitedEdit:
    """Channels are given by their labels. A value that is given as it was shown is no change."""
    settings = load_settings(home)
    edit = await in_thread(permitted_edit, home, name, edit, new)
    task = (await in_thread(edit_task, home, name, edit, new=new, save=False)).task
    await _refuse_changing_private_sources(home, name, edit, settings)
    first_added = len(task.sources) - len(edit.add_sources)
    lookups = await _try_addresses(task, task.sources[first_added:], settings)
    added = not_there_yet(with_feeds(edit.add_sources, lookups), task.sources[:first_added])
    edited = await in_thread(edit_task, home, name, replace(edit, add_sources=added), new=new, save=save)
    notes = list(dict.fromkeys(filter(None, (lookup.in_words() for lookup in lookups))))
    if repeats := len(edit.add_sources) - len(added):
        notes.append(f"Left out, as the task has them already: {counted(repeats, 'source')}.")
    return LimitedEdit(edited, notes)


async def read_uploaded_opml(home: Home, content: bytes) -> UploadedFeeds:
    """Its feeds as sources of their own, so that no file on this machine vouches for them."""
    try:
        feeds = await Parser().call(parse_opml, Document(content))
    except Unreadable as error:
        raise ConfigError(f"The OPML file cannot be used: {error}") from error
    private = await private_hosts([feed.address for feed in feeds], load_settings(home))
    sources, refused = [], []
    for feed in feeds:
        source = {"url": feed.address, **({"name": feed.title} if feed.title else {}), "optional": True}
        if feed.address in private:
            problem = "it is a private address"
        elif "${" in feed.address + feed.title:
            problem = "it holds a ${VAR}"
        elif edit_limits.has_odd_secret(feed.address):
            refused.append(f"{one_line(mask(feed.title), 80) or 'A feed'} was left out: {_NEEDS_A_SHELL}.")
            continue
        elif not is_web_link(feed.address):
            problem = "it is no http:// or https:// address"
        else:
            sources.append(source)
            continue
        refused.append(f"{one_line(mask(feed.title or feed.address), 80)} was left out: {problem}.")
    return UploadedFeeds(sources, refused)


def permitted_edit(home: Home, name: str, edit: Edit, new: bool) -> Edit:
    """Judged without the network, and bound to the file that it was judged against."""
    shown = None if new else show_task(home, name)
    task = None if new else read_task_file(home, name).task
    as_shown = shown.keys if shown else {}
    keys = {key: value for key, value in edit.keys.items() if value != as_shown.get(key)}
    edit_limits.refuse_closed_keys(keys, task)
    keys |= {key: _addresses(home, keys[key]) for key in CHANNEL_KEYS if keys.get(key) is not None}
    if task and (edit.add_sources or edit.keys_of_sources):
        edit_limits.refuse_steering(task, ["sources"])
    for number, changed in edit.keys_of_sources.items():
        if task and 0 < number <= len(task.sources):
            edit_limits.refuse_changing_a_source(task.sources[number - 1], changed)
    for source in edit.add_sources:
        edit_limits.refuse_closed_source(source)
    sources = [{**each, "public_only": None if each.get("task") else True} for each in edit.add_sources]
    return replace(
        edit, keys=keys, add_sources=sources, version=edit.version or (shown.version if shown else None)
    )


def _addresses(home: Home, labels: object) -> list[str]:
    known, wanted = known_channels(home), labels if isinstance(labels, list) else [labels]
    if not all(isinstance(each, str) and each in known for each in wanted):
        raise NeedsAShell(f"The home uses no such channel. It has: {', '.join(known) or 'none'}.")
    return [known[str(each)] for each in wanted]


async def _refuse_changing_private_sources(home: Home, name: str, edit: Edit, settings: Settings) -> None:
    task = (await in_thread(read_task_file, home, name)).task if edit.keys_of_sources else None
    changed = [task.sources[number - 1] for number in edit.keys_of_sources] if task else []
    if await private_hosts([source.address for source in changed if source.address], settings):
        raise NeedsAShell("The source is at a private address.")


async def _try_addresses(task: Task, added: Sequence[Source], settings: Settings) -> list[Lookup]:
    """`public_only` holds at each fetch. This only tells of a private address now, rather than at night."""
    addresses = [source.address for source in added if source.address]
    private = list((await private_hosts(addresses, settings)).values())
    # The optional ones come from a feed reader, and are feeds already.
    few = [source for source in added if not (source.optional or private)][:_MOST_LOOKED_UP]
    lookups = await look_for_feeds(task.model_copy(update={"sources": few}), settings)
    private += [lookup.private_host for lookup in lookups if lookup.private_host]
    if private:
        raise NeedsAShell(f"A source leads to {private[0]}, a private address.")
    for lookup in lookups:
        edit_limits.refuse_closed_source({"url": lookup.feed or lookup.typed})
    return lookups


def _hidden(table: Mapping[str, Any], key: str) -> dict[str, str]:
    return {key: MASK} if key in table else {}
