import pytest

from briefd.core.html_text import html_text, html_words, plain_text
from briefd.core.links import absolute


def test_lists_and_tables_read_as_text():
    page = "<style>p {}</style><ul><li>\n<p>a</p><li>b</ul><table><tr><td>1<td>2<tr><td>3</table>"
    assert plain_text(page) == "• a\n• b\n\n1 | 2\n3"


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


@pytest.mark.parametrize(
    "text",
    [
        "for $p<n$ it falls",
        "a<b and c>d",
        "0<p and q>1",
        "if (i<len && j>0) {}",
        "Vec<T> and Box<Object>",
        "#include <stdio.h>",
        "mail <me@example.org>",
        "use the <script> tag",
        "x <3 y",
        "i<n and x=1 or y>2",
        "<?php echo 1 ?>",
        "</3",
        "the <table> and <img> tokens",
        "write <!-- to open one",
        'x<n we set k="2" and m>1',
        "Option<Table>, List<Link>",
        "a <- b <= c",
    ],
)
@pytest.mark.parametrize("around", ["{}", "<p><b>{}</b></p>", "<pre><code>{}</code></pre>"])
def test_a_bracket_that_opens_no_tag_is_text(around, text):
    assert html_text(around.format(text), "")[0] == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup> l, 2<sup>n + 1</sup>, 10<sup>−3</sup>", "10^6 l, 2^(n + 1), 10^−3"),
        ("1<sup>st</sup> Acme<sup>®</sup> in 2026<sup>[4]</sup>", "1st Acme® in 2026[4]"),
        ("CO<sub>2</sub>, x<sub>i</sub>, 101<sub>2</sub>", "CO2, x_i, 101_2"),
        ("<math><mfrac><mn>1</mn><msup><mn>10</mn> <mn>6</mn></msup></mfrac></math>", "1/(10^6)"),
        ("<del>$39 </del><ins>$29</ins> <s></s>", "~~$39~~ $29"),
        ('<span style="text-decoration: line-through">39</span>29', "~~39~~29"),
        ('on <time datetime="2027-01-05">5 January 2027</time>', "on 5 January 2027"),
        (
            '<time datetime="2027-01-05">Tuesday</time>, <time datetime="09:00"></time>',
            "Tuesday (2027-01-05), 09:00",
        ),
        ('<span class="plan">Pro</span><span class="price">29</span> <b>H</b><i>i</i>', "Pro 29 Hi"),
        ("<tr><td>12</td><td>34</td></tr>", "12 | 34"),
        ("<table><tr><td><p>1</p><td><div>2</div><div>3</div></table>", "1 | 2; 3"),
        (
            "<table><tr><td rowspan=2>N<td colspan=2>a<td>b<tr><td>1<td>2<td>3</table>",
            "N | a | | b\nN | 1 | 2 | 3",
        ),
        ("<ol start=3><li>a<li><p>b</p></ol><ul><li>c</ul>", "3. a\n4. b\n\n- c"),
        ('<a href="/a"><h2>Title</h2><p>Lead</p></a>on', "[Title Lead](https://e.org/a)\n\non"),
        ('<img src="i.png" alt="Map"><script>if (a<b) x("<p>")</script>a', "![Map](https://e.org/i.png)a"),
        (
            "<p hidden>a<o:p></o:p></p><video controls>b</video><my-card>c</my-card><br><br>d",
            "(hidden: a)\n\nbc\n\nd",
        ),
        ("10<sup>.5</sup>, log<sub>2</sub>8, x<sup>2</sup>3", "10^(.5), log2 8, x^2 3"),
        ("$3<sup>.499</sup>", "$3.499"),
        ('<b class="hover:line-through">9</b> <b class="no-line-through">8</b>', "9 8"),
        ("<script>//<![CDATA[\n//]]></script><p>a[b[0]]>1", "a[b[0]]>1"),
        ("Risk fell (P<alpha n=40) in those aged >65.", "Risk fell (P<alpha n=40) in those aged >65."),
        ("for $k<n d=3$ it is tight, and for $m>2$", "for $k<n d=3$ it is tight, and for $m>2$"),
        ("cp <source> <dest>; tool <input> <output>", "cp <source> <dest>; tool <input> <output>"),
        ("<a href=/a download>File</a><x-card id=3 />", "[File](https://e.org/a)"),
        ("https://e.org/?a=1&region=eu&copy=2 &copy;", "https://e.org/?a=1&region=eu&copy=2 ©"),
        ('USD <input readonly value="0.91"><input value="Search">', "USD 0.91"),
        ("no\x01\0 markup", "no markup"),
        ('<b class="gold-price">9</b> <b class="price-old">8</b>', "9 ~~8~~"),
        (
            '<![CDATA[<P>twice<BR>wrapped]]><a href="/?src=feed-17&ref=rss">x</a>',
            "twice\nwrapped[x](https://e.org/?src=feed-17)",
        ),
        ('<td>Web<td><i title="Outage"></i><td><svg><title>Slow</title></svg>', "Web | Outage | Slow"),
        (
            "$19<sup>99</sup> <sup>$</sup>29<sup>.50</sup> <a>No. 2</a><span>2026</span>",
            "$19.99 $29.50 No. 2 2026",
        ),
        ("One\nR&amp;D\n\n- 5", "One\nR&D\n\n- 5"),
        ("<p>before</p></body></html><p>after</p>", "before\n\nafter"),
        ("<div>" * 3000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_markup_keeps_its_meaning(html, text):
    assert html_text(html, "https://e.org/")[0] == text


def test_a_title_has_only_its_words():
    assert html_words('<a href="https://e.org">Q&amp;A</a>  <b>now</b>') == "Q&A now"


@pytest.mark.parametrize(
    ("given", "link"), [("a b", "https://e.org/a%20b"), ("mailto:a@e.org", None), ("//[", None), (" ", None)]
)
def test_a_link_is_a_web_address_or_nothing(given, link):
    assert absolute(given, "https://e.org/") == link
