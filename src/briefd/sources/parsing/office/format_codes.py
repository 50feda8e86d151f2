"""Taking apart a number format of Excel, such as `#,##0.00 "kg";[Red]-0`."""

import operator
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

# Excel takes no longer one.
_LONGEST = 255
_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"? | \\(?P<escaped>.) | \[\$(?P<currency>[^]-]*)[^]]*\]
    | \[(?P<comparison><=|>=|<>|<|>|=)\ *(?P<bound>-?[0-9]+(?:\.[0-9]+)?)\]
    | (?P<general>general|@)
    | (?P<date>\[(?:h+|m+|s+)\] | y+ | m+ | d+ | h+ | s+ | (?<=s)\.0+ | (?<=s\])\.0+)
    | (?P<layout>\[[^]]*\] | [_*]. | am/pm | a/p)
    | (?P<exponent>e[+-]) | (?P<digit>[0\#?]) | (?P<other>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


class Token(NamedTuple):
    # "literal", "general", "date", "exponent", "digit", or one of the marks . , % /
    kind: str
    text: str


Tokens = tuple[Token, ...]


@dataclass
class Section:
    tokens: Tokens = ()
    # Such as (">=", 1000).
    condition: tuple[str, float] | None = None
    kinds: set[str] = field(default_factory=set)

    def takes(self, value: float, default: tuple[str, float]) -> bool:
        comparison, bound = self.condition or default
        return bool(_COMPARISONS[comparison](value, bound))


@lru_cache(maxsize=1024)
def sections_of(code: str) -> list[Section]:
    sections = [Section()]
    for found in _TOKEN.finditer(code if len(code) <= _LONGEST else ""):
        section, kind = sections[-1], str(found.lastgroup)
        text = found[kind]
        if kind == "bound":
            section.condition = (found["comparison"], float(text))
        elif (kind, text) == ("other", ";"):
            sections.append(Section())
        elif kind != "layout":
            if kind == "other" and text in ".,%/":
                kind = text
            elif kind in ("quoted", "escaped", "currency", "other"):
                kind = "literal"
            section.tokens += (Token(kind, text),)
            section.kinds.add(kind)
    # A fourth is for text.
    return sections[:3]


def split(tokens: Tokens, kind: str) -> tuple[Tokens, str, Tokens]:
    for index, token in enumerate(tokens):
        if token.kind == kind:
            return tokens[:index], token.text, tokens[index + 1 :]
    return tokens, "", ()


def places(tokens: Tokens) -> str:
    return "".join(text for kind, text in tokens if kind == "digit")


def literals(tokens: Tokens) -> str:
    return "".join(text for kind, text in tokens if kind not in ("digit", ","))
