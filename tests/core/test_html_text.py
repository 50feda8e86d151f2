import pytest

from briefd.core.html_text import absolute, html_text, html_words, plain_text


def test_lists_and_tables_read_as_text():
    page = "<style>p {}</style><ul><li>\n<p>a</p><li>b</ul><table><tr><td>1<td>2<tr><td>3</table>"
    assert plain_text(page) == "• a\n\n• b\n\n1 | 2\n3"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('<a href="https://e.org/?a=1&region=2">Tides</a>', "Tides (https://e.org/?a=1&region=2)"),
        ('<a href="https://e.org/a">https://e.org/a</a>', "https://e.org/a"),
        ('<a href="javascript:x()">Go</a><img src="https://e.org/i.png" alt="i">', "Go"),
        ("<div><div>Title</div> <div>Outlet</div></div>", "Title\nOutlet"),
        ("<nav>Contents</nav><ul><li></li><li>a</li>after</ul>", "Contents\n\n• a\nafter"),
        ("<table><tr><th><th>Q1<th>Q2<tr><td>North<td><td>7</table>", "| Q1 | Q2\nNorth | | 7"),
        ("<p>Code:</p><pre>if a:\n  | b</pre>", "Code:\n\nif a:\n  | b"),
    ],
)
def test_a_reader_gets_words_and_addresses_without_markup(page, text):
    assert plain_text(page) == text


def test_a_model_gets_the_very_text_by_which_pages_are_remembered():
    page = (
        '<nav>Menu</nav><div>See <a href="/a">this</a>.</div><div><img src="i.png" alt="Map"></div>'
        "<ul><li>one<li><p>two</p></ul><table><tr><td>1<td>2</table>a<br><br>b<script>x()</script>"
    )
    assert html_text(page, "https://e.org/news/") == (
        "See [this](https://e.org/a).\n\n![Map](https://e.org/news/i.png)\n\n- one\n-\n\ntwo\n\n | 1 | 2\n\na\n\nb",
        ["https://e.org/a", "https://e.org/news/i.png"],
    )


def test_a_title_has_only_its_words():
    assert html_words('<a href="https://e.org">Q&amp;A</a>  <b>now</b>') == "Q&A now"


@pytest.mark.parametrize(
    ("given", "link"), [("a b", "https://e.org/a%20b"), ("mailto:a@e.org", None), ("//[", None), (" ", None)]
)
def test_a_link_is_a_web_address_or_nothing(given, link):
    assert absolute(given, "https://e.org/") == link
