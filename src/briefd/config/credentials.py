"""Telling a credential from an ordinary value, by its name or its shape."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

_NAME = re.compile(
    r"(?:(?<!sort.)key|token|secret|pass(?:word|wd|phrase)?|pwd?|auth(?:orization|entication)?|sig(?:nature)?"
    r"|cookie|session(?:id)?|credential|jwt)s?(?-i:(?![a-z]))",
    re.IGNORECASE,
)
_HARMLESS_NAME = re.compile(
    r"referer|origin|user-agent|host|from|dnt|pragma|x-requested-with|(?:accept|content|cache|sec-)[\w-]*"
    r"|http-referer|x-title"
    r"|[\w-]*version|lang|lc_\w+|tz|path|home|\w*log_level",
    re.IGNORECASE,
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^/:@]*:([^/]+)@")
_PARAMETER = re.compile(r"[?&#;]([\w.-]{1,60})=([^&#;\s\"']+)")
_ASSIGNMENT = re.compile(
    r"(?<![\w-])([\w-]{1,60})[\"']?\s{0,3}([=:])\s{0,3}[\"']?(?:Bearer |Basic )?([^\s\"'&,;]+)"
)
_OPTION = re.compile(
    r"(?=-|[\w-]{1,60}[=:])(?P<name>[\w-]{1,60})(?:(?:=|: ?)(?:Bearer |Basic )?(?P<value>.+))?"
)
_LONG_WORD = re.compile(r"(?<![\w-])[\w-]{16,}", re.ASCII)
_UNBROKEN = re.compile(r"[A-Za-z0-9]{16,}")
_SITE = re.compile(r"(?:https?://[\w.-]+|(?:[a-z0-9-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?/?")


def names_a_credential(name: str) -> bool:
    """Of a header, a variable or a query's parameter."""
    return _NAME.search(name) is not None


def names_no_secret(name: str) -> bool:
    """Of a header or a variable."""
    return _HARMLESS_NAME.fullmatch(name) is not None


def has_a_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def is_a_site(value: str) -> bool:
    """A host, or an address with nothing after the host."""
    return _SITE.fullmatch(value) is not None and not any(random_words(value))


def passwords(address: str) -> list[str]:
    return _PASSWORD.findall(address)


def secret_parameters(address: str) -> list[tuple[str, str]]:
    return [(name, value) for name, value in _PARAMETER.findall(address) if names_a_credential(name)]


def assigned_secrets(text: str) -> Iterator[str]:
    """As in `password=...` and `"token": "..."`. After a colon, a plain word is prose: `auth: permission denied`."""
    for name, sign, value in _ASSIGNMENT.findall(text):
        if names_a_credential(name) and (sign == "=" or has_a_digit(value)):
            yield value


def secret_arguments(arguments: Sequence[str]) -> Iterator[str]:
    """As in `--token=...`, `--password ...`, `-u name:...` and `-H "Authorization: Bearer ..."`."""
    for argument, following in zip_longest(arguments, arguments[1:], fillvalue=""):
        option = _OPTION.fullmatch(argument)
        if argument in ("-u", "--user"):
            yield following.partition(":")[2]
        elif option and names_a_credential(option["name"]):
            yield option["value"] or ("" if following.startswith("-") else following)


def long_words(text: str) -> Iterator[str]:
    """What may be a token, in a value that is known to be private."""
    return (word for word in _LONG_WORD.findall(text) if has_a_digit(word))


def random_words(text: str) -> Iterator[str]:
    """What is likely a token wherever it stands. A slug such as `2027-budget-in-charts` is none."""
    for word in long_words(text):
        is_mixed = any(not run.isdigit() and not run.isalpha() for run in _UNBROKEN.findall(word))
        if is_mixed or _UUID.search(word):
            yield word
