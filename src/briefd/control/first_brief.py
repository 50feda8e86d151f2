"""The task that `init` makes from its answers."""

import asyncio
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from briefd.config import credentials
from briefd.config.env import VARIABLE, read_env, save_variable, spells_a_password
from briefd.config.files import read_toml, validate
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.source import Source, is_address
from briefd.config.starter import starter_folder
from briefd.config.task import Task
from briefd.config.toml_editor import editing
from briefd.control.first_model import save_setting
from briefd.control.new_sources import Lookup, not_there_yet, opml_table, source_table
from briefd.control.new_tasks import USUAL_TOP, create_with_sources
from briefd.control.task_edits import Edit, check_storable, edit_task
from briefd.core.clock import now
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import ConfigError
from briefd.core.language_words import wording
from briefd.delivery.channels import check_channel, send_test
from briefd.net.document import Unreadable
from briefd.net.guard import Reach
from briefd.sources.discovery import declared_feed, gives_a_feed
from briefd.sources.parser import Parser

NAME = "my-brief"
CHANNEL_VARIABLE = "NOTIFY_URL"
_LONGEST_ADDRESS = 4000
_GENERAL_NEWS = "daily-news"
_NO_FEED = "it is no feed, and declares none. If it is an OPML list, give it with --opml."
_USUAL_KEYS = {
    "top": USUAL_TOP,
    "subject": "{date}: {lead}",
    "on_model_failure": "headlines",
}


@dataclass
class Answers:
    # Those of the task.
    keys: dict[str, str] = field(default_factory=dict)
    opml: str | None = None
    sources: list[str] = field(default_factory=list)
    channel: str | None = None

    @property
    def variables(self) -> list[str]:
        """Those that its addresses name."""
        return VARIABLE.findall(" ".join([*self.sources, self.opml or "", self.channel or ""]))


@dataclass(frozen=True)
class FirstBrief:
    file: Path
    lookups: list[Lookup]
    notes: list[str]
    settings: dict[str, str]


def check_key(key: str, value: str, place: str) -> None:
    _checked({key: value}, place)


def check_schedule(home: Home, keys: Mapping[str, str], place: str) -> None:
    task = _checked(keys, place)
    if not task.next_fires(now(), load_settings(home)):
        raise ConfigError(f'{place}: "{task.schedule}" has passed. Write a time such as "weekdays 07:00".')


def check_feed(address: str, place: str) -> None:
    if not is_address(address):
        raise ConfigError(f'{place}: "{address}" is no web address. Write it with https:// before it.')
    _checked({"sources": [source_table(address)]}, place)


def problem_with_feed(home: Home, address: str) -> str | None:
    """It is fetched, and so is the feed that it declares."""
    source, parser = Source(url=address), Parser()
    reach = Reach((), load_settings(home).fake_ip_proxy)

    async def has_a_feed() -> bool:
        return await gives_a_feed(source, reach, parser) or bool(await declared_feed(source, reach, parser))

    try:
        return None if asyncio.run(has_a_feed()) else _NO_FEED
    except Unreadable as error:
        return str(error)


def check_opml(home: Home, place: str) -> None:
    opml_table(home, place)


def knows_its_zone(home: Home) -> bool:
    """A rented server is on UTC wherever its owner lives."""
    zone = load_settings(home).timezone
    return bool(zone) and not str(zone).endswith(("UTC", "GMT"))


def problem_with_channel(address: str) -> str | None:
    """As far as can be told without sending."""
    if not address.isprintable() or len(address) > _LONGEST_ADDRESS:
        return "An address is one line of at most 4,000 characters."
    if VARIABLE.search(address) and _spells_a_secret(address):
        return (
            "An address with a ${VAR} goes into the task as it is, and this one shows a password or a token. "
            "Give that a variable too, or write the whole address out, which is then kept in .env."
        )
    return check_channel(address)


def send_test_message(address: str) -> str | None:
    """Gives the reason if it was not sent."""
    return asyncio.run(send_test(address))


