"""The addresses in CSS, read from its tokens, so that escapes and comments hide none."""

import re
from collections.abc import Iterator
from typing import Any

from briefd.core.text import safe_name
from briefd.reports.scan.addresses import Use, read_address
from briefd.reports.scan.findings import Scan
from briefd.reports.scan.vocabulary import (
    CSS_ADDRESS_FUNCTIONS,
    CSS_SUBSTITUTIONS,
    INERT_AT_RULES,
    INERT_CSS_FUNCTIONS,
)

# tinycss2 has no types.
Token = Any

_VENDOR = re.compile(r"\A-[a-z]+-")
_IMPORT = re.compile(r"@import", re.IGNORECASE)
_IMPORT_AFTER_A_RULE = re.compile(r"(?:;|\*/)\s*@import", re.IGNORECASE)
_ESCAPE_IN_A_RULE = re.compile(r"@(?:import[^;@\\]*+|[a-z]*+)\\", re.IGNORECASE)
_BAD_URL = "a malformed url() (put its address in quotes)"


def read_css(css: str, found: Scan) -> None:
    if "(" not in css and "@" not in css:
        return
    from tinycss2 import parse_component_value_list

    try:
        blocks = [parse_component_value_list(css, skip_comments=True)]
    except ValueError:  # Python refuses an integer of thousands of digits.
        found.unchecked.append("an endless number in CSS (shorten it)")
        return
    if _hides_an_import(css, blocks[0]):
        found.unchecked.append("an @import in a string, a comment or a block, or with escapes (remove it)")
    while blocks:
        blocks += reversed(list(_read_block(blocks.pop(), found)))


def _hides_an_import(css: str, tokens: list[Token]) -> bool:
    """Chromium fetches ahead whatever looks like an @import, heedless of strings, comments and escapes."""
    if not (written := len(_IMPORT.findall(css))):
        return False
    parsed = sum(token.type == "at-keyword" and token.lower_value == "import" for token in tokens)
    return bool(_ESCAPE_IN_A_RULE.search(css) or (written != parsed and _IMPORT_AFTER_A_RULE.search(css)))


def _read_block(tokens: list[Token], found: Scan) -> Iterator[list[Token]]:
    """Yields the blocks inside, since CSS may nest deeper than Python may recurse."""
    at_rule, previous = None, None
    for token in tokens:
        if token.type == "at-keyword":
            at_rule = _name(token.lower_value)
        elif token.type == "{} block" or token == ";":
            at_rule = None
        elif token.type == "function":
            _read_function(token, at_rule, found)
        elif _is_bad_url(token, previous):
            found.unchecked.append(_BAD_URL)
        elif token.type == "url" or (token.type == "string" and at_rule == "import"):
            _read_address(token.value, at_rule, found)
        elif token.type == "string" and at_rule and at_rule not in INERT_AT_RULES:
            found.unchecked.append(f"the CSS rule @{safe_name(at_rule)} (remove it)")
        if token.type == "function":
            yield token.arguments
        elif token.type.endswith("block"):
            yield token.content
        previous = token.type


def _is_bad_url(token: Token, previous: str | None) -> bool:
    """Tokenizers differ on where these end. A browser reads `u+aurl(` as `u`, `+` and `aurl(`."""
    if token.type == "error":
        return bool(token.kind == "bad-url")
    return bool(token.type == "url" and previous == "unicode-range")


def _read_function(function: Token, at_rule: str | None, found: Scan) -> None:
    name = _name(function.lower_name)
    if name in INERT_CSS_FUNCTIONS or name in CSS_SUBSTITUTIONS or name.startswith("--"):
        return
    strings = [argument.value for argument in function.arguments if argument.type == "string"]
    indirect = [argument.lower_name for argument in function.arguments if _may_give_a_string(argument)]
    if name == "expression":
        found.scripts.append("expression() in CSS")
    elif name not in CSS_ADDRESS_FUNCTIONS:
        if strings or indirect:
            found.unchecked.append(f"the CSS function {safe_name(name)}() (use a standard one)")
    elif indirect:
        found.unchecked.append(f"{safe_name(indirect[0])}() inside {name}() (write the address itself)")
    else:
        for address in strings:
            _read_address(address, at_rule, found)


def _may_give_a_string(token: Token) -> bool:
    if token.type != "function":
        return False
    name = _name(token.lower_name)
    return name not in INERT_CSS_FUNCTIONS and name not in CSS_ADDRESS_FUNCTIONS


def _read_address(address: str, at_rule: str | None, found: Scan) -> None:
    if at_rule == "import" and not address.strip():
        found.unchecked.append("an empty @import (remove it)")
    elif at_rule != "namespace":
        read_address(address, Use.STYLE_SHEET if at_rule == "import" else Use.IMAGE_OR_FONT, found)


def _name(written: str) -> str:
    return _VENDOR.sub("", written)
