"""Reading the `key: value` lines of a chart block."""

import re
from dataclasses import dataclass

from briefd.core.text import one_line

QUOTES = "\"'`*“”‘’ "
_KEYS = {
    **dict.fromkeys(("type", "kind", "chart", "charttype", "类型"), "type"),
    **dict.fromkeys(("table", "source", "表", "表格"), "table"),
    **dict.fromkeys(("x", "xaxis", "xcolumn", "category"), "x"),
    **dict.fromkeys(("y", "yaxis", "ycolumn", "ycolumns", "series", "columns"), "y"),
    **dict.fromkeys(("title", "caption", "标题"), "title"),
}
# Code decides these, so nothing is lost without them.
_PASSED_OVER = {
    "xlabel",
    "ylabel",
    "color",
    "colour",
    "colors",
    "colours",
    "legend",
    "unit",
    "width",
    "height",
}
_PAIR = re.compile(r"""[\s"'*-]*+(\w[\w -]{0,20}+)["'*]*+\s*+[:=：](.*)""")
# Where several keys share a line, as in JSON.
_NEXT_KEY = re.compile(r"""[,;](?= {0,3}["']?(?:type|table|x|y|title|data|values|labels)["']? ?[:=])""")
_LONGEST_BLOCK = 5000
_LONGEST_TITLE = 200
_ONLY_KEYS = "Give only type, table, x, y and title: the values and the rows come from the table."


class BadChart(Exception):
    """Its message tells the model how to mend the block."""


@dataclass(frozen=True)
class Request:
    type: str = ""
    table: str = ""
    x: str = ""
    y: str = ""
    title: str = ""


def read_request(content: str) -> Request:
    if len(content) > _LONGEST_BLOCK:
        raise BadChart(f"It is too long. {_ONLY_KEYS}")
    given: dict[str, str] = {}
    key = None
    lines = _NEXT_KEY.sub("\n", content.strip().removeprefix("{").removesuffix("}")).split("\n")
    for line in filter(None, map(str.strip, lines)):
        pair = _PAIR.fullmatch(line)
        name = re.sub(r"[ _-]", "", pair[1].lower()) if pair else ""
        if pair and name in _KEYS:
            key = _KEYS[name]
            given[key] = pair[2].strip().removesuffix(",")
        elif key in ("x", "y") and not pair and line.startswith(("- ", '"', "]")):
            given[key] = f"{given[key]}, {line.removeprefix('- ')}".strip(", ")
        elif name not in _PASSED_OVER and not line.startswith("#"):
            raise BadChart(f"It has the line “{one_line(line, 60)}”. {_ONLY_KEYS}")
    title = one_line(_unquoted(given.pop("title", "")))
    if len(title) > _LONGEST_TITLE:
        raise BadChart(f"Its title has over {_LONGEST_TITLE} characters. Shorten it.")
    return Request(**given, title=title)


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" and text[0] not in text[1:-1]
    return text[1:-1] if is_quoted else text
