"""`items`, and `select` and `ignore` without `watch`."""

import pytest

from briefd.core.items import LeftOut
from tests.support.site import article


@pytest.fixture
def serve(site):
    def serve(body, head=""):
        return site.serve(
            "/news/", f"<!doctype html><html><head><title>News</title>{head}</head><body>{body}"
        )

    return serve


@pytest.fixture
def entries(read, serve, site):
    """The title, path and day of each."""

    def entries(body, selector, head="", **keys):
        gathered = read({"url": serve(body, head), "items": selector, **keys}, publish=True)
        assert not gathered.gaps
        return [
            (item.title, item.url.removeprefix(site.url), item.published and item.published[:10])
            for item in gathered.items
        ]

    return entries


@pytest.mark.parametrize(
    ("selector", "body"),
    [
        ("a", "<a href=b><span>Dec 3, 2026</span><h3>Bridge reopens</h3><p>At last.</p></a>"),
        ("li a", "<ul><li><a href=b>Bridge reopens</a> <span>2026-12-03</span></li></ul>"),
        ("li", "<ul><li>3 December 2026: <a href='b?utm_source=list'>Bridge reopens</a></li></ul>"),
        (
            "li",
            "<ul><li><a href=b title='Bridge reopens'>Bridge re...</a><span>2026年12月3日</span></li></ul>",
        ),
        ("h2", "<div><time datetime=2026-12-03>Thursday</time><h2><a href=b>Bridge reopens</a></h2></div>"),
        (
            "tr",
            "<table><tr><th>Date<th>No<th>Title<th>"
            "<tr><td>03.12.2026<td>T-17<td>Bridge reopens<td><a href=b>PDF</a></table>",
        ),
        (
            ".post",
            "<div class=post><a href=/tag/roads>Roads</a><strong>Bridge reopens</strong>"
            "<p>It closed on 5 May 2024 for repairs.</p><p>Posted on 3 Dec 2026</p><a href=b>Read more</a></div>",
        ),
        (
            "li",
            "<ul><li>2026<ul><li><a href=b>Bridge reopens</a> 2026-12-03"
            "<ul><li><a href=/tag/roads>roads</a></li></ul></li></ul></li></ul>",
        ),
        ("a", "<div><a href=b><img src=b.png alt=Photo></a><a href=b>Bridge reopens</a> 2026-12-03</div>"),
        (".more", "<div><h3>Bridge reopens</h3><p>2026-12-03</p><a class=more href=b>Read more</a></div>"),
    ],
    ids=[
        "a card",
        "a bare link",
        "a point",
        "a cut title",
        "a heading",
        "a row",
        "read more",
        "nested",
        "picture",
        "button",
    ],
)
def test_an_entry_has_its_title_link_and_date(entries, selector, body):
    assert entries(body, selector) == [("Bridge reopens", "/news/b", "2026-12-03")]


def test_a_short_link_is_the_title_of_its_row_unless_it_is_a_number(entries):
    rows = "<table><tr><td><a href=a>Cook</a><td>Kingston upon Hull<tr><td><a href=b>T-17</a><td>Road works</table>"
    assert entries(rows, "tr") == [("Cook", "/news/a", None), ("Road works", "/news/b", None)]


def test_links_follow_the_base(entries):
    assert entries("<a href=b>Bridge</a>", "a", "<base href=/press/>") == [("Bridge", "/press/b", None)]


def test_a_changelog_has_an_entry_for_each_heading(read, serve, site):
    log = "<h2 id=v2>2.0</h2><h3>Fixed</h3><ul><li>A crash <a href=/pull/7>#7</a></ul><h2 id=v1>1.0</h2><p>First"
    new, old = read({"url": serve(log), "items": "h2"}).items
    assert (new.title, new.url, old.text) == ("2.0", f"{site.url}/news/#v2", "First")
    assert "A crash" in new.text


def test_entries_without_links_are_told_apart(entries):
    assert len(entries("<li>Pool closed on Monday<li>Gym closed on Monday", "li")) == 2
    [(title, _, _)] = entries(
        "<li>Sauna closed on Monday<li>Pool closed on Monday<li>Gym closed on Monday", "li"
    )
    assert title == "Sauna closed on Monday"


