"""Whatever a source holds ends in items or in a named cause."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.core.html_text import html_text
from briefd.net.document import Document, Unreadable
from briefd.sources.parsing.documents import parse_document
from briefd.sources.parsing.found import Label

NAMES = [
    "item",
    "entry",
    "title",
    "link",
    "guid",
    "description",
    "content",
    "pubDate",
    "links",
    "a",
    "td",
    "sup",
]
PIECES = [
    *(form.format(name) for name in NAMES for form in ("<{}>", "</{}>", '<{} href="//[" colspan="²"/>')),
    *("<![CDATA[", "]]>", "<!--", "&", "&#xD800;", "&lt;b&gt;", "<", "\0", "word", "http://e.org/?utm_id=1"),
]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
FRAMES = [
    "<rss><channel><item>{}</item><item><title>Sound</title></item></channel></rss>",
    '<feed xmlns="http://www.w3.org/2005/Atom"><entry>{}</entry></feed>',
    "<html><body>{}</body></html>",
    '{{"version": "https://jsonfeed.org/version/1", "items": [{{"content_html": "{}"}}]}}',
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from(FRAMES), MARKUP, st.binary(max_size=4), st.sampled_from([b"", b"", b"PK\3\4", b"%PDF-"])
)
def test_parsing_raises_nothing_but_a_named_cause(frame, markup, noise, magic):
    with suppress(Unreadable):
        found = parse_document(Document(magic + frame.format(markup).encode() + noise), Label("s", "p", "t"))
        assert all(
            each.item.title and "\0" not in each.item.title for each in found.entries + found.documents
        )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["x", "n", " ", "<", ">", "$", "1", "<b>b</b>", "<br>", "+"]), max_size=12))
def test_no_bracket_swallows_the_words_after_it(pieces):
    assert html_text(f"<p>{''.join(pieces)} the end</p>", "")[0].endswith("the end")
