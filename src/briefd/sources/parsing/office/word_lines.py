"""The text within one Word paragraph."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from briefd.sources.parsing.office.archive import Element
from briefd.sources.parsing.office.word_styles import Properties, Styles

# Deleted text, settings, a second copy for older programs, and guides to pronunciation.
NOT_SHOWN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt"}

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_READ = {"chart": "(chart, not read)", "relIds": "(diagram, not read)", "OLEObject": "(object, not read)"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
# The parts of an equation, which would otherwise run together: 1/2 as 12.
_EQUATION = {"num": "({})/", "den": "({})", "sup": "^({})", "sub": "_({})", "rad": "√({})", "d": "({})"}
# Signs that change a figure's meaning, as the fonts Symbol and Wingdings number them.
_SYMBOLS = {
    "Symbol": {0x2D: "-", 0x6D: "µ", 0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xBB: "≈"},
    "Wingdings": {0x6F: "☐", 0xA8: "☐", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
}
_FIELD_LINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)"?(?:\s+\\l\s+"([^"]+)")?')
_PLAIN_EXPONENT = re.compile(r"[-+−]?\w+")
_NO_EXPONENT = ("st", "nd", "rd", "th", "®", "™", "*")


class Span(NamedTuple):
    text: str
    link: str = ""
    hidden: bool = False
    struck: bool = False
    raised: bool = False


@dataclass
class Line:
    styles: Styles
    # Addresses, by the id that a hyperlink gives.
    links: dict[str, str]
    # Is told the size of what is written.
    spend: Callable[[int], None]
    text_boxes: list[Element] = field(default_factory=list)
    # The instruction of each field that is open, and whether its result has begun.
    _fields: list[tuple[str, bool]] = field(default_factory=list)

    def read(self, paragraph: Element) -> str:
        return self._join(list(self._spans(paragraph, Span("")))).strip()

    def _spans(self, parent: Element, look: Span) -> Iterator[Span]:
        for child in parent:
            tag = child.tag
            if tag in NOT_SHOWN:
                continue
            if tag == "r":
                yield from self._spans(child, _restyled(look, self.styles.properties(child)))
            elif tag in ("hyperlink", "fldSimple"):
                yield from self._spans(child, look._replace(link=self._address(child) or look.link))
            elif tag in ("fldChar", "instrText"):
                self._follow_field(child)
            elif tag == "txbxContent":
                self.text_boxes.append(child)
            elif tag in _NOTES:
                yield Span(f"[{_NOTES[tag]} {child.get('id')}]")
            elif tag in _EQUATION:
                inside = self._join(list(self._spans(child, Span(""))))
                yield look._replace(text=_EQUATION[tag].format(inside) if inside else "")
            elif len(child):
                yield from self._spans(child, look)
            elif text := _text(child):
                instruction, in_result = self._fields[-1] if self._fields else ("", True)
                if in_result:
                    yield look._replace(text=text, link=look.link or _link_of(instruction))

    def _address(self, element: Element) -> str:
        address = self.links.get(element.get("id")) or _link_of(element.get("instr", ""))
        if address and element.get("anchor"):
            address += f"#{element.get('anchor')}"
        self.spend(len(address))
        return address

    def _follow_field(self, element: Element) -> None:
        step = element.get("fldCharType")
        if step == "begin":
            self._fields.append(("", False))
        elif self._fields:
            instruction, in_result = self._fields.pop()
            if step != "end":
                self._fields.append((instruction + (element.text or ""), in_result or step == "separate"))

    def _join(self, spans: list[Span], marks: tuple[str, ...] = Span._fields[1:]) -> str:
        """Word cuts text into runs anywhere, so neighbours that look alike are marked as one."""
        if not marks:
            return "".join(span.text for span in spans)
        mark, pieces = marks[0], []
        for value, alike in groupby(spans, attrgetter(mark)):
            text = self._join(list(alike), marks[1:])
            core = text.strip()
            if value and core:
                marked = _marked(core, mark, value)
                self.spend(len(marked) - len(core))
                text = text.replace(core, marked, 1)
            pieces.append(text)
        return "".join(pieces)


def _restyled(look: Span, properties: Properties) -> Span:
    def is_on(name: str) -> bool:
        return properties.get(name, "0") not in ("0", "false", "off")

    # LibreOffice may write a superscript as a lift, in half points. A slight one only adjusts the line.
    lift = properties.get("position", "")
    raised = properties.get("vertAlign") == "superscript" or (lift.isdecimal() and int(lift) >= 5)
    return Span("", look.link, is_on("vanish"), is_on("strike") or is_on("dstrike"), raised)


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag == "sym":
        return _SYMBOLS.get(element.get("font"), {}).get(int(element.get("char", "0"), 16) % 256, "\ufffd")
    if element.tag == "docPr" and element.get("descr"):
        return f"(picture: {element.get('descr')})"
    return _CHARACTERS.get(element.tag) or _NOT_READ.get(element.tag, "")


def _link_of(instruction: str) -> str:
    found = _FIELD_LINK.match(instruction)
    return "#".join(filter(None, found.groups())) if found else ""


def _marked(text: str, mark: str, value: str) -> str:
    match mark:
        case "link":
            return f"[{text}]({value.replace(' ', '%20')})"
        case "hidden":
            return f"(hidden: {text})"
        case "struck":
            return f"~~{text}~~"
    if text in _NO_EXPONENT:
        return text
    return f"^{text}" if _PLAIN_EXPONENT.fullmatch(text) else f"^({text})"
