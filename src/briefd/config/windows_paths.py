r"""Windows paths in double quotes, where "D:\reports\new.csv" holds two line breaks and no backslash."""

import re

USE_SINGLE_QUOTES = (
    r"Put a Windows path in single quotes, as in 'D:\reports\new.csv', or use forward slashes."
)
MANGLED = (
    rf"backslashes became line breaks or tabs, as \r, \n and \t do in double quotes. {USE_SINGLE_QUOTES}"
)

# What \a, \b, \t, \n, \v, \f and \r turn into.
_ESCAPED = re.compile(r"[\a-\r]")
# Each is looked for where every such character has become a NUL.
_SIGNS_OF_A_PATH = (
    r"\A(--?[\w-]++=)?([A-Za-z]:|\.\.?)(\\[^\0]*+)?\0\w",  # it starts as a path does
    r"\A(--?[\w-]++=)?[\w\\/$-]++(\0\w[\w\\-]*+)++\.\w{1,4}\Z",  # it is all one file's name
    r"(?<!\w)[A-Z]:[\w\\]*+\0\w[\w\\\0-]*+\.\w",  # a file on a drive, inside a line of shell or code
)
_STRAY = re.compile(r'\\(?![btnfr"]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|\s*$)|[A-Za-z]:\\|\\"\s*$')


def check_path(path: str) -> str:
    if _ESCAPED.search(path):
        raise ValueError(MANGLED)
    return path


def check_argument(argument: str) -> str:
    """It may be a path, or a script with line breaks of its own."""
    if is_mangled_path(argument):
        raise ValueError(MANGLED)
    return argument


def is_mangled_path(text: str) -> bool:
    marked, escapes = _ESCAPED.subn("\0", text)
    return escapes > 0 and any(re.search(sign, marked) for sign in _SIGNS_OF_A_PATH)


def has_stray_backslash(line: str) -> bool:
    """Whether a line of TOML has one that was not meant as an escape."""
    _, _, quoted = line.partition('"')
    return bool(_STRAY.search(quoted.replace("\\\\", "")))
