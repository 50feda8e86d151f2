import pytest

from briefd.core.gap_words import describe_gaps
from tests.support.site import rss

PROSE = "".join(
    f"<p>Paragraph {number} explains how suppliers register before they bid, and who answers questions.</p>"
    for number in range(6)
)
SUMMARY = "From Monday the first ferry leaves at six, half an hour earlier."


def page(content: str) -> str:
    notice = '<div class="cookie-bar">We use cookies.<button>Accept</button></div>'
    return (
        f'<!doctype html><html><head><title>Harbour</title></head><body>{notice}<nav><a href="/">Home</a></nav>'
        f"<main>{content}</main><aside><a href=/top>Most read</a></aside><footer>Visitors: 7</footer></body></html>"
    )


def card(plan: str, price: int) -> str:
    amount = f'<span class="currency">$</span><span class="amount">{price}</span><span>/user/month</span>'
    return (
        f'<div class="plan-card"><h3>{plan}</h3><div class="price">{amount}</div><ul><li>SSO</li></ul></div>'
    )


def post(day: int, title: str) -> str:
    return (
        f'<article><a href="/news/{day}"><h2>{title}</h2></a><time>2026-12-{day}</time><p>More.</p></article>'
    )


@pytest.fixture(params=["source", "full_text"])
def text_of(request, read, site):
    def text_of(html: str) -> str:
        url = site.serve("/page", html)
        if request.param == "full_text":
            url = site.serve("/a", rss([{"title": "Harbour", "link": url}]))
        return read({"url": url, "full_text": True}).items[0].text.replace(site.url, "")

    return text_of


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (card("Pro", 29) + card("Team", 79), "Pro\n\n$29/user/month\n\n- SSO\n\nTeam\n\n$79/user/month"),
        (
            '<ul><li><a href="/t/0">Dredging</a><li><a href="/t/1">Ropes</a></ul>',
            "- [Dredging](/t/0)\n- [Ropes](/t/1)",
        ),
        (
            post(10, "Charts") + post(20, "Berlin"),
            "[Charts](/news/10)\n\n2026-12-10\n\nMore.\n\n[Berlin](/news/20)",
        ),
        (
            '<p>Bids close on <time datetime="2027-01-05">5 January 2027</time>.</p>',
            "close on 5 January 2027.",
        ),
        ("<div><span class=name>API</span><span class=state>Degraded</span></div>", "API Degraded"),
        ("<p>It holds 10<sup>6</sup> l for <del>$39</del> $29.</p>", "10^6 l for ~~$39~~ $29."),
    ],
    ids=["prices", "links", "posts", "time", "status", "inline"],
)
def test_a_page_keeps_what_is_no_prose_and_loses_its_frame(text_of, content, text):
    found = text_of(page(f"<h1>Harbour</h1>{content}{PROSE}"))
    assert text in found
    assert not any(words in found for words in ("cookies", "Home", "Most read", "Visitors"))


@pytest.mark.parametrize(
    "body",
    [
        "<div><h3>Pro</h3><footer>39 a month</footer></div><div><h3>Team plan</h3><footer>79 a month</footer></div>",
        "<h3>Pro</h3><footer>$39 a month</footer>",
        "<article>Kettle</article><aside>39 a month</aside>",
        '<div class="has-cookie-banner"><p>We use cookies.</p><p>39 a month</p></div>',
        '<h1>City</h1><div id="nav"><a href="/">Home</a><div><p>39 a month</p></div>',
        '<h1>City</h1><nav><a href="/1">Parking permits now cost 39 a month</a></nav>',
        '<h1>Notes</h1><section id="cookie-handling">We use signed cookies, at 39 a month.</section>',
        "<header><input type=password></header><main>39 a month</main>",
        '<script src="a.js"/><p>39 a month</p><script>x()</script>',
        f"<main><article>{PROSE}</article><article><table><td class=share>39 a month</table></article></main>",
        "Loading<noscript><p>39 a month</p></noscript>",
    ],
)
def test_what_only_looks_like_the_frame_is_kept(text_of, body):
    assert "39 a month" in text_of(f"<html><body><p>Harbour</p>{body}</body></html>")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<h1>We value your privacy</h1><p>We and our partners use cookies.</p>", "asks for consent"),
        ("<nav><a href=/>Home</a></nav><div id=root></div><script src=a.js></script>", "without its scripts"),
        ("<div id=root>Loading...</div>", "without its scripts"),
    ],
)
def test_a_page_with_nothing_behind_its_notice_is_down(read, site, body, message):
    assert message in read(site.serve("/a", f"<html><title>Daily</title>{body}</html>")).coverage[0].error


