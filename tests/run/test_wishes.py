"""Standing wishes, from `tell` to ranking, choosing and writing."""

import pytest

from briefd.core.items import Item
from briefd.core.wishes import Example
from briefd.stories.interests import read_wish
from briefd.stories.openings import openings_of
from briefd.stories.ranking import interest_scores
from tests.run.shorthand import BAD_KEY
from tests.support.provider import say
from tests.support.site import rss

TITLES = [
    "Bitcoin falls after exchange outage",
    "Harbour ferry gets electric engines",
    "Glacier survey finds thinner ice",
    "芯片工厂下月投产",
]


@pytest.fixture
def ranked(home):
    home.write(
        "feed.xml",
        rss([{"title": title, "link": f"https://a.example/{n}"} for n, title in enumerate(TITLES)]),
    )

    def ranked(*wishes, **keys):
        home.task(instruction=None, top=4, sources=[{"path": "feed.xml"}], **keys)
        for wish in wishes:
            assert home.cli("tell", "brief", wish).code == 0
        shown = home.cli("stories", "brief").out
        return sorted(range(len(TITLES)), key=lambda n: shown.index(TITLES[n]))

    return ranked


def test_wishes_are_kept_listed_and_forgotten(home):
    file = home.write("tasks/brief.toml", '# Mine\ninstruction = "Write."\n\n[[sources]]\npath = "a.txt"\n')
    before = file.read_text()
    home.cli("tell", "brief", "less", "crypto")
    home.cli("tell", "brief", 'say "why"\nit matters')
    assert home.cli("tell", "brief", "Less crypto").out == '1. say "why" it matters\n2. Less crypto\n'
    assert home.json("tell", "brief", "--forget", 1) == [{"number": 1, "text": "Less crypto"}]
    for mistake in (("--forget", 2), ("--forget", 0), (" ",), ("x" * 301,), ("more", "--forget", 1)):
        assert home.cli("tell", "brief", *mistake).code == 2
    assert home.json("tell", "brief", "--forget", 1) == [] and file.read_text() == before


@pytest.mark.parametrize(
    ("wishes", "interests", "first", "last"),
    [
        (["less crypto", "more on glaciers"], None, 2, 0),
        (["多看芯片"], "No crypto", 3, 0),
        (["less crypto"], "Crypto, ferries", 1, 0),
        (["more crypto", "no ferries"], "No crypto", 0, 1),
        (
            [
                Example("No more ice on the glacier, without doubt", is_wanted=True).as_wish(),
                Example("Bitcoin exchange is sold", is_wanted=False).as_wish(),
            ],
            None,
            2,
            0,
        ),
    ],
)
def test_a_wish_moves_stories(ranked, wishes, interests, first, last):
    order = ranked(*wishes, interests=interests)
    assert (order[0], order[-1]) == (first, last)


def test_less_like_this_takes_the_place_of_more(home):
    home.task()
    for is_wanted in (True, False):
        home.cli("tell", "brief", Example("Ice thins", is_wanted).as_wish())
    assert home.cli("tell", "brief").out == '1. Less like this: "Ice thins"\n'


@pytest.mark.parametrize("kind", [{"top": 2}, {"each": "Sum it up."}, {"instruction": "Write."}])
def test_every_request_has_the_wish(home, provider, ranked, kind):
    home.task(**{"instruction": None, "sources": [{"path": "feed.xml"}], **kind})
    home.cli("tell", "brief", "plain words, please")
    provider.respond = lambda seen: say("1, 2" if "<headlines>" in str(seen.messages) else "A summary.")
    assert home.run()["status"] == "succeeded"
    assert all("plain words, please" in str(vars(request)) for request in provider.requests)


def test_why_lists_a_new_wish(home, provider):
    home.task(wishes=["a wish that has stood for so long that it fills the line"])
    provider.script(say("A report."), BAD_KEY)
    home.run()
    home.cli("tell", "brief", "less crypto")
    home.run()
    assert 'task.wishes: added "less crypto"' in home.cli("why").out


@pytest.mark.parametrize(
    "wish",
    [
        *(
            "too much crypto",
            "stop showing me crypto",
            "Hide crypto",
            "enough about crypto",
            "drop the bitcoin",
        ),
        *(
            "fewer articles about crypto, thanks",
            "less crypto from now on",
            "I'd like less crypto",
            "cut down on crypto",
        ),
        *(
            "加密货币太多了",
            "别再给我看加密货币了",
            "减少加密货币的新闻",
            "少放点加密货币",
            "少点加密货币吧",
            "不要再推比特币了",
        ),
    ],
)
def test_a_refusal_in_everyday_words(wish):
    said = read_wish(wish)
    assert said.wanted == [] and {("bitcoin",), ("比特", "特币")} & {*said.unwanted}


@pytest.mark.parametrize(
    "wish", ["I'm interested in glaciers", "focus on glaciers", "more glaciers, less fuss"]
)
def test_a_request_in_everyday_words(wish):
    assert read_wish(wish).wanted == [("glacier",)]


def test_a_wish_that_code_cannot_read_moves_nothing_and_tell_says_so(home, ranked):
    assert ranked("glaciers, ugh") == ranked()
    assert "move down" in home.cli("tell", "brief", "too much crypto").err
    assert 'say "more X"' in home.cli("tell", "brief", "glaciers, ugh").err


def test_less_like_this_goes_by_the_subject_before_a_stock_phrase():
    titles = ["Bitcoin miners move north", "Money pours in for flood victims", "Otters return"]
    openings = openings_of([Item("Post", title, "") for title in titles])
    wish = Example("Bitcoin surges past record as money pours in", is_wanted=False).as_wish()
    subject, phrase, other = interest_scores(openings, "", [wish])
    assert subject < phrase < other
