"""What a Word paragraph or run inherits from its style, and the numbers of lists."""

import re
from collections import defaultdict

from briefd.sources.parsing.office.archive import Element

# Such as {"strike": "true", "outlineLvl": "0"}.
Properties = dict[str, str]

_HEADING = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_WANTED = ("pStyle", "rStyle", "strike", "dstrike", "vanish", "vertAlign", "position", "outlineLvl", "numPr")
_LEVELS = 9
_NUMBER = re.compile(r"%([1-9])")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def value_of(element: Element, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else str(found.get("val", default))


class Styles:
    def __init__(self, definitions: list[Element]) -> None:
        self._definitions = {style.get("styleId"): style for style in definitions}
        self._resolved: dict[str, Properties] = {"": {}}

    def properties(self, element: Element) -> Properties:
        """Those of a paragraph or a run."""
        own = _own_properties(element)
        return self._of_style(own.get("pStyle") or own.get("rStyle", "")) | own

    def _of_style(self, key: str) -> Properties:
        if key not in self._resolved:
            # Ends a circle of styles that are based on each other.
            self._resolved[key] = {}
            style = self._definitions.get(key)
            inherited = self._of_style(value_of(style, "basedOn"))
            heading = _HEADING.fullmatch(value_of(style, "name", key))
            level = {"outlineLvl": str(int(heading[1] or 1) - 1)} if heading else {}
            self._resolved[key] = inherited | level | ({} if style is None else _own_properties(style))
        return self._resolved[key]


def _own_properties(element: Element) -> Properties:
    properties = {}
    for group in element.iterchildren("pPr", "rPr"):
        for entry in group.iterchildren(*_WANTED):
            for setting in entry if entry.tag == "numPr" else [entry]:
                properties[setting.tag] = setting.get("val", "true")
    return properties


class Numbering:
    def __init__(self, definitions: list[Element]) -> None:
        self._schemes = {
            entry.get("abstractNumId"): entry for entry in definitions if entry.tag == "abstractNum"
        }
        self._lists = {entry.get("numId"): entry for entry in definitions if entry.tag == "num"}
        # Lists of one scheme count on from each other, unless one says where it starts.
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def next_label(self, key: str, depth: int) -> str:
        """Such as "-", "3." or "2.1(a)"."""
        entry = self._lists.get(key)
        if entry is None or not 0 <= depth < _LEVELS:
            return "-"
        level, counts = self._level(entry, depth), self._counts[value_of(entry, "abstractNumId")]
        restart = value_of(entry, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (key, depth) not in self._started:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else int(value_of(level, "start", "1"))
        self._started.add((key, depth))
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        if value_of(level, "numFmt", "decimal") == "bullet":
            return "-"

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            shown = self._level(entry, at)
            return _spelled(counts.get(at, int(value_of(shown, "start", "1"))), value_of(shown, "numFmt"))

        return _NUMBER.sub(number, value_of(level, "lvlText", "-")[:100])

    def _level(self, entry: Element, depth: int) -> Element:
        own = entry.find(f"lvlOverride[@ilvl='{depth}']/lvl")
        scheme = self._schemes.get(value_of(entry, "abstractNumId"))
        return own if own is not None or scheme is None else scheme.find(f"lvl[@ilvl='{depth}']")


def _spelled(number: int, style: str) -> str:
    if style == "none":
        return ""
    if not 0 < number < 4000 or not style.endswith(("Letter", "Roman")):
        return str(number)
    text = ""
    if style.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
