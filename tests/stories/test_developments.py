"""News in few words: reversals, look-alikes and refused topics."""

from datetime import UTC, datetime

import pytest

from briefd.core.items import Item
from briefd.core.stories import Told
from briefd.stories.editing import ranked_stories, remembered_texts
from briefd.stories.ranking import REFUSED

NOW = datetime(2026, 12, 26, tzinfo=UTC)


def item(title, source="Wire", url=None):
    return Item(source, title, title, url)


def recalled(before, after):
    told = Told(NOW, before.title, "", remembered_texts([before]), [before.url or ""], [before.source])
    return ranked_stories([after], [told], "", NOW)[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Rail union calls strike for Friday", "Rail union calls off strike for Friday"),
        ("Council will close the harbour library", "Council will not close the harbour library"),
        ("Harbour bridge closed to traffic", "Harbour bridge open to traffic again"),
        ("Hikers missing on Mount Arlo", "Missing hikers found safe on Mount Arlo"),
        ("北京发布暴雪橙色预警", "北京解除暴雪橙色预警"),
    ],
)
@pytest.mark.parametrize("source", ["Wire", "Post"])
def test_a_reversal_is_no_repeat(before, after, source):
    assert not recalled(item(before), item(after, source)).is_repeat


def test_an_outlet_that_changes_one_word_of_its_own_story_has_news():
    before, after = item("Shares steady on Monday"), "Shares steady on Wednesday"
    assert not recalled(before, item(after)).is_repeat
    assert recalled(before, item(before.title)).is_repeat


def test_a_link_that_all_entries_share_makes_no_update():
    link = "https://example.org/news"
    assert recalled(item("Tidal station opens", url=link), item("Otters return", url=link)).told is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "Central Bank of Norway holds interest rates at 2%",
            "Central Bank of England holds interest rates at 4%",
        ),
        (
            "Magnitude 6.8 earthquake strikes northern Japan",
            "Magnitude 6.1 earthquake strikes southern Chile",
        ),
        ("四川泸定发生6.2级地震", "云南大理发生5.1级地震"),
    ],
)
def test_another_name_with_another_figure_is_another_story(one, other):
    assert len(ranked_stories([item(one), item(other, "Post")], [], "", NOW)) == 2
    assert recalled(item(one), item(other, "Post")).told is None


@pytest.mark.parametrize(
    ("interests", "title"),
    [
        ("No crypto.", "Bitcoin hits a record"),
        ("不要加密货币", "比特币创新高"),
        ("No sports", "Tennis final"),
    ],
)
def test_a_refused_topic_covers_its_usual_members(interests, title):
    assert ranked_stories([item(title)], [], interests, NOW)[0].score < REFUSED
