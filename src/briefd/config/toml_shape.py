"""The shape of a TOML file, and the limits past which its parsers overflow the stack or take minutes."""

import re
from collections.abc import Iterator

_DEEPEST = 32
_MOST_VALUES = 50_000
TOO_DEEP = f"lists, tables or dotted keys are nested more than {_DEEPEST} deep. Flatten them."
TOO_LARGE_A_NUMBER = "a whole number has more than 64 bits. Write a smaller one, or put it in quotes."

# No closing quote is required, so that nothing is scanned twice.
_STRING_OR_COMMENT = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{_DEEPEST}}}")


def excess_in_text(text: str) -> str | None:
    """Before parsing, since tomllib's time grows with the square of a dotted key's length."""
    structure = re.sub(_STRING_OR_COMMENT, "", text)
    if sum(map(structure.count, "=,.[")) > _MOST_VALUES:
        return f"more than {_MOST_VALUES:,} keys and values. Split it, or keep data in a source."
    return TOO_DEEP if _LONG_KEY.search(structure) else None


def excess_in_values(value: object, depth: int = 0) -> str | None:
    if depth > _DEEPEST:
        return TOO_DEEP
    if isinstance(value, int) and value.bit_length() > 64:
        return TOO_LARGE_A_NUMBER
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return next(filter(None, (excess_in_values(each, depth + 1) for each in inner)), None)


def statements(text: str) -> Iterator[str]:
    """Valid TOML, cut at each line end that is outside strings and brackets."""
    start = depth = 0
    for token in re.finditer(rf"{_STRING_OR_COMMENT}|[\[\]{{}}\n]", text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            yield text[start : token.end()]
            start = token.end()
    if start < len(text):
        yield text[start:]
