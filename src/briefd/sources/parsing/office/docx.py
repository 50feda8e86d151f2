"""Reading .docx as Markdown.

Not with python-docx, whose text leaves out tracked insertions, content controls, text boxes and footnotes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from briefd.core.text import printable
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.archive import Archive, Element, Relation
from briefd.sources.parsing.office.refusals import Allowance, within_limit
from briefd.sources.parsing.office.word_lines import NOT_SHOWN, Line
from briefd.sources.parsing.office.word_styles import Numbering, Styles, value_of
from briefd.sources.parsing.office.workbook import MERGED_LEFT, MERGED_UP

_BODY_TEXT = 9
_MARGINS = ("header", "footer")
_NOTES = ("footnotes", "endnotes", "comments")


def read_docx(body: bytes) -> str:
    archive = Archive(body)
    main = archive.main_part()
    relations = archive.relations(main)

    def parts(*kinds: str) -> list[Relation]:
        return [part for part in dict.fromkeys(relations.values()) if part.kind in kinds]

    def definitions(kind: str) -> list[Element]:
        return [entry for part in parts(kind) for entry in archive.tree(part.target)]

    styles, numbering, allowance = (
        Styles(definitions("styles")),
        Numbering(definitions("numbering")),
        Allowance(),
    )

    def reader(of: dict[str, Relation]) -> _Reader:
        links = {key: target for key, (kind, target) in of.items() if kind == "hyperlink"}
        return _Reader(styles, numbering, allowance, links)

    blocks = list(reader(relations).blocks(archive.tree(main)))
    asides: list[str] = []
    for kind, part in parts(*_NOTES) + parts(*_MARGINS):
        asides += reader(archive.relations(part)).asides(kind, archive.tree(part))
    # The first page, odd pages and even pages often have the same header.
    blocks += dict.fromkeys(asides)
    if not blocks:
        raise Unreadable("it is a Word document with no text. If it holds a scan, run it through OCR first.")
    return within_limit(printable("\n\n".join(blocks)))


@dataclass
class _Reader:
    styles: Styles
    numbering: Numbering
    allowance: Allowance
    links: dict[str, str]

    def blocks(self, parent: Element, in_table: bool = False) -> Iterator[str]:
        for element in _find(parent, "p", "tbl", "altChunk"):
            if element.tag == "p":
                yield from self._paragraph(element, in_table)
            elif element.tag == "altChunk":
                yield "(embedded document, not read)"
            elif table := self._table(element, in_table):
                yield table

    def asides(self, kind: str, root: Element) -> Iterator[str]:
        """Headers, footers and notes, each under the label that the text refers to it by."""
        for aside in [root] if kind in _MARGINS else root:
            label = kind if kind in _MARGINS else f"{aside.tag} {aside.get('id')}"
            if text := "\n".join(self.blocks(aside)):
                yield f"[{label}]: {text}"

    def _paragraph(self, paragraph: Element, in_table: bool) -> Iterator[str]:
        line = Line(self.styles, self.links, self.allowance.spend)
        text = line.read(paragraph)
        is_deleted = not text and paragraph.find("pPr/rPr/del") is not None
        # An empty item takes up a number too.
        prefix = "" if is_deleted else self._prefix(paragraph)
        if text:
            self.allowance.spend(len(prefix) + len(text))
            yield prefix + text
        for box in line.text_boxes:
            if inside := "\n".join(self.blocks(box, in_table)):
                yield f"[text box]: {inside}"

    def _prefix(self, paragraph: Element) -> str:
        properties = self.styles.properties(paragraph)
        outline, depth = int(properties.get("outlineLvl", _BODY_TEXT)), int(properties.get("ilvl", 0))
        key = properties.get("numId", "0")
        label = f"{self.numbering.next_label(key, depth)} ".lstrip() if key != "0" else ""
        if 0 <= outline < _BODY_TEXT:
            return f"{'#' * min(outline + 1, 6)} {label}"
        return "  " * min(depth, 8) + label if label else ""

    def _table(self, table: Element, nested: bool) -> str:
        rows = [self._cells(row) for row in _find(table, "tr") if row.find("trPr/del") is None]
        if not any(map(any, rows)):
            return ""
        if nested:
            return "\n".join(f"[{'; '.join(cells)}]" for cells in rows)
        width = max(map(len, rows))
        self.allowance.spend(width * len(rows))
        rows.insert(1, ["---"] * width)
        lines = [" | ".join(map(_in_one_cell, cells + [""] * (width - len(cells)))) for cells in rows]
        return "\n".join(f"| {line} |" for line in lines)

    def _cells(self, row: Element) -> list[str]:
        cells = self._fillers("", int(value_of(row, "trPr/gridBefore", "0")))
        for cell in _find(row, "tc"):
            text = "\n".join(self.blocks(cell, in_table=True))
            filler = MERGED_UP if _continues(cell, "vMerge") else MERGED_LEFT if text else ""
            cells.append(text or (MERGED_LEFT if _continues(cell, "hMerge") else filler))
            cells += self._fillers(filler, int(value_of(cell, "tcPr/gridSpan", "1")) - 1)
        return cells

    def _fillers(self, text: str, count: int) -> list[str]:
        self.allowance.spend(max(count, 0) * len(f"{text} | "))
        return [text] * count


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost of these, also within content controls, tracked insertions and the like."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in NOT_SHOWN:
            yield from _find(child, *tags)


def _continues(cell: Element, merge: str) -> bool:
    return cell.find(f"tcPr/{merge}") is not None and value_of(cell, f"tcPr/{merge}") != "restart"


def _in_one_cell(text: str) -> str:
    return text.replace("|", "\\|").replace("\n", "<br>")
