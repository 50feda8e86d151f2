"""A report as the lines that its reader sees, so that two can be compared."""

from typing import TYPE_CHECKING

from briefd.core.html_text import parse_html, plain_text
from briefd.core.items import digest
from briefd.core.text import one_line
from briefd.reports.charts.figure import with_charts_as_tables
from briefd.reports.formats import Format
from briefd.reports.layout import without_index_link

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode


def lines_read(name: str, content: str) -> list[str]:
    """Of a page, one line a block, however its markup is wrapped. Any other report is read as it is."""
    if Format.of(name) is not Format.HTML:
        return content.splitlines()
    # `plain_text` is for chats, and would drop pictures, charts and some links.
    page = parse_html(with_charts_as_tables(without_index_link(content)))
    for image in page.css("img"):
        image.insert_after(_image_in_words(image))
    for anchor in page.css("a[href]"):
        _spell_out_target(anchor)
    for chart in page.css("svg:has(text)"):
        labels = (one_line(label.text()) for label in chart.css("text"))
        chart.insert_after(f" [chart: {', '.join(labels)}] ")
    return [line for line in plain_text(page.html or "").splitlines() if line]


def _image_in_words(image: "LexborNode") -> str:
    description, source = image.attrs.get("alt") or "", (image.attrs.get("src") or "").strip()
    place = f"embedded, {digest(source)[:8]}" if source.startswith("data:") else source
    return f" [image: {description} ({place})] "


def _spell_out_target(anchor: "LexborNode") -> None:
    target = (anchor.attrs.get("href") or "").strip()
    del anchor.attrs["href"]
    if target and target != anchor.text().strip():
        anchor.insert_after(f" ({target})")
