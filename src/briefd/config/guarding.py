"""Making the secrets in a file's values known, so that they are masked from then on."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from briefd.config import credentials
from briefd.config.env import VARIABLE, file_variables, variable
from briefd.core import secrets
from briefd.core.links import find_links

# Such as a channel's or a playlist's, which is random and public.
_ID_PARAMETER = re.compile(r"[?&]\w{0,60}(?:id|list)=[^&#]*", re.IGNORECASE)
_LONGEST_OUTPUT = 10_000
_SHELL_FOLDERS = ("PWD", "OLDPWD")


def guard_channel(template: str) -> str:
    """Any piece of a channel's address may be all that it takes to post there."""
    value = _filled(template)
    _register([value, *credentials.passwords(value), *credentials.long_words(value)])
    return template


def guard_address(template: str) -> None:
    """Mask the variables and the credentials in an address that is otherwise fit to show."""
    address = _filled(template)
    _register(credentials.passwords(address))
    for name, value in credentials.secret_parameters(address):
        # A plain word is hidden only behind its name, or it would be in every message.
        is_a_word = value.isalpha()
        _register([f"{name}={value}" if is_a_word else value], is_sure=not is_a_word)
    _register(credentials.random_words(_ID_PARAMETER.sub("", address)), is_sure=False)
    values = (variable(name) or "" for name in VARIABLE.findall(template))
    if any(value.startswith("http") and not credentials.is_a_site(value) for value in values):
        _register([address], is_sure=False)


def guard_named_values(values: dict[str, str]) -> dict[str, str]:
    """Headers, or a program's environment. A `Referer` or a language is no secret."""
    for name, template in values.items():
        value = _filled(template)
        if credentials.names_no_secret(name) or (
            credentials.is_a_site(value) and not credentials.names_a_credential(name)
        ):
            guard_address(template)
            for former in (value, *credentials.long_words(value)):
                secrets.register_former(former)
        elif credentials.names_a_credential(name):
            guard_channel(template)
        else:
            _register(
                [value, *credentials.long_words(value), *credentials.assigned_secrets(value)], is_sure=False
            )
            guard_address(template)
    return values


def guard_arguments(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """Of a command, whose line is its name in messages."""
    line = " ".join(arguments)
    for address in find_links(line):
        guard_address(address)
    in_scripts = filter(credentials.has_a_digit, credentials.assigned_secrets(line))
    found = [*credentials.secret_arguments(arguments), *in_scripts, *credentials.passwords(line)]
    _register((value for value in found if not value.startswith("$")), is_sure=False)
    return arguments


def mask_output(text: str) -> str:
    """A program has all of briefd's environment, and may print secrets that no file names."""
    named = (
        value
        for name, value in os.environ.items()
        if credentials.names_a_credential(name) and name not in _SHELL_FOLDERS
    )
    text = secrets.mask(text)[:_LONGEST_OUTPUT]
    given = [value for value in (*named, *file_variables()) if not credentials.is_a_site(value)]
    encoded = (quote(value, safe="", errors="replace") for value in given)
    return secrets.mask_these(
        text, [*given, *encoded, *credentials.assigned_secrets(text), *credentials.random_words(text)]
    )


def _filled(template: str) -> str:
    return VARIABLE.sub(lambda found: variable(found[1]) or found[0], template)


def _register(values: Iterable[str], *, is_sure: bool = True) -> None:
    for value in values:
        if not VARIABLE.search(value):
            secrets.register(value, is_sure=is_sure)
            secrets.register(unquote(value), is_sure=is_sure)
