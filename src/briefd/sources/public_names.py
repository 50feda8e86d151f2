"""What readers are shown of a source that has no `name`. Its address, path or command is the owner's."""

import re
from collections.abc import Sequence
from glob import has_magic
from itertools import takewhile
from pathlib import PureWindowsPath as AnyPath

from briefd.config.source import Source
from briefd.core.links import host_of

WEB_SEARCH = "Web search"
_SCRIPT = re.compile(r"[^\s=]{1,300}\.(?:py|sh|js|mjs|ts|rb|pl|php|ps1|R|sql)")
_SUBCOMMAND = re.compile(r"[a-z]{2,10}")


def public_name(source: Source) -> str:
    if source.address:
        return host_of(source.address)
    if source.search:
        return f"{WEB_SEARCH} “{source.search}”"
    if source.command:
        return _program(source.command)
    return AnyPath(source.place).name if _is_outside_the_home(source.place) else source.place


def public_file_name(file: str, pattern: str) -> str:
    """Outside the home, without the folders that all of the pattern's files share."""
    if not _is_outside_the_home(file):
        return file
    shared = list(takewhile(lambda part: not has_magic(part), AnyPath(pattern).parts[:-1]))
    return "/".join(AnyPath(file).parts[len(shared) :])


def _is_outside_the_home(path: str) -> bool:
    return bool(AnyPath(path).anchor) or path.startswith(("~", ".."))


def _program(command: Sequence[str]) -> str:
    """As in "sales.py", "git log" or "df"."""
    if script := next(filter(_SCRIPT.fullmatch, command[:3]), None):
        return AnyPath(script).name
    return " ".join([AnyPath(command[0]).name, *filter(_SUBCOMMAND.fullmatch, command[1:2])])
