"""CSS selectors in a task's file."""

from typing import Annotated

from pydantic import AfterValidator, StringConstraints


def _valid_css(selector: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError:
        raise ValueError(
            f'"{selector}" is no valid CSS selector. Write one such as "main .price" or "#news > li". '
            "In a class or an id, a colon or a slash needs a backslash before it"
        ) from None
    return selector


Selector = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000), AfterValidator(_valid_css)
]
