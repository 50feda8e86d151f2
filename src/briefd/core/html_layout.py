"""Text whose line breaks are still wishes, so that those of nested blocks can merge."""

import re
from dataclasses import dataclass, field

LINE, PARAGRAPH, BREAK = "\x01", "\x02", "\x03"
_BLANK = " " + LINE + PARAGRAPH + BREAK
_KEPT_BLANKS = {" ": "\x04", "\n": "\x05"}
_TO_KEPT = str.maketrans(_KEPT_BLANKS)
_FROM_KEPT = str.maketrans({kept: blank for blank, kept in _KEPT_BLANKS.items()})
_RESERVED = re.compile("[\x00-\x05]")
_SPACES = re.compile(r"[\s\x00-\x05]{2,}|[^\S ]|[\x00-\x05]")
_GAP = re.compile(f"[{_BLANK}](?:[{_BLANK}]+|(?<! ))")
# With more than this in a cell, or another table, the table lays out a page.
_LONGEST_CELL = 500
_WIDEST_SPAN = 50


def running(text: str) -> str:
    return text if text.isprintable() and "  " not in text else _SPACES.sub(" ", text)


def preformatted(text: str) -> str:
    return _RESERVED.sub("", text).translate(_TO_KEPT)


def trimmed(text: str) -> str:
    return text.strip(_BLANK)


def flattened(text: str, between_lines: str = " ") -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    return _GAP.sub(lambda gap: between_lines if gap[0].strip(" ") else " ", trimmed(text))


def replace_inside(text: str, inside: str) -> str:
    """`inside`, with the blanks that stood around `text`."""
    start = len(text) - len(text.lstrip(_BLANK))
    return text[:start] + inside + text[max(start, len(text.rstrip(_BLANK))) :]


def finished(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    lines = _GAP.sub(_spelled_gap, text).translate(_FROM_KEPT).split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def _spelled_gap(gap: re.Match[str]) -> str:
    if PARAGRAPH in gap[0] or gap[0].count(BREAK) > 1:
        return "\n\n"
    return "\n" if gap[0].strip(" ") else " "


@dataclass
class Table:
    """Writes rows so that each cell stays in its column, whatever spans its neighbours have."""

    _row: list[str] = field(default_factory=list)
    # By column: what a cell from above puts in the coming rows.
    _hanging: dict[int, list[str]] = field(default_factory=dict)

    def add_cell(self, text: str, columns: int, rows: int) -> None:
        self._take_hanging()
        is_data = len(text) <= _LONGEST_CELL and " | " not in text
        text = flattened(text, "; ") if is_data else text
        for cell in [text, *[""] * (min(columns, _WIDEST_SPAN) - 1)]:
            self._hanging[len(self._row)] = [cell if is_data else ""] * (min(rows, _WIDEST_SPAN) - 1)
            self._row.append(cell)

    def end_row(self) -> str:
        self._take_hanging()
        cells, self._row = self._row, []
        return LINE + " | ".join(cells) + LINE if any(cells) else ""

    def _take_hanging(self) -> None:
        while self._hanging.get(len(self._row)):
            self._row.append(self._hanging[len(self._row)].pop())
