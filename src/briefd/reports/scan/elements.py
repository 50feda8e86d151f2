"""What one element would load, lead to or run. The rules go by name alone, so they hold in HTML, SVG and MathML."""

import re
from dataclasses import dataclass
from functools import cached_property

from briefd.core.text import safe_name
from briefd.reports.scan import vocabulary
from briefd.reports.scan.addresses import Use, read_address
from briefd.reports.scan.css import read_css
from briefd.reports.scan.findings import Scan

_SPACE = r" \t\n\f\r"
_WORD = re.compile(rf"[^{_SPACE}]+")
_SRCSET = re.compile(rf"([^{_SPACE},](?:[^{_SPACE}]*[^{_SPACE},])?)(?:,+|([^,]*))")
_BEFORE_REFRESH_TARGET = re.compile(
    rf"[{_SPACE}]*[0-9.]*[{_SPACE}]*[;,]?[{_SPACE}]*(?:url[{_SPACE}]*=[{_SPACE}]*)?", re.IGNORECASE
)
_LEAVES_THE_FOLDER = re.compile(
    r"""(?:\b(?:https?|ftp|wss?|file|javascript|vbscript):|(?<!\w)[/\\]{2})[^\s<>"']+""", re.IGNORECASE
)
_ANIMATION_VALUES = ("from", "to", "by", "values")


@dataclass(frozen=True)
class Element:
    """Names are in lower case. In XML, several attributes may then share one."""

    tag: str
    attributes: list[tuple[str, str]]

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.attributes if name in names]

    def words(self, name: str) -> set[str]:
        return {word.lower() for value in self.values(name) for word in value.split()}

    @cached_property
    def relations(self) -> set[str]:
        return self.words("rel")


def read_element(element: Element, found: Scan) -> None:
    if element.tag in vocabulary.CODE_ELEMENTS:
        found.scripts.append(f"<{element.tag}>")
    for name, value in element.attributes:
        _read_attribute(element, name, value, found)
    if element.tag == "meta":
        _read_header(element, found)
    if targets := element.words("attributename"):
        _read_animation(element, targets, found)


def _read_animation(element: Element, targets: set[str], found: Scan) -> None:
    """Each value is read as if the animated attribute had it."""
    if len(targets) > 1:
        found.unreadable.append("an animation has several names in attributeName (give one)")
        return
    (target,) = targets
    for values in element.values(*_ANIMATION_VALUES):
        for value in values.split(";"):
            _read_attribute(element, target, value, found)


def _read_attribute(element: Element, full_name: str, value: str, found: Scan) -> None:
    name = full_name.rpartition(":")[2]
    if not value or name in vocabulary.INERT_ATTRIBUTES or full_name.startswith(vocabulary.INERT_PREFIXES):
        return
    if name.startswith("on") or name == "srcdoc":
        found.scripts.append(f"the {safe_name(name)} attribute")
    elif name in vocabulary.ADDRESS_ATTRIBUTES:
        read_address(value, _use(element, name), found)
        _read_redirection(element, name, value, found)
    elif name in vocabulary.ADDRESS_LIST_ATTRIBUTES:
        for address in _WORD.findall(value):
            read_address(address, Use.OTHER, found)
    elif name in ("srcset", "imagesrcset"):
        _read_source_set(value, found)
    else:
        read_css(value, found)  # SVG's `fill`, `mask` and the like are CSS too.
        if name != "style" and "url(" not in value.lower():
            _read_unknown(value, found)


def _use(element: Element, name: str) -> Use:
    if element.tag in vocabulary.FRAME_ELEMENTS:
        return Use.FRAME
    if element.tag == "link":
        if "stylesheet" in element.relations:
            return Use.STYLE_SHEET
        return Use.IMAGE_OR_FONT if element.relations <= vocabulary.ICON_RELATIONS else Use.OTHER
    if element.tag in vocabulary.IMAGE_ELEMENTS or name in ("background", "poster"):
        return Use.OTHER if name == "formaction" else Use.IMAGE_OR_FONT
    return Use.LINK if element.tag in vocabulary.LINK_ELEMENTS else Use.OTHER


def _read_redirection(element: Element, name: str, value: str, found: Scan) -> None:
    """These make new addresses out of a given one."""
    if element.tag == "base":
        found.unchecked.append("<base href> (remove it, and write each address in full)")
    elif name in ("action", "formaction") and _LEAVES_THE_FOLDER.search(value):
        found.unchecked.append("a form that is sent to an address (use a plain link)")


def _read_source_set(value: str, found: Scan) -> None:
    for address, descriptor in _SRCSET.findall(value):
        read_address(address, Use.IMAGE_OR_FONT, found)
        if "(" in descriptor:  # Commas in brackets part nothing.
            found.unchecked.append("brackets in a srcset (give only addresses and sizes)")


def _read_header(meta: Element, found: Scan) -> None:
    headers = meta.words("http-equiv") - vocabulary.INERT_HEADERS
    for content in meta.values("content"):
        if "refresh" in headers:
            read_address(_refresh_target(content), Use.FRAME, found)
        elif headers:
            _read_unknown(content, found)


def _refresh_target(content: str) -> str:
    target = _BEFORE_REFRESH_TARGET.sub("", content, count=1)
    quote = target[:1]
    return target[1:].rstrip(" ").removesuffix(quote) if quote in ("'", '"') else target


def _read_unknown(value: str, found: Scan) -> None:
    """Some browser may know this attribute, so it is harmless only without an address."""
    for address in _LEAVES_THE_FOLDER.findall(value):
        read_address(address, Use.OTHER, found)
