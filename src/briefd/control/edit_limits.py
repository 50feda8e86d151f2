"""What the dashboard, an MCP client and a drafting model may change, since they have less power than a shell.

The keys that they may set are listed, so that a new key is closed to them until it is added here.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from briefd.config.credentials import passwords, secret_parameters
from briefd.config.source import Source, is_address
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.text import one_line, suggestion

CHANNEL_KEYS = ("notify", "alert")
TASK_KEYS = (
    *("description", "enabled", "schedule", "timezone", "catch_up", "deliver_by"),
    *("model", "fallback_models", "on_model_failure", "choosing_model"),
    *("instruction", "each", "top", "interests", "sections", "wishes", "remember_for", "language"),
    *("only_new", "max_age", "include", "exclude", "full_text"),
    *("output", "check_facts", "must_contain", "min_chars"),
    *("max_steps", "timeout", "max_cost", "retries", "retry_delay", "subject", "quiet_notice"),
    *CHANNEL_KEYS,
)
PLACE_KEYS = ("url", "opml", "search", "task")
SOURCE_KEYS = (
    *PLACE_KEYS,
    *("name", "max_items", "max_age", "include", "exclude", "full_text", "encoding", "required", "optional"),
    *("only_new", "watch", "select", "ignore", "items", "since", "sum", "group_by", "sheet", "decimal_mark"),
)
# The keys whose values reach no prompt.
_NO_STEERING = (
    *("enabled", "schedule", "timezone", "catch_up", "deliver_by", "top", "remember_for", "only_new"),
    *("model", "fallback_models", "on_model_failure", "choosing_model"),
    *("max_steps", "timeout", "max_cost", "retries", "retry_delay", "subject", "quiet_notice"),
    *CHANNEL_KEYS,
)
# A task's keys that hold for each of its sources.
_FILTERS = ("include", "exclude", "max_age")
_PLAIN_TOKEN = re.compile(r"[\w-]+")


class NeedsAShell(ConfigError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} That can be done only in the task's file, or with `briefd tasks` in a shell."
        )


def refuse_closed_keys(keys: Mapping[str, Any], task: Task | None) -> None:
    """`keys` are those that would change."""
    _refuse_other_than(TASK_KEYS, keys, Task.model_fields)
    refuse_variables({key: value for key, value in keys.items() if key not in CHANNEL_KEYS})
    output = keys.get("output")
    if isinstance(output, str) and "{date}" not in output and "{time}" not in output:
        raise NeedsAShell("An output without {date} or {time} would replace the file of that name.")
    if task:
        refuse_steering(task, keys)
        _refuse_widening(task, keys)


def refuse_closed_source(keys: Mapping[str, Any]) -> None:
    """Of a source that would be added."""
    _refuse_other_than(SOURCE_KEYS, keys, Source.model_fields)
    refuse_variables(keys)
    if "opml" in keys and not is_address(str(keys["opml"])):
        raise NeedsAShell("opml names a file on briefd's machine.")
    if any(has_odd_secret(str(keys[key])) for key in ("url", "opml") if key in keys):
        raise NeedsAShell("The address holds a password, or a token with signs other than - and _.")


def has_odd_secret(address: str) -> bool:
    """It would be masked everywhere. A chosen one could hide a word, or show by guesses what a real one is."""
    tokens = (value for _, value in secret_parameters(address))
    return bool(passwords(address)) or not all(map(_PLAIN_TOKEN.fullmatch, tokens))


def refuse_changing_a_source(source: Source, keys: Mapping[str, Any]) -> None:
    """Another `select` or `sheet` could show more of a private source than its owner meant to."""
    if places := [key for key in keys if key in PLACE_KEYS]:
        raise ConfigError(f"A source's {places[0]} stays as it is. Remove the source, and add the new one.")
    refuse_closed_source(keys)
    if _is_the_owners(source) or (source.opml and not source.address):
        raise NeedsAShell("The source has a path, a command, a header or a ${VAR}.")


def refuse_steering(task: Task, keys: Iterable[str]) -> None:
    """Whoever instructs the model can use its tools."""
    reaches_hosts = task.allow_hosts and "web_fetch" in task.tools
    reads_files = task.read_paths and {"file_read", "file_list"}.intersection(task.tools)
    has_servers = any("." in tool for tool in task.tools)
    steering = [key for key in keys if key not in _NO_STEERING]
    if steering and (reaches_hosts or reads_files or has_servers):
        raise NeedsAShell(
            f"The task's {steering[0]} could direct tools that reach its owner's files or servers."
        )


def refuse_variables(keys: Mapping[str, Any]) -> None:
    for key, value in keys.items():
        if "${" in str(value):
            raise NeedsAShell(f"{key} holds a ${{VAR}}.")


def _is_the_owners(source: Source) -> bool:
    return bool(source.path or source.command or source.headers or "${" in source.place)


def _refuse_widening(task: Task, keys: Iterable[str]) -> None:
    """A filter may be what keeps a private file from the model."""
    for key in keys:
        could_widen = key == "full_text" or (key in _FILTERS and getattr(task, key))
        if could_widen and any(
            _is_the_owners(each) and key not in each.model_fields_set for each in task.sources
        ):
            raise NeedsAShell(
                f"{key} also holds for a source with a path, a command, a header or a ${{VAR}}."
            )


def _refuse_other_than(open_keys: tuple[str, ...], keys: Iterable[str], known: Iterable[str]) -> None:
    for key in keys:
        if key in known and key not in open_keys:
            raise NeedsAShell(f"{key} cannot be set from here.")
        if key not in open_keys:
            raise ConfigError(f'unknown key "{one_line(key, 80)}". {suggestion(key[:80], open_keys)}')