def test_a_login_form_among_links_is_down(read, site):
    links = "".join(f'<li><a href="/help/{n}">Help with signing in, part {n}</a>' for n in range(12))
    assert (
        "login page"
        in read(site.serve("/a", page(f"<input type=password><ul>{links}</ul>"))).coverage[0].error
    )


def test_a_page_that_grows_past_the_limit_as_text_is_down(read, site):
    rows = f"<tr>{('<td rowspan=50>' + 'x' * 490) * 80}{'<tr>' * 49}" * 50
    assert "limit of 20 MB" in read(site.serve("/a", page(f"<table>{rows}</table>"))).coverage[0].error


def test_a_page_that_is_all_frame_is_kept(text_of):
    assert text_of('<html><base href="/docs/"><nav><a href="a">Guide</a></nav></html>') == "[Guide](/docs/a)"


def test_a_new_link_in_a_list_is_news(read, site):
    source = {"url": site.serve("/a", page(f'{PROSE}<ul><li><a href="/1">Ropes</a></ul>')), "only_new": True}
    read(source, publish=True)
    assert read(source).items == []
    site.serve("/a", page(f'{PROSE}<ul><li><a href="/1">Ropes</a><li><a href="/2">Cleaning</a></ul>'))
    assert "[Cleaning]" in read(source).items[0].text


def article_of(read, site, html):
    feed = rss([{"title": "Ferry news", "link": site.serve("/page", html), "description": SUMMARY}])
    gathered = read({"url": site.serve("/a", feed), "full_text": True})
    return gathered.items[0].text, " ".join(describe_gaps(gathered.gaps))


def test_an_article_is_found_among_unmarked_boxes(read, site):
    menu = "<div>" + "".join(f'<a href="/{n}">Section {n}</a>' for n in range(30)) + "</div>"
    story = f'<div class="story"><p>{SUMMARY}</p>{PROSE}<div class="share">Share this</div></div>'
    text, gaps = article_of(read, site, f"<html><body>{menu}<div>{story}</div></body></html>")
    assert (text.count(SUMMARY), "Paragraph 5" in text, gaps) == (1, True, "")
    assert "Section" not in text and "Share" not in text


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Before you continue", "We value you."),
        ("Harbour", "We and our 847 partners use cookies to store information on a device. " * 30),
        ("Harbour", "Please enable JavaScript."),
        ("港口", "请登录后查看全文"),
    ],
    ids=["title", "long", "scripts", "Chinese"],
)
def test_a_wall_leaves_the_summary_and_is_a_gap(read, site, title, words):
    text, gaps = article_of(read, site, f"<html><title>{title}</title><body><p>{words}</p></body></html>")
    assert text == SUMMARY
    assert "asks for consent" in gaps


def test_an_article_about_cookies_is_no_wall(read, site):
    assert article_of(read, site, page("<h1>Ferry news</h1><p>Cookies are now sold on board.</p>"))[1] == ""


def test_a_page_that_says_something_else_never_replaces_the_summary(read, site):
    assert article_of(read, site, page("<p>Uw privacy telt.</p>")) == (f"{SUMMARY}\n\nUw privacy telt.", "")


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Downloads</h1><nav>{}</nav>",
        "<h1>Status</h1><footer>{}</footer>",
        "<main><h1>News</h1><p>Welcome</p></main><aside>{}</aside>",
    ],
)
def test_a_page_that_is_nearly_all_frame_is_new_when_that_changes(read, site, body):
    for link in ("<a href=/1>Ropes</a>", "<a href=/2>Buoys</a>"):
        source = {"url": site.serve("/a", f"<html><body>{body.format(link)}</body></html>"), "only_new": True}
        assert len(read(source, publish=True).items) == 1


def test_a_garbled_article_is_a_gap_and_the_summary_stays(read, site):
    article = f"<html><body><p>{'渡轮从周一起提前半小时开船。' * 30}</p></body></html>".encode("gbk")
    link = site.serve("/page", article, content_type="text/html; charset=utf-8")
    feed = rss([{"title": "Harbour", "link": link, "description": SUMMARY}])
    gathered = read({"url": site.serve("/a", feed), "full_text": True})
    assert gathered.items[0].text == SUMMARY and "encoding" in describe_gaps(gathered.gaps)[0]
