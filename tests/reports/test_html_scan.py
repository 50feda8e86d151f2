"""No test here opens a page. `scan/test_chromium.py` does."""

from pathlib import Path

import pytest

from briefd.config.task import Task
from briefd.core.links import KnownLinks
from briefd.reports.checks import check_report
from briefd.reports.link_check import unknown_links

GIVEN = "https://news.example/a.png"
KNOWN = KnownLinks([GIVEN, "https://news.example/a?id=1&region=us"])
OTHER = "//made.example/x"
XHTML = "http://www.w3.org/1999/xhtml"
ORDINARY = sorted((Path(__file__).parent / "scan" / "ordinary").iterdir())


def check(text, name="a.html", *, known=KNOWN, markdown=False, **keys):
    task = Task(name="news", instruction="Write.", **keys)
    return " ".join(check_report(text, name, task, known, markdown=markdown))


def page(body):
    return f"<!doctype html><html><body>{body}</body></html>"


def image(body, prolog=""):
    return f'{prolog}<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'


@pytest.mark.parametrize("file", ORDINARY, ids=lambda file: file.name)
def test_ordinary_reports_pass(file):
    assert check(file.read_text(encoding="utf-8"), file.name) == ""


@pytest.mark.parametrize(
    "body",
    [
        "<!--><img src=§>-->",
        "<!--[if mso]><v:fill src=§ /><![endif]-->",
        '<noscript><p title="</noscript><img src=§>"></noscript>',
        "<noscript><img src=§></noscript>",
        "<div><template shadowrootmode=open><template><img src=§></template></template></div>",
        "<svg><style><!--</style><img src=§>--></style></svg>",
        '<svg><style>@im<!---->port<g/> "§";</style></svg>',
        '<style>@import/**/"§";</style>',
        '<style>@\\69mport "§";</style>',
        f"<style>p {{ background: image-set('{GIVEN}' 1x, '§' 2x) }}</style>",
        '<meta http-equiv=refresh content="0;url=§" content=9>',
        '<meta http-equiv=link content="<§>; rel=preload">',
        '<svg><rect mask="url(§)"/></svg>',
        '<svg><a><set attributeName="href" to="§"/></a></svg>',
        '<svg><a><animate attributeName="xlink:href" values="#a;§"/></a></svg>',
        '<math href="§"></math>',
        f'<a ping="{GIVEN}#a §">a</a>',
        '<new-thing loads="§">',
    ],
)
def test_an_address_is_found_wherever_a_browser_finds_it(body):
    text = page(body.replace("§", OTHER))
    assert unknown_links(text, "a.html", KNOWN, markdown=False) == [OTHER]
    assert check(text, known=None) == ""


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ('<link rel=stylesheet href="data:image/png,a">', "data:image/png,a"),
        ('<link rel=stylesheet href="#self">', "#self"),
        ('<style>@import url("data:,a");</style>', "data:,a"),
        ("""<style>@charset "a;@import 'b';";</style>""", "an @import in a string"),
        ("<style>@layer a /*;@import 'b';*/;</style>", "an @import in a string"),
        ('<style>@import "https://news.ex\\61mple/a.png";</style>', "or with escapes"),
        ('<style>@import "";</style>', "an empty @import"),
        ("<style>p { background: image-set(var(--a) 1x) }</style>", "var() inside image-set()"),
        ('<style>p { background: fetch("a") }</style>', "the CSS function fetch()"),
        ('<style>@include "a";</style>', "the CSS rule @include"),
        ("<style>p { background: url(a b) }</style>", "a malformed url()"),
        ("<style>p { a: u+aurl(#/*) }</style>", "a malformed url()"),
        (f"<style>p {{ width: calc({'1' * 5000}) }}</style>", "an endless number"),
        ('<img srcset="#a (,data:image/png,),a">', "brackets in a srcset"),
        (f'<base href="{GIVEN}">', "<base href>"),
        (f'<form action="{GIVEN}"><input name=a value=secret></form>', "a form"),
        ('<meta http-equiv=refresh content="0;mailto:a@b.example">', "mailto:a@b.example"),
    ],
    ids=lambda text: text[:50],
)
def test_what_could_reach_another_address_is_named(body, named):
    assert named in check(page(body), allow_scripts=True)
    assert check(page(body), known=None) == ""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", page('<svg><a><set attributeName="href" to="javascript:go()"/></a></svg>')),
        ("a.html", page('<a href="data:image/svg+xml,a">a</a>')),
        ("a.html", page('<p style="width: expression(go())">')),
        ("a.svg", image("<script>go()</script>")),
        ("a.svg", '<svg onload="go()"/>'),
        ("a.xml", f'<data><h:script xmlns:h="{XHTML}">go()</h:script></data>'),
        ("a.xml", f'<?xml-stylesheet type="text/xsl" href="{GIVEN}"?><data/>'),
        ("a.xhtml", f'<html xmlns="{XHTML}"><title><script>go()</script></title></html>'),
        ("a.rss", "<rss><description>&lt;img onerror='go()'&gt;</description></rss>"),
        ("a.md", "Text <img onerror=go()>"),
    ],
)
def test_every_format_needs_allow_scripts(name, text):
    assert "may not run scripts" in check(text, name, known=None)
    assert check(text, name, allow_scripts=True) == ""


