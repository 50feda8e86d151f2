"""Telling a credential from an ordinary value, by its name or its shape."""

import re
from collections.abc import Iterator

_NAME = re.compile(
    r"(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|sig(?:nature)?|cookie|session"
    r"|credentials?|jwt)(?![a-z])",
    re.IGNORECASE,
)
_PASSWORD = re.compile(r"://[^/:@]*:([^/]+)@")
_PARAMETER = re.compile(r"[?&#;]([\w.-]{1,60})=([^&#;\s\"']+)")
_ASSIGNMENT = re.compile(
    r"(?<![\w-])([\w-]{1,60})[\"']?\s{0,3}[=:]\s{0,3}[\"']?(?:Bearer |Basic )?([^\s\"'&,;]+)"
)
_LONG_WORD = re.compile(r"(?<![\w-])[\w-]{16,}", re.ASCII)
_UNBROKEN = re.compile(r"[A-Za-z0-9]{16,}")
_SITE = re.compile(r"(?:https?://[\w.-]+|(?:[a-z0-9-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?/?")


def names_a_credential(name: str) -> bool:
    """Of a header, a variable or a query's parameter."""
    return _NAME.search(name) is not None


def is_a_site(value: str) -> bool:
    """A host, or an address with nothing after the host."""
    return _SITE.fullmatch(value) is not None and not any(random_words(value))


def passwords(address: str) -> list[str]:
    return _PASSWORD.findall(address)


def secret_parameters(address: str) -> list[str]:
    return [value for name, value in _PARAMETER.findall(address) if names_a_credential(name)]


def assigned_secrets(text: str) -> list[str]:
    """As in `password=...`, `"token": "..."` and `Authorization: Bearer ...`."""
    return [value for name, value in _ASSIGNMENT.findall(text) if names_a_credential(name)]


def long_words(text: str) -> Iterator[str]:
    """What may be a token, in a value that is known to be private."""
    return (word for word in _LONG_WORD.findall(text) if any(map(str.isdigit, word)))


def random_words(text: str) -> Iterator[str]:
    """What is likely a token wherever it stands. A slug such as `2027-budget-in-charts` is none."""
    for word in long_words(text):
        if any(not run.isdigit() and not run.isalpha() for run in _UNBROKEN.findall(word)):
            yield word
