"""The wish that a reader makes by pointing at a story."""

import re
from dataclasses import dataclass

from briefd.core.text import one_line

_LONGEST_HEADLINE = 200
_LIKE_THIS = re.compile(r"(more|less) like this: *(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Example:
    headline: str
    is_wanted: bool

    def as_wish(self) -> str:
        headline = one_line(self.headline, _LONGEST_HEADLINE).replace('"', "'")
        return f'{"More" if self.is_wanted else "Less"} like this: "{headline}"'


def example_in(wish: str) -> Example | None:
    found = _LIKE_THIS.fullmatch(wish)
    return Example(found[2].strip('"'), found[1].lower() == "more") if found else None