def test_an_answer_is_checked_as_the_file_that_it_becomes():
    assert check(image("<rect/>"), "a.svg", markdown=True) == ""
    assert "may not run scripts" in check(image("<script/>"), "a.svg", markdown=True)
    for shown_as_text in ("a.html", "a.txt"):
        assert check(image("<script/>"), shown_as_text, markdown=True) == ""


def test_markdown_is_also_read_with_its_html_escaped():
    assert unknown_links(f"<!-- [a]({OTHER}) -->", "a.md", KNOWN, markdown=True) == [OTHER]


@pytest.mark.parametrize(
    "text",
    [
        image("", f'<?xml-stylesheet href="{OTHER}"?>'),
        image(f'<image xmlns:l="http://www.w3.org/1999/xlink" l:href="{OTHER}"/>'),
        image('<image href="&a;"/>', f'<!DOCTYPE svg [<!ENTITY a "{OTHER}">]>'),
        image('<image href="&sol;/made.example/x"/>', '<!DOCTYPE svg PUBLIC "a" "b">'),
        image(f"<style><![CDATA[@imp]]><g>/*</g>ort '{OTHER}';</style>"),
        f'<rss><enclosure url="{OTHER}"/></rss>',
        f"<rss>R&D <description><![CDATA[<p><img src='{OTHER}'>]]></description></rss>",
    ],
)
def test_xml_is_read_with_its_namespaces_entities_and_instructions(text):
    assert OTHER in unknown_links(text, "a.xml", KNOWN, markdown=False)


def test_a_malformed_feed_passes_since_no_browser_acts_on_it():
    assert check("<rss><title>R&D&nbsp;news</title></rss>", "a.rss") == ""


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.svg", image("<text>R&D</text>"), "not well-formed"),
        ("a.svg", image("", '<!DOCTYPE svg [<!ATTLIST svg onload CDATA "go()">]>'), "declares markup"),
        ("a.svg", image("&a;", '<!DOCTYPE svg [<!ENTITY a "&b;&b;">]>'), "declares markup"),
        ("a.svg", image("&a;", '<!DOCTYPE svg [<!ENTITY a SYSTEM "b">]>'), "declares markup"),
        ("a.svg", image("中", '<?xml version="1.0" encoding="GBK"?>'), "declare utf-8"),
        ("a.html", page("<meta charset=Shift_JIS>中"), "declare utf-8"),
        (
            "a.html",
            page('<meta http-equiv=content-type content="text/html; charset=big5">中'),
            "declare utf-8",
        ),
        ("a.html", page("\x1b$B"), "escape or null"),
        ("a.html", page("<select><style></select></style>"), "inside <select>"),
        ("a.html", page("<iframe>" * 9 + "</iframe>"), "deep inside"),
        ("a.html", page("<div>" * 100_000), "left open"),
        ("a.html", page("<div><!--</div>-->" * 100_000), "left open"),
        ("a.html", page("<svg><p></p>" + "<section/>" * 100_000), "left open"),
        ("a.html", page('<set attributeName="x href" to="a">'), "several names"),
        ("a.html", page("<li><dd>" * 100_000), "left open"),
        ("a.html", page("".join(f"<b a={n}>" for n in range(900)) + "<p>a" * 50_000), "left open"),
        ("a.html", page(f"<p {' '.join(f'a{n}' for n in range(100_000))}>"), "500 attributes"),
        ("a.html", page("".join(f"<body a{n}></body>" for n in range(100_000))), "500 attributes"),
    ],
    ids=lambda text: text[:50],
)
def test_what_cannot_be_read_with_certainty_is_sent_back(name, text, reason):
    assert reason in check(text, name, known=None)
    assert reason in check(text, name, allow_scripts=True)
    assert check(text, name, known=None, allow_scripts=True) == ""


@pytest.mark.parametrize(
    "body",
    [
        "<table>" + "<tr><td><p>a<td><b>b</b>" * 3000 + "</table>",
        "<svg>" + '<circle r="1"/>' * 3000 + "</svg>",
        "<div><span>unclosed</div>" * 300,
        f'<style>@import "{GIVEN}"; /* Fonts */ @import url({GIVEN}) screen;</style>',
        "<style>/* Needs no @import. */</style>",
        "<style>" + "@media all {" * 5000 + "</style>",
    ],
    ids=len,
)
def test_long_careless_or_unusual_pages_pass(body):
    assert check(page(body)) == ""
