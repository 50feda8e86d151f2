"""The home's `.env` file, and `${VAR}` in settings."""

import io
import os
import re
import threading
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from briefd.config import credentials
from briefd.config.files import is_there, read_text
from briefd.config.windows_paths import MANGLED, is_mangled_path
from briefd.core import secrets
from briefd.core.disk import replacing
from briefd.core.errors import ConfigError

VARIABLE = re.compile(r"\$\{(\w+)\}")
_USER_INFO = re.compile(r"\w+://([^/?]*)@")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS", re.IGNORECASE)
# Linux starts no program once a variable passes 128 KB.
_LARGEST_FILE = 100_000
# dotenv's time grows with the square of a run of blanks.
_MANY_BLANKS = re.compile(r"(?<![^\S\n])[^\S\n]{1000}")

_from_file: dict[str, str] = {}
_replacing = threading.Lock()


def read_env(file: Path) -> dict[str, str]:
    if not is_there(file):
        return {}
    for binding in _bindings(file):
        if mistake := _mistake(binding):
            raise ConfigError(f"{file}: cannot read line {binding.original.line}. {mistake}")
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


def save_variable(file: Path, name: str, value: str) -> None:
    """In place of any line that sets it. It takes effect at once, unless the shell sets it too."""
    others = [each for each in _bindings(file) if each.key != name] if is_there(file) else []
    text = "".join(each.original.string for each in others).rstrip("\n")
    escaped = value.replace("\\", "\\\\").replace("'", "\\'")
    with replacing(file) as staged:
        if is_there(file):
            file.chmod(0o600)  # or its mode would be handed on
        staged.touch(mode=0o600)
        staged.write_text(f"{text}\n{name}='{escaped}'\n".lstrip("\n"), encoding="utf-8")
    load_env(file)


def _bindings(file: Path) -> list[Binding]:
    text = read_text(file)
    if len(text.encode()) > _LARGEST_FILE or _MANY_BLANKS.search(text):
        raise ConfigError(f"{file}: larger than 100 KB, or with 1,000 blanks in a row. Keep to NAME=value.")
    return list(parse_stream(io.StringIO(text)))


def _mistake(binding: Binding) -> str | None:
    if binding.error or "\0" in binding.original.string or "=" in (binding.key or ""):
        return "Write it as NAME=value."
    try:
        os.fsencode(f"{binding.key}={binding.value}")
    except UnicodeEncodeError:
        return "This locale cannot hold its characters. Set PYTHONUTF8=1, or use a UTF-8 locale."
    return f"Its {MANGLED}" if is_mangled_path(binding.value or "") else None


def _sound_lines(file: Path) -> dict[str, str]:
    bindings = (binding for binding in _bindings(file) if not _mistake(binding))
    return {binding.key: binding.value for binding in bindings if binding.key and binding.value}


def _replace_variables(values: dict[str, str]) -> None:
    """Other threads may be reading them, so one that has not changed is never away."""
    with _replacing:
        for name, value in list(_from_file.items()):
            if os.environ.get(name) != value:
                del _from_file[name]
            elif values.get(name) != value:
                del _from_file[name], os.environ[name]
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


def variable(name: str) -> str | None:
    """The value of a `${VAR}`. It is masked from now on, unless it is only a site's address."""
    value = os.environ.get(name, "").strip()
    if _SECRET_NAME.search(name) or credentials.names_a_credential(name):
        return secret_variable(name)
    if credentials.is_a_site(value):
        secrets.register_former(value)
    else:
        is_sure = any(credentials.random_words(value)) and "://" not in value
        secrets.register(value, name, is_sure=is_sure)
    return value or None


def file_variables() -> list[str]:
    """The values that `.env` has put in the environment."""
    return list(_from_file.values())


def spells_a_password(address: str) -> bool:
    """Rather than name a `${VAR}` for it."""
    found = _USER_INFO.match(VARIABLE.sub("", address))
    return bool(found and found[1].partition(":")[2])


def expand(template: str) -> str:
    def value(found: re.Match[str]) -> str:
        if (given := variable(found[1])) is None:
            raise ConfigError(f"{found[0]} is not set. Add {found[1]}=... to the home's .env file.")
        return given

    return VARIABLE.sub(value, template)
