import tomllib

from tests.support.provider import say
from tests.support.site import Site, article, opml, rss


def written(home):
    return tomllib.loads((home.root / "tasks/news.toml").read_text())


def page(site, feed):
    link = f'<link rel="alternate" type="application/rss+xml" href="{feed}"></head>'
    return site.serve("/", article("Welcome.").replace("</head>", link))


def test_subscriptions_make_an_edited_brief(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.opml").write_text(opml({"One": "https://example.org/feed"}))
    home.cli("tasks", "new", "news", "--opml", "mine.opml", "--interests", "Chips.", "--language", "zh")
    sources = [{"opml": (tmp_path / "mine.opml").as_posix()}]
    assert written(home) == {"top": 10, "interests": "Chips.", "language": "zh", "sources": sources}


def test_an_instruction_implies_no_top_and_a_list_in_the_home_moves_with_it(home):
    file = home.write("lists/mine.opml", opml({"One": "https://example.org/feed"}))
    home.cli("tasks", "new", "news", "--opml", file, "--instruction", "Sum up.")
    assert written(home) == {"instruction": "Sum up.", "sources": [{"opml": "lists/mine.opml"}]}


def test_a_missing_list_is_refused(home):
    outcome = home.cli("tasks", "new", "news", "--opml", "absent.opml")
    assert "--opml absent.opml: there is no file" in outcome.err
    assert not (home.root / "tasks/news.toml").exists()


def test_a_sites_address_leads_to_its_feed(home, site):
    feed = site.serve("/posts", rss([]))
    outcome = home.cli("tasks", "new", "news", "--each", "Sum up.", "--source", page(site, "posts"))
    assert written(home)["sources"] == [{"url": feed}]
    assert f"declares the feed {feed}" in outcome.err


def test_a_site_is_kept_as_typed_if_it_or_its_feed_cannot_be_read(home, site):
    with Site() as private:
        typed = [page(site, private.serve("/posts", rss([]))), f"{site.url}/gone"]
        outcome = home.cli("tasks", "new", "news", "--top", 5, "--source", typed[0], "--source", typed[1])
        assert private.requests == []
    assert written(home)["sources"] == [{"url": address} for address in typed]
    assert outcome.err.count("kept as typed") == 2


def test_check_online_advises_the_feed_and_only_warns_of_an_optional_source(home, site, provider):
    feed = site.serve("/posts", rss([]))
    home.task(sources=[{"url": page(site, feed)}, {"url": f"{site.url}/gone", "optional": True}])
    provider.script(say("OK"))
    findings = home.json("check", "--online")["findings"]
    assert [finding["level"] for finding in findings] == ["warning", "warning"]
    assert f'set url = "{feed}"' in findings[1]["message"]