@pytest.mark.parametrize("title", ["<a href=b>Bridge reopens today</a>", "<h3>Bridge reopens today</h3>"])
@pytest.mark.parametrize(
    ("young", "old"),
    [
        ("3 hours ago", "2 days ago"),
        ("yesterday", "3 December 2026"),
        ("vor 5 Minuten", "vor 2 Tagen"),
        ("3小时前 阅读 12", "2天前 阅读 3400"),
        ("No comments · 9 views", "14 comments · 1.2k views"),
        ("New", ""),
        ("<time datetime=2026-12-03T09:00Z>1h</time>", "<time datetime=2026-12-03T09:00Z>Dec 3</time>"),
    ],
)
def test_an_entry_does_not_become_new_as_it_ages(entries, title, young, old):
    assert entries(f"<li>{title} <span>{young}</span>", "li")
    assert entries(f"<li>{title} <span>{old}</span>", "li") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<a href=b>Weekly bulletin</a> 2026-12-03", "<a href=b>Weekly bulletin</a> 2026-12-10"),
        ("<a href=b>Firmware 3.1</a>", "<a href=b>Firmware 3.2</a>"),
        ("Water off for 3 hours", "Water off for 5 hours"),
        ("<a href=a>Council meeting</a>", "<a href=b>Council meeting</a>"),
    ],
)
def test_an_entry_that_says_something_else_is_new(entries, old, new):
    entries(f"<li>{old}", "li")
    assert len(entries(f"<li>{new}", "li")) == 1


def test_select_says_where_the_list_is(entries):
    body = "<ul><li><a href=a>About</a></ul><ul id=news><li><a href=b>Bridge</a></ul>"
    assert entries(body, "li", select="#news") == [("Bridge", "/news/b", None)]


def test_max_age_and_max_items_go_by_the_dates(read, serve):
    days = {"Old": "2001-01-01", "Later": "2101-01-01", "Last": "2102-01-01"}
    url = serve("".join(f"<li><a href={name}>{name}</a> {day}" for name, day in days.items()))
    gathered = read({"url": url, "items": "li", "max_age": "7d", "max_items": 1})
    assert [item.title for item in gathered.items] == ["Last"]
    assert gathered.coverage[0].left_out == {LeftOut.TOO_OLD: 1, LeftOut.OVER_MAX_ITEMS: 1}


def test_full_text_fetches_articles_and_not_the_list_again(read, serve, site):
    site.serve("/news/b", article("The first bus crossed at six."))
    url = serve("<li><a href=b>Bridge reopens</a><li>Pool closed on Monday")
    bridge, pool = read({"url": url, "items": "li", "full_text": True}).items
    assert "The first bus crossed at six." in bridge.text
    assert "Bridge" not in pool.text


def test_select_and_ignore_shape_a_page_that_is_not_watched(read, serve):
    url = serve("<p>Welcome</p><div id=fares><p>Day pass: $8</p><p>412 people are looking</p></div>")
    [item] = read({"url": url, "select": "#fares", "ignore": ["People are looking"]}).items
    assert item.text == "Day pass: $8"


def test_an_ignored_line_does_not_make_a_page_new(read, serve):
    def new_items(visitors):
        url = serve(f"<p>Day pass: $8</p><p>Visitors: {visitors}</p>")
        return read({"url": url, "only_new": True, "ignore": ["Visitors"]}, publish=True).items

    assert new_items(1)
    assert not new_items(2)


def test_ignore_takes_one_field_of_minified_json(read, site):
    [item] = read({"url": site.serve("/a.json", '{"served":"09:00","usd":5.50}'), "ignore": ["served"]}).items
    assert item.text == '{"usd": 5.50}'


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        (
            {"select": ".fraes"},
            'select = ".fraes" matches nothing. The page "News" has, with the number of matches: .fares (1)',
        ),
        ({"items": ".fraes"}, 'items = ".fraes" matches nothing'),
        ({"select": "#app"}, "perhaps a script fills it in"),
        ({"select": "#app", "watch": True}, "perhaps a script fills it in"),
        ({"ignore": ["pass"]}, "ignore leaves nothing of it"),
    ],
)
def test_a_source_of_which_nothing_is_left_is_down(read, serve, keys, reason):
    url = serve("<p class=fares>Day pass: $8</p><div id=app></div>")
    assert reason in read({"url": url, **keys}).coverage[0].error


def test_a_selector_is_for_pages(read, site):
    [source] = read({"url": site.serve("/a.json", '{"usd":5}'), "select": "usd"}).coverage
    assert "select works on a web page" in source.error


@pytest.mark.parametrize("key", ["select", "items"])
def test_invalid_css_is_refused_when_the_task_loads(home, key):
    home.task(sources=[{"path": "page.html", key: "div[class="}])
    checked = home.cli("check")
    assert checked.code
    assert '"div[class=" is no valid CSS selector' in " ".join((checked.out + checked.err).split())
