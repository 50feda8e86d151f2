"""An SVG image, an XHTML page or a feed. In XML, an element's namespace decides whether a browser acts on it."""

import re
from dataclasses import dataclass, field
from html.entities import html5
from xml.parsers import expat

from briefd.reports.scan.addresses import Use, read_address
from briefd.reports.scan.css import read_css
from briefd.reports.scan.elements import Element, read_element
from briefd.reports.scan.findings import Scan
from briefd.reports.scan.html import read_html
from briefd.reports.scan.references import unescaped

_SHOWN = ("http://www.w3.org/2000/svg", "http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML")
_ACTS_BY_ITSELF = (*_SHOWN, "<?xml-stylesheet", "<!ENTITY", "<!ATTLIST")
_NAMED_REFERENCE = re.compile(r"&(\w+);")
_PSEUDO_ATTRIBUTE = re.compile(r"""(?<!\S)([^\s=]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_PLAIN_ENTITY = re.compile(r"[^<&]{0,100}")


class _RefusedDeclaration(Exception):
    pass


def read_xml(text: str, found: Scan) -> None:
    try:
        first = _Reading(text, found, entities="")
        # Some doctypes make a browser define HTML's entities. With others, it drops them.
        if first.has_outer_dtd and (entities := _html_entities(text)):
            _Reading(text, found, entities)
    except _RefusedDeclaration:
        found.unreadable.append("its doctype declares markup (remove the doctype, and write everything out)")
    except expat.ExpatError as error:
        _read_malformed(text, error, found)


def _read_malformed(text: str, error: expat.ExpatError, found: Scan) -> None:
    """A browser may read further than expat. That is harmless only where it would act on nothing."""
    plain = unescaped(text)
    if any(sign in plain for sign in _ACTS_BY_ITSELF):
        advice = "close every tag, write & as &amp;, and put nothing before or after the document"
        found.unreadable.append(f"it is not well-formed XML: {error} ({advice})")
    else:
        read_html(text.replace("<![CDATA[", "").replace("]]>", ""), found)


def _html_entities(text: str) -> str:
    used = {name: html5[f"{name};"] for name in _NAMED_REFERENCE.findall(text) if f"{name};" in html5}
    values = {name: "".join(f"&#38;#{ord(letter)};" for letter in value) for name, value in used.items()}
    return "".join(f'<!ENTITY {name} "{value}">' for name, value in values.items())


@dataclass
class _Open:
    element: Element
    is_shown: bool
    texts: list[str] = field(default_factory=list)

    def holds_html(self) -> bool:
        """As the entries of a feed do."""
        is_marked = bool(self.element.words("type") & {"html", "text/html"})
        return not self.is_shown and (is_marked or self.element.tag in ("description", "encoded"))


class _Reading:
    def __init__(self, text: str, found: Scan, entities: str) -> None:
        self.has_outer_dtd = False
        self._found = found
        self._entities = entities
        self._open: list[_Open] = []
        self._parser = parser = expat.ParserCreate("utf-8", namespace_separator=" ")
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = lambda data: self._open[-1].texts.append(data)
        parser.ProcessingInstructionHandler = self._instruction
        parser.EntityDeclHandler = _check_entity
        parser.AttlistDeclHandler = _refuse
        parser.ExternalEntityRefHandler = self._outer_dtd
        parser.Parse(text.encode(errors="replace"), True)

    def _outer_dtd(self, context: str | None, *_: str | None) -> int:
        """Nothing is fetched: the entities stand in for it."""
        self.has_outer_dtd = True
        dtd = self._parser.ExternalEntityParserCreate(context)
        dtd.EntityDeclHandler = None
        return dtd.Parse(self._entities, True)

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = full_name.rpartition(" ")
        pairs = [(name.rpartition(" ")[2].lower(), value) for name, value in attributes.items()]
        element = Element(tag.lower(), pairs)
        # Without its namespace, an image still works once it is pasted into a page.
        in_a_page = element.tag in ("svg", "html") or bool(self._open and self._open[-1].is_shown)
        is_shown = namespace in _SHOWN or (not namespace and in_a_page)
        if self._open and self._open[-1].element.tag != "style":
            self._open[-1].texts.append(" ")
        self._open.append(_Open(element, is_shown))
        if is_shown:
            read_element(element, self._found)
            return
        for address in element.values("href", "src", "url", "base"):
            read_address(address, Use.LINK, self._found)

    def _end(self, _: str) -> None:
        closed = self._open.pop()
        text = "".join(closed.texts)
        if closed.is_shown and closed.element.tag == "style":
            read_css(text, self._found)
        elif closed.holds_html() and "<" in text:
            read_html(text, self._found)
        elif not (closed.is_shown and closed.element.tag == "script"):
            self._found.texts.append(unescaped(text) if closed.holds_html() else text)

    def _instruction(self, target: str, data: str) -> None:
        if target != "xml-stylesheet":
            return
        pairs = [
            (name, unescaped(double or single)) for name, double, single in _PSEUDO_ATTRIBUTE.findall(data)
        ]
        sheet = Element(target, pairs)
        if sheet.words("type") - {"text/css"}:
            self._found.scripts.append("an XSL style sheet")
        if not sheet.values("href") or not all(map(str.strip, sheet.values("href"))):
            self._found.unchecked.append("<?xml-stylesheet?> without an address (remove it)")
        for address in sheet.values("href"):
            read_address(address, Use.STYLE_SHEET, self._found)


def _check_entity(_name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
    if is_parameter or value is None or not _PLAIN_ENTITY.fullmatch(value):
        raise _RefusedDeclaration


def _refuse(*_: object) -> None:
    raise _RefusedDeclaration
