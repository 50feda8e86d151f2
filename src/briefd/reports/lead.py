"""What a model's own text leads with, for the subject of a message."""

from briefd.core.html_text import parse_html
from briefd.core.text import one_line
from briefd.reports.markdown import to_html

_HTML_READ = 200_000
_MARKDOWN_READ = 5_000
# A heading with a link is a story's. Others may be a section's, and the first of all is the page's title.
_PLACES = ("article :is(h1, h2, h3), :is(h2, h3):has(a)", "h2, h3", "p, li", "h1")


def lead_of(text: str, *, is_html: bool) -> str | None:
    page = parse_html(text[:_HTML_READ] if is_html else to_html(text[:_MARKDOWN_READ]))
    found = (one_line(element.text()) for place in _PLACES for element in page.css(place))
    return next(filter(None, found), None)
