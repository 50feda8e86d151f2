"""The home's `.env` file, and `${VAR}` in settings."""

import io
import os
import re
from pathlib import Path
from urllib.parse import unquote

from dotenv.parser import parse_stream

from briefd.config.files import read_text
from briefd.core import secrets
from briefd.core.errors import ConfigError

VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^/:@]*:([^/]+)@")
_TOKEN = re.compile(r"(?=[\w-]*\d)[\w-]{16,}")

_from_file: dict[str, str] = {}


def read_env(file: Path) -> dict[str, str]:
    if not file.exists():
        return {}
    for binding in parse_stream(io.StringIO(read_text(file))):
        if binding.error or "\0" in binding.original.string:
            raise ConfigError(f"{file}: cannot read line {binding.original.line}. Write it as NAME=value.")
    return _sound_lines(file)


def load_env(file: Path) -> None:
    """Put the file's variables into the environment, in place of those it gave before. The shell's win."""
    try:
        values = read_env(file)
    except ConfigError:
        # One bad line must not take away the keys on the others, nor the one that it held before.
        _replace_variables(_from_file | _sound_lines(file))
        raise
    _replace_variables(values)


def _sound_lines(file: Path) -> dict[str, str]:
    bindings = (
        line for line in parse_stream(io.StringIO(read_text(file))) if "\0" not in line.original.string
    )
    return {binding.key: binding.value for binding in bindings if binding.key and binding.value}


def _replace_variables(values: dict[str, str]) -> None:
    for name, value in _from_file.items():
        if os.environ.get(name) == value:
            del os.environ[name]
    _from_file.clear()
    for name, value in values.items():
        if _SECRET_NAME.search(name):
            secrets.register(value, name)
        if not os.environ.get(name):
            os.environ[name] = _from_file[name] = value


def secret_variable(name: str) -> str | None:
    """A variable's value, which is masked from now on."""
    value = os.environ.get(name, "").strip()
    secrets.register(value, name)
    return value or None


def expand(template: str) -> str:
    def value(found: re.Match[str]) -> str:
        if (given := secret_variable(found[1])) is None:
            raise ConfigError(f"{found[0]} is not set. Add {found[1]}=... to the home's .env file.")
        return given

    return VARIABLE.sub(value, template)


def guard_address(template: str) -> None:
    """Mask the variables and the password in an address that is otherwise fit to show."""
    for name in VARIABLE.findall(template):
        secret_variable(name)
    for password in _PASSWORD.findall(template):
        guard(password)


def guard(template: str) -> str:
    """Mask a channel's address or a header's value, and the credentials inside it."""
    value = VARIABLE.sub(lambda found: secret_variable(found[1]) or found[0], template)
    for part in (value, *_PASSWORD.findall(value), *_TOKEN.findall(value)):
        if not VARIABLE.search(part):
            secrets.register(part)
            secrets.register(unquote(part))
    return template
