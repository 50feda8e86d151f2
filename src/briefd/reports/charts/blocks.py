"""Where a model's text asks for a chart, or tries to draw one itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import accumulate

from briefd.reports.answers.fences import Fence

_DRAWING_LABELS = {
    "chartjs",
    "chart.js",
    "echarts",
    "plotly",
    "vega",
    "vega-lite",
    "vegalite",
    "xychart-beta",
}
_PLAIN_LABELS = {"", "yaml", "yml", "json", "toml", "text", "txt"}
_CHART_LABEL = re.compile(r"(?:bar|line)?[-_]?chart(?![\w.])")
_DRAWING_CODE = re.compile(
    r"\bnew Chart\(|\bdatasets[\"']?\s*+:\s*+\[|\bplt\.(?:barh?|plot|pie)\(|\A\s*+(?:xychart|pie title)"
)
# Mermaid draws these too, and they are no charts of values.
_DIAGRAM = re.compile(r"\s*+(?:\w+Diagram|gantt|mindmap|timeline|(?:flowchart|graph)\b(?!.*\d\d))", re.DOTALL)
_NAMES_A_TYPE = re.compile(r"\btype\W{1,6}(?:bar|line)\b", re.IGNORECASE)
_NAMES_DATA = re.compile(r"\b(?:table|x|y)[\"']? ?[:=]", re.IGNORECASE)
_KEY_LINE = re.compile(r"[\s\"'*-]*+\w[\w -]{0,20}+[\"'*]*+ ?[:=：]")
# What puts a fence into a quotation or a list.
_NESTING = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)]) +(?=```|~~~))?")
_ON_ONE_LINE = re.compile(r"```chart\b([^`]*+)```\s*+", re.IGNORECASE)
_ELEMENT = re.compile(
    r"""<(pre|div)\s[^<>]{0,200}?class=["']?(?:language-)?(chart|mermaid)(?=["'>])[^<>]*+>([^<]*+)</\1>"""
    r"""|<pre>\s*+<code class=["'](?:language-)?(chart|mermaid)["']>([^<]*+)</code>\s*+</pre>"""
    r"|(?:<pre>\s*+)?```(chart|mermaid)\b([^`<]*+)```(?:\s*+</pre>)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    content: str
    # Code in a drawing language, with values of the model's own.
    is_code: bool = False
    # Whether it is called a chart block, and does not only look like one.
    is_labelled: bool = False


def blocks_in_markdown(text: str) -> Iterator[Block]:
    written = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in written)]
    lines = [_NESTING.sub("", line, count=1) for line in written]
    row = 0
    while row < len(lines):
        opening, end = Fence.of(lines[row]), row + 1
        block = None
        if short := _ON_ONE_LINE.fullmatch(lines[row]):
            block = Block(starts[row], starts[end] - 1, short[1], is_labelled=True)
        elif opening:
            inside, end = _fenced(lines, row, opening)
            block = _block(starts[row], starts[end] - 1, lines[row].strip("`~ \r"), "\n".join(inside))
        if block:
            yield block
        row = end


def blocks_in_page(page: str) -> Iterator[Block]:
    for found in _ELEMENT.finditer(page):
        label, content = [group for group in found.groups() if group is not None][-2:]
        # A page may have boxes of its own with this class.
        is_own_box = (found[1] or "").lower() == "div" and label == "chart" and not _is_a_request(content)
        block = _block(found.start(), found.end(), label, unescape(content))
        if block and not is_own_box:
            yield block


def _fenced(lines: list[str], row: int, opening: Fence) -> tuple[list[str], int]:
    """The lines inside, and the row after the block. A chart block that is left open ends with its keys."""
    is_a_chart, end = _CHART_LABEL.match(opening.label), row + 1
    while end < len(lines):
        fence = Fence.of(lines[end])
        if fence and fence.closes(opening):
            return lines[row + 1 : end], end + 1
        if fence and is_a_chart:
            break
        end += 1
    if is_a_chart:
        end = next((each for each in range(row + 1, end) if not _KEY_LINE.match(lines[each])), end)
    return lines[row + 1 : end], end


def _block(start: int, end: int, info: str, content: str) -> Block | None:
    label = info.lower().partition(" ")[0]
    is_labelled = bool(_CHART_LABEL.match(label))
    is_mermaid = label == "mermaid" and not _DIAGRAM.match(content)
    if is_mermaid or label in _DRAWING_LABELS or _DRAWING_CODE.search(content):
        return Block(start, end, content, is_code=True, is_labelled=is_labelled)
    if is_labelled:
        # As in "```chart line". A key in the block overrules it.
        kind = re.search("bar|line", info.lower())
        return Block(start, end, f"type: {kind[0]}\n{content}" if kind else content, is_labelled=True)
    return Block(start, end, content) if label in _PLAIN_LABELS and _is_a_request(content) else None


def _is_a_request(content: str) -> bool:
    return bool(_NAMES_A_TYPE.search(content) and _NAMES_DATA.search(content))
