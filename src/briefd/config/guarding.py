"""Making the secrets in a file's values known, so that they are masked from then on."""

import os
import re
from collections.abc import Iterable
from urllib.parse import unquote

from briefd.config import credentials
from briefd.config.env import VARIABLE, file_variables, variable
from briefd.core import secrets

# Such as a channel's or a playlist's, which is random and public.
_ID_PARAMETER = re.compile(r"[?&]\w{0,60}(?:id|list)=[^&#]*", re.IGNORECASE)
_SHELL_FOLDERS = ("PWD", "OLDPWD")


def guard_channel(template: str) -> str:
    """Any piece of a channel's address may be all that it takes to post there."""
    value = _filled(template)
    _register([value, *credentials.passwords(value), *credentials.long_words(value)])
    return template


def guard_address(template: str) -> None:
    """Mask the variables and the credentials in an address that is otherwise fit to show."""
    address = _filled(template)
    parameters = credentials.secret_parameters(address)
    _register([*credentials.passwords(address), *filter(_has_a_digit, parameters)])
    _register([*parameters, *credentials.random_words(_ID_PARAMETER.sub("", address))], is_sure=False)


def guard_named_values(values: dict[str, str]) -> dict[str, str]:
    """Headers, or a program's environment. A `Referer` or a language is no secret."""
    for name, template in values.items():
        if credentials.names_a_credential(name):
            guard_channel(template)
        else:
            guard_address(template)
            secrets.register_former(_filled(template))
    return values


def guard_arguments(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """Of a command, whose line is its name in messages."""
    line = " ".join(arguments)
    named = (
        value for value in credentials.assigned_secrets(line) if _has_a_digit(value) and "$" not in value
    )
    _register([*credentials.passwords(line), *named], is_sure=False)
    return arguments


def mask_output(text: str) -> str:
    """A program has all of briefd's environment, and may print secrets that no file names."""
    named = (
        value
        for name, value in os.environ.items()
        if credentials.names_a_credential(name) and name not in _SHELL_FOLDERS
    )
    text = secrets.mask(text)
    found = [*named, *file_variables(), *credentials.assigned_secrets(text), *credentials.random_words(text)]
    return secrets.mask_these(text, (value for value in found if not credentials.is_a_site(value)))


def _filled(template: str) -> str:
    return VARIABLE.sub(lambda found: variable(found[1]) or found[0], template)


def _register(values: Iterable[str], *, is_sure: bool = True) -> None:
    for value in values:
        if not VARIABLE.search(value):
            secrets.register(value, is_sure=is_sure)
            secrets.register(unquote(value), is_sure=is_sure)


def _has_a_digit(value: str) -> bool:
    return any(map(str.isdigit, value))