def create_first_brief(home: Home, answers: Answers) -> FirstBrief:
    """The zone becomes the home's, unless that would move the slots of a task that is in use."""
    notes: list[str] = []
    settings: dict[str, str] = {}
    title = wording(answers.keys.get("language")).say("my_brief")
    keys: dict[str, object] = {"description": title, **_USUAL_KEYS, **answers.keys}
    if "timezone" in keys and all(_is_an_unused_starter(home, name) for name in home.task_names()):
        settings["timezone"] = str(keys.pop("timezone"))
        save_setting(home, "timezone", settings["timezone"])
    if answers.channel:
        keys["notify"] = [_as_a_variable(home, answers.channel)]
    tables: list[Mapping[str, object]] = [
        {**source_table(each), "optional": True} for each in answers.sources
    ]
    if answers.opml:
        tables.append(_opml_in_the_home(home, answers.opml, notes))
    made = create_with_sources(home, NAME, keys, not_there_yet(tables, []) or _general_feeds())
    with editing(home, home.settings_file) as editor:
        if answers.channel and "alert" not in editor.values and not _others_notify(home):
            editor.set((), {"alert": keys["notify"]})
            editor.save()
            notes.append("Alerts of failed and missed runs go to the same address.")
    if _is_an_unused_starter(home, _GENERAL_NEWS):
        edit_task(home, _GENERAL_NEWS, Edit({"enabled": False}))
        notes.append(f"The starter task {_GENERAL_NEWS} is turned off, so that you get one brief.")
    return FirstBrief(made.file, made.lookups, notes, settings)


def _checked(keys: Mapping[str, object], place: str) -> Task:
    """In a brief that is otherwise sound."""
    check_storable(keys)
    return validate(Task, {"name": NAME, "top": USUAL_TOP, "sources": [{"path": NAME}], **keys}, place)


def _spells_a_secret(address: str) -> bool:
    written = VARIABLE.sub("", address)
    tokens = [*credentials.secret_parameters(written), *credentials.random_words(written)]
    return spells_a_password(address) or bool(tokens)


def _as_a_variable(home: Home, address: str) -> str:
    """An address holds a password or a token, so it goes in `.env`, under a name that is free or has it."""
    if VARIABLE.search(address):
        return address
    names = (CHANNEL_VARIABLE if number == 1 else f"{CHANNEL_VARIABLE}_{number}" for number in count(1))
    saved = read_env(home.env_file)
    name = next(name for name in names if {os.environ.get(name), saved.get(name)} <= {None, "", address})
    if name not in saved:
        save_variable(home.env_file, name, address)
    return f"${{{name}}}"


def _others_notify(home: Home) -> bool:
    """Their alerts go where their reports do, for as long as the settings have no `alert`."""
    try:
        return any("notify" in read_toml(file) for name, file in home.task_files().items() if name != NAME)
    except ConfigError:  # which `check` reports. That task may well have a channel.
        return True


def _opml_in_the_home(home: Home, place: str, notes: list[str]) -> dict[str, str]:
    """An export lies among downloads, which get cleared, and which a service may not be allowed to read."""
    table = opml_table(home, place)
    file, copy = home.root / table["opml"], home.root / "subscriptions.opml"
    if is_address(place) or copy.exists() or file.is_relative_to(home.root):
        return table
    with using_disk(file):
        write_whole(copy, file.read_bytes())
    notes.append(f"Your feeds were copied to {copy}. Save a newer export there to change them.")
    return {"opml": copy.name}


def _general_feeds() -> list[Mapping[str, object]]:
    return list(read_toml(starter_folder() / "tasks" / f"{_GENERAL_NEWS}.toml")["sources"])


def _is_an_unused_starter(home: Home, name: str) -> bool:
    own, starter = home.task_file(name), starter_folder() / "tasks" / f"{name}.toml"
    if own == starter or not (own.is_file() and starter.is_file()) or (home.reports / name).exists():
        return False
    with using_disk(own):
        return own.read_bytes() == starter.read_bytes()
