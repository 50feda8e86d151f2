import pytest

from briefd.core.facts import Fact, FactKind, Support
from briefd.core.items import Item
from briefd.reports.headline_links import Headlines
from briefd.reports.marks import marked
from briefd.reports.prose import prose_of
from briefd.reports.showing import with_note, with_viewport


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        (
            "a.md",
            "7. It cost **$48**,500\n   in all.\n8. [Two](https://a.example/9)",
            ["It cost $48,500 in all.", "Two"],
        ),
        ("a.html", "<p><span>3</span><a>23,400 homes</a>", ["3 23,400 homes"]),
        ("a.md", "She said:\n\n> We will\n> never go.\n> — Mayor", ["She said:", "“We will never go.”"]),
        ("a.md", "In short:\n\n> Ferries are full.", ["In short:", "Ferries are full."]),
        ("a.md", 'Full <img width="640"> ferries', ["Full ferries"]),
        ("a.csv", 'a,b\r"x, y",7\r', ["a | b", "x, y | 7"]),
        ("a.md", "|a|b|\n|-|-|\n|31|42|", ["a | b", "31 | 42"]),
        (
            "a.md",
            '```python\nwait(30)\n```\nUse `"v 3"`.\n```\n12 up\n13 down\n```',
            ["Use v 3 .", "12 up", "13 down"],
        ),
        ("a.html", "<style>p{top:9px}</style><p title=8>A<sup>1</sup> <q>b</q><br>c", ["A[1] “b”", "c"]),
        ("a.html", "<div><span>12</span><span>34</span></div>", ["12 34"]),
        ("a.html", "<div>01</div><h2>A</h2><p>5 died</p><div>02</div><h2>B</h2>", ["A", "5 died", "B"]),
        ("a.html", "<table><tr><td>1<td>A<td>70<tr><td>2<td>B<td>3</table>", ["A | 70", "B | 3"]),
        ("a.svg", "<svg><text>1,500</text><text>25%</text><text>1,482</text></svg>", ["1,482"]),
        (
            "a.rss",
            "<item><guid>77</guid><description><![CDATA[<p>12 up</p>]]></description></item>",
            ["12 up"],
        ),
        ("a.json", '{"top_10": [{"id": 4, "sum": 1.50, "ok": true}], "n": 3}', ["sum: 1.50"]),
        ("a.csv", 'a,"1,200",300', ["a | 1,200 | 300"]),
    ],
)
def test_a_report_is_read_as_its_reader_sees_it(name, text, lines):
    assert list(filter(None, prose_of(text, name).text.splitlines())) == lines


@pytest.mark.parametrize(
    ("fragment", "fact", "expected"),
    [
        ("48,500 and 500.5 and 500.", "500", "48,500 and 500.5 and [500]."),
        ('<a href="/500" title="a>500">500</a>', "500", '<a href="/500" title="a>500">[500]</a>'),
        ("we <em>will</em> go &amp; see", "we will go & see", "[we ]<em>[will]</em>[ go &amp; see]"),
        ("often ten", "ten", "often [ten]"),
        ("共有500人", "500", "共有[500]人"),
    ],
)
def test_a_mark_covers_the_fact_and_nothing_else(fragment, fact, expected):
    assert with_marks(fragment, fact, context=fact) == expected


def with_marks(fragment, text, context):
    shown = marked(fragment, [Fact(FactKind.FIGURE, text, context, Support.NOT_FOUND)], "?")
    return shown.replace('<mark class="unsupported" title="?">', "[").replace("</mark>", "]")


def test_the_same_figure_in_another_sentence_is_not_marked():
    shown = with_marks("It fixes <b>31</b> bugs. The vote was 14-31 at 06:31.", "31", "It fixes 31 bugs.")
    assert shown == "It fixes <b>[31]</b> bugs. The vote was 14-31 at 06:31."


ITEMS = [
    Item(
        "Post",
        "Ferry [video]",
        "",
        "https://a.example/f_(1)",
        links=["https://maker.example/", "https://a.example/b"],
    ),
    Item("Post", "Bridge", "", "https://a.example/b"),
    Item("Wire", "Bridge", "", "https://b.example/b"),
    Item("Wire", "Wire", "", "https://b.example/"),
]


@pytest.mark.parametrize(
    "markdown",
    [
        "[Bridge](https://b.example/b#more)",
        "[Ferry [video]](https://a.example/f_(1))",
        "[Ferry video](https://maker.example)",
        "[Wire](https://b.example/b)",
        "[Bridge](#bridge)",
        "![Bridge](https://maker.example/) `[Bridge](https://maker.example/)`",
    ],
)
def test_a_right_link_is_left_alone(markdown):
    assert Headlines(ITEMS).corrected(markdown) == markdown


def test_a_wrong_link_is_corrected():
    corrected = Headlines(ITEMS).corrected('[*ferry* [Video]](https://a.example/b "More")')
    assert corrected == '[*ferry* [Video]](https://a.example/f_%281%29 "More")'


def test_a_note_and_a_viewport_go_where_a_browser_shows_them():
    page = '<html><!-- <body> --><style>/* <body> */</style><body class="a>b">Text'
    assert with_note(page, "A & B").endswith('">A &amp; B</p>Text')
    assert with_viewport(page).startswith('<html><meta name="viewport"')
    assert with_viewport(with_viewport(page)) == with_viewport(page)


def test_a_csv_whose_quote_is_never_closed_is_read_line_by_line():
    assert prose_of('a,b\n"x\n' + "some words,7\n" * 20_000, "a.csv").text.endswith("some words | 7")
