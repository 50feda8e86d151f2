import json

import pytest

from briefd.core.links import KnownLinks
from briefd.reports.link_check import unknown_links

GIVEN = [
    "https://news.example/a",
    "https://news.example/b?id=1&region=us&copy=2",
    "https://wiki.example/Mercury_(planet)",
    "https://wiki.example/Acme_Inc.",
    "https://wiki.example/北京",
    "https://code.example/__init__.py",
    "https://bücher.example/neu/",
]
KNOWN = KnownLinks(GIVEN)
MADE_UP = "https://made.example/x"


@pytest.mark.parametrize(
    "markup",
    [
        "<a href={}>x</a>",
        '<img src="{}">',
        '<img srcset="https://news.example/a 1x, {} 2x">',
        '<video poster="{}">',
        '<form action="{}">',
        '<meta http-equiv="Refresh" content="0; URL={}">',
        '<p style="background: url({})">',
        '<p style="background: u\\72l({})">',
        "<style>@import '{}';</style>",
        '<style>p {{ background: url( "{}" ) }}</style>',
        "<p>See {}.</p>",
        "<p>见https://news.example/a和{}。</p>",
    ],
)
def test_a_page_is_searched_everywhere(markup):
    assert unknown_links(markup.format(MADE_UP), "a.html", KNOWN, markdown=False) == [MADE_UP]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    "text", ["[x]({})", "![x]({})", "[x][1]\n\n[1]: {}", "<{}>", "**{}**", '<a href="{}">']
)
def test_markdown_is_searched_everywhere(text, name):
    assert unknown_links(text.format(MADE_UP), name, KNOWN, markdown=True) == [MADE_UP]


def test_json_strings_are_decoded_first():
    text = json.dumps({"good": GIVEN, "bad": [f"See\n{MADE_UP}"]}).replace("/", "\\/")
    assert unknown_links(text, "a.json", KNOWN, markdown=False) == [MADE_UP]


@pytest.mark.parametrize("link", GIVEN)
@pytest.mark.parametrize(
    "text",
    [
        "{}",
        "{}.",
        "({}).",
        "{}, and",
        "{}?!",
        "{}(new)",
        "详见{}了解更多",
        "（{}）。",
        "_{}_",
        "{}'s view",
        "{}—yes",
    ],
)
@pytest.mark.parametrize(("name", "markdown"), [("a.html", False), ("a.html", True), ("a.txt", False)])
def test_a_given_link_passes_whatever_follows_it(link, text, name, markdown):
    assert unknown_links(text.format(link), name, KNOWN, markdown=markdown) == []


@pytest.mark.parametrize("link", GIVEN)
def test_a_given_link_passes_escaped_or_not(link):
    page = f'<a href="{link}">x</a><a href="{link.replace("&", "&amp;")}#top">x</a>'
    assert unknown_links(page, "a.html", KNOWN, markdown=False) == []
    assert unknown_links(f"[x]({link}) <{link}>", "a.md", KNOWN, markdown=True) == []


@pytest.mark.parametrize("more", ["bc", "/more", "/新闻", "?data=secret", ".html", "-2"])
def test_a_link_that_only_starts_like_a_given_one_is_unknown(more):
    link = f"https://news.example/a{more}"
    assert unknown_links(f"See {link}.", "a.md", KNOWN, markdown=True) == [link]


def test_relative_links_are_unknown():
    page = '<a href="story.html">x</a><img src="//cdn.example/a.png">'
    assert unknown_links(page, "a.html", KNOWN, markdown=False) == ["story.html", "//cdn.example/a.png"]


def test_what_leads_nowhere_needs_no_evidence():
    page = (
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0//EN" "http://www.w3.org/TR/xhtml1/DTD/strict.dtd">'
        '<html xmlns="http://www.w3.org/1999/xhtml"><a href="#top">x</a><a href="mailto:a@b.example">x</a>'
        '<img srcset="data:image/png;base64,AA 1x"><p style="fill: url(#shade)">'
        """<style>p { mask: url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>") }</style>"""
    )
    assert unknown_links(page, "a.html", KNOWN, markdown=False) == []


def test_a_source_set_may_end_in_a_million_commas():
    page = f'<img srcset="{MADE_UP} 1x{"," * 1_000_000}">'
    assert unknown_links(page, "a.html", KNOWN, markdown=False) == [MADE_UP]


def test_a_long_list_of_links_without_spaces_is_read_link_by_link():
    text = "https://news.example/a........" * 6000 + MADE_UP
    assert unknown_links(text, "a.txt", KNOWN, markdown=False) == [MADE_UP]
