"""A document as lines, each with the headings above it and the header of its table."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from briefd.sources.parsing.changes.excerpts import start_of
from briefd.sources.parsing.changes.sentences import sentences
from briefd.sources.parsing.changes.snapshot import Snapshot
from briefd.sources.parsing.ignoring import Ignoring, xml_in_lines
from briefd.sources.parsing.kinds import DocumentKind
from briefd.sources.parsing.outline import CLOSE, LEVELS, OPEN, OUTSIDE, without_marks

_LEVEL = re.compile(f"[{LEVELS}]")
_ROW = re.compile(r"(?:^| )\|(?: |$)")
_TEXT_HEADING = re.compile(r"(#{1,6}) \S|\[[^\[\]]{1,80}\]$")
_LONGEST_HEADING = 120
_DEEPEST = 6
_ROWS_FOR_A_HEADER = 10


@dataclass(frozen=True, slots=True)
class Header:
    text: str
    delimiter: str

    def cells(self, row: str) -> list[str]:
        if self.delimiter == " ":
            return row.split()
        is_quoted = '"' in row and self.delimiter != "|" and len(row) < csv.field_size_limit()
        cells = next(csv.reader([row], delimiter=self.delimiter)) if is_quoted else row.split(self.delimiter)
        return [cell.strip() for cell in cells]


@dataclass(slots=True)
class Line:
    text: str
    # From the outside in.
    headings: tuple[str, ...] = ()
    is_a_heading: bool = False
    header: Header | None = None


def lines_of(snapshot: Snapshot, ignoring: Ignoring) -> list[Line]:
    """Without the empty lines, and those that are ignored."""
    if snapshot.kind is DocumentKind.PDF:
        return [Line(text) for text in sentences(snapshot.text, ignoring)]
    if snapshot.kind is DocumentKind.PAGE:
        lines = _page_lines(snapshot.text, ignoring)
    else:
        lines = list(_text_lines(snapshot, ignoring))
    for is_text, group in groupby(lines, key=lambda line: not line.is_a_heading):
        if is_text:
            _find_tables(list(group), snapshot.kind)
    return [line for line in lines if line.text]


@dataclass
class _Box:
    # Each with its level.
    headings: list[tuple[int, str]]
    # Those before its first heading, which names them too.
    first_lines: list[Line] = field(default_factory=list)
    has_a_heading: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for _, name in self.headings[-_DEEPEST:])

    def leave(self, level: int) -> None:
        self.headings = [heading for heading in self.headings if heading[0] < level]

    def enter(self, level: int, text: str) -> None:
        self.headings.append((level, start_of(text.lstrip("#- "), _LONGEST_HEADING)))
        self.has_a_heading = True
        while self.first_lines:
            self.first_lines.pop().headings = self.names


def _page_lines(marked: str, ignoring: Ignoring) -> list[Line]:
    lines, boxes = [], [_Box([], has_a_heading=True)]
    outside = None
    for written in marked.split("\n"):
        if written.startswith(OUTSIDE):
            outside = written[1:]
            continue
        boxes += [_Box(boxes[-1].headings.copy()) for _ in range(written.count(OPEN))]
        box, text = boxes[-1], without_marks(written).strip()
        if outside:
            box.enter(-1, outside)
            outside = None
        mark = None if _ROW.search(text) else _LEVEL.search(written)
        if mark:
            level = LEVELS.index(mark[0])
            # Cards that go by their first lines may lie within each other.
            box.leave(level + 1 if mark[0] == LEVELS[-1] else level)
        if not ignoring.takes(text):
            lines.append(Line(text, box.names, is_a_heading=bool(mark)))
            if mark:
                box.enter(level, text)
            elif not box.has_a_heading:
                box.first_lines.append(lines[-1])
        del boxes[max(1, len(boxes) - written.count(CLOSE)) :]
    return lines


def _text_lines(snapshot: Snapshot, ignoring: Ignoring) -> Iterator[Line]:
    """A line stands under Markdown's headings, under `[section]`, and under the lines that are indented less."""
    whole = xml_in_lines(snapshot.text) if snapshot.kind is DocumentKind.XML else snapshot.text
    sections, names = _Box([]), tuple[str, ...]()
    parents: list[tuple[int, str]] = []
    for written in whole.splitlines():
        text = written.strip(" ") if written.strip() else ""
        if ignoring.takes(text):
            continue
        if not text:
            yield Line("")
        elif heading := _TEXT_HEADING.match(written):
            level, parents = len(heading[1] or ""), []
            sections.leave(level)
            yield Line(text, sections.names, is_a_heading=True)
            sections.enter(level, text)
            names = sections.names
        elif snapshot.kind in (DocumentKind.TABLE, DocumentKind.WORKBOOK):
            yield Line(text, names)
        else:
            indent = len(written) - len(written.lstrip())
            while parents and parents[-1][0] >= indent:
                parents.pop()
            yield Line(text, names + tuple(name for _, name in parents[-_DEEPEST:]))
            # A number that is aligned to the right holds nothing.
            if not text[0].isdecimal():
                parents.append((indent, start_of(text.strip(), _LONGEST_HEADING)))


def _find_tables(lines: list[Line], kind: DocumentKind) -> None:
    if kind in (DocumentKind.TABLE, DocumentKind.WORKBOOK):
        rows = [line for line in lines if line.text]
        start = "".join(row.text for row in rows[:_ROWS_FOR_A_HEADER])
        _give_header(
            rows, "," if kind is DocumentKind.WORKBOOK else _delimiter(rows) or max("\t;,", key=start.count)
        )
        return
    for has_text, group in groupby(lines, key=lambda line: bool(line.text)):
        paragraph = list(group)
        for is_a_table, run in groupby(paragraph, key=lambda line: bool(_ROW.search(line.text))):
            rows = list(run)
            if is_a_table:
                _give_header(rows, "|")
            elif has_text and kind is DocumentKind.TEXT and (delimiter := _delimiter(rows)):
                _give_header(rows, delimiter)


def _delimiter(rows: list[Line]) -> str | None:
    """One that the first rows all have equally often, or the space of columns that are aligned."""
    if len(rows) < 2:
        return None
    for delimiter in "\t;,":
        widths = {len(Header("", delimiter).cells(row.text)) for row in rows[:_ROWS_FOR_A_HEADER]}
        is_prose = delimiter != "\t" and f"{delimiter} " in rows[0].text
        if len(widths) == 1 and widths != {1} and not is_prose:
            return delimiter
    return " " if all("  " in row.text for row in rows[:2]) else None


def _give_header(rows: list[Line], delimiter: str) -> None:
    """The header is the first row that is about as full as any. A title may stand above it."""
    filled = [sum(map(bool, Header("", delimiter).cells(row.text))) for row in rows[:_ROWS_FOR_A_HEADER]]
    first = next((number for number, count in enumerate(filled) if count * 2 > max(filled)), None)
    if first is not None:
        header = Header(rows[first].text, delimiter)
        for row in rows[first + 1 :]:
            row.header = header
