"""What the dashboard, an MCP client and a drafting model may change, since they have less power than a shell.

The keys that they may set are listed, so that a new key is closed to them until it is added here.
"""

from collections.abc import Iterable, Mapping
from typing import Any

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
# The keys that tell a model with tools what to do.
_STEERING = ("instruction", "each", "wishes")


class NeedsAShell(ConfigError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} That can be changed only in the task's file, or with `briefd tasks set`.")


def refuse_closed_keys(keys: Mapping[str, Any], task: Task | None) -> None:
    """`keys` are those that would change."""
    _refuse_other_than(TASK_KEYS, keys, Task.model_fields)
    refuse_variables({key: value for key, value in keys.items() if key not in CHANNEL_KEYS})
    if task:
        refuse_steering(task, keys)


def refuse_closed_source(keys: Mapping[str, Any]) -> None:
    """Of a source that would be added."""
    _refuse_other_than(SOURCE_KEYS, keys, Source.model_fields)
    refuse_variables(keys)
    if "opml" in keys and not is_address(str(keys["opml"])):
        raise NeedsAShell("opml names a file on briefd's machine.")


def refuse_changing_a_source(source: Source, keys: Mapping[str, Any]) -> None:
    """Another `select` or `sheet` could show more of a private source than its owner meant to."""
    if places := [key for key in keys if key in PLACE_KEYS]:
        raise ConfigError(f"A source's {places[0]} stays as it is. Remove the source, and add the new one.")
    refuse_closed_source(keys)
    if source.path or source.command or source.headers or "${" in source.place:
        raise NeedsAShell("The source has a path, a command, a header or a ${VAR}.")


def refuse_steering(task: Task, keys: Iterable[str]) -> None:
    """Whoever instructs the model can use its tools."""
    reaches_hosts = task.allow_hosts and "web_fetch" in task.tools
    reads_files = task.read_paths and {"file_read", "file_list"}.intersection(task.tools)
    has_servers = any("." in tool for tool in task.tools)
    steering = [key for key in keys if key in _STEERING]
    if steering and (reaches_hosts or reads_files or has_servers):
        raise NeedsAShell(
            f"The task's {steering[0]} would direct tools that reach its owner's files or servers."
        )


def refuse_variables(keys: Mapping[str, Any]) -> None:
    for key, value in keys.items():
        if "${" in str(value):
            raise NeedsAShell(f"{key} holds a ${{VAR}}.")


def _refuse_other_than(open_keys: tuple[str, ...], keys: Iterable[str], known: Iterable[str]) -> None:
    for key in keys:
        if key in known and key not in open_keys:
            raise NeedsAShell(f"{key} cannot be set from here.")
        if key not in open_keys:
            raise ConfigError(f'unknown key "{one_line(key, 80)}". {suggestion(key[:80], open_keys)}')
