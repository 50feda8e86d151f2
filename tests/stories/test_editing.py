from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.core.items import Item
from briefd.core.stories import Story, Told
from briefd.stories.editing import ranked_stories, remembered_texts

NOW = datetime(2026, 3, 10, 7, tzinfo=UTC)
FIRE = Item(
    "Courier",
    "Fire at Velmora port injures 12 workers",
    "A fire at a grain warehouse in the port of Velmora injured 12 workers on Monday, officials said.",
)
FIRE_REWORDED = Item(
    "Herald",
    "Twelve hurt in Velmora warehouse blaze",
    "Twelve workers were injured when a blaze swept through a grain warehouse at Velmora port.",
)
CHESS = Item(
    "Courier", "Teenager takes chess title", "A schoolgirl from Ostrel is the national chess champion."
)
FIRE_ZH = Item("晨报", "临川港仓库起火 12名工人受伤", "临川港一座粮食仓库周一发生火灾，造成12名工人受伤。")
FIRE_ZH_REWORDED = Item(
    "晚报", "临川港粮仓发生火灾，十二人受伤", "周一，临川港的粮食仓库突发大火，共有十二名工人受伤。"
)
CHESS_ZH = Item("晨报", "少女夺得全国象棋冠军", "一名中学生周一在决赛中获胜。")


def groups(*items: Item) -> list[list[int]]:
    return sorted(sorted(story.items) for story in ranked_stories(items, [], "", NOW))


def told(*items: Item, days_ago: int = 1) -> Told:
    links = [item.url for item in items if item.url]
    return Told(NOW - timedelta(days=days_ago), items[0].title, "", remembered_texts(items), links)


def recalled(item: Item, *memory: Told) -> Story:
    (story,) = ranked_stories([item], memory, "", NOW)
    return story


def order(items: list[Item], interests: str = "") -> list[int]:
    return [min(story.items) for story in ranked_stories(items, [], interests, NOW)]


def test_two_outlets_reports_are_one_story() -> None:
    assert groups(FIRE, FIRE_REWORDED) == [[0, 1]]
    assert groups(FIRE, CHESS, FIRE_ZH, CHESS_ZH, FIRE_ZH_REWORDED) == [[0], [1], [2, 4], [3]]


def test_a_link_joins_items_of_different_sources_only() -> None:
    link = "https://example.org/a"
    assert groups(Item("a", "Apples", "", link), Item("b", "Trains", "", link + "/?utm_source=b")) == [[0, 1]]
    assert groups(Item("a", "Apples", "", link), Item("a", "Trains", "", link)) == [[0], [1]]


@pytest.mark.parametrize(
    ("title", "text", "fillings", "sources"),
    [
        ("Firmware {}", "Firmware {} is out for all routers.", ("3.1", "3.2"), "aa"),
        (
            "{} reports record quarterly earnings",
            "Shares of {} rose on record earnings.",
            ("Norvex", "Talmar"),
            "ab",
        ),
        ("{} Reports Record Quarterly Earnings", "", ("Norvex", "Talmar"), "ab"),
        ("{}公司发布第三季度财报", "{}公司第三季度营收创下新高。", ("星河", "远帆"), "ab"),
    ],
)
def test_one_template_filled_in_twice_is_two_stories(title, text, fillings, sources) -> None:
    items = [
        Item(s, title.format(each), text.format(each)) for s, each in zip(sources, fillings, strict=True)
    ]
    assert groups(*items) == [[0], [1]]
    assert not recalled(items[1], told(items[0])).is_repeat


def test_boilerplate_and_markup_join_nothing() -> None:
    footer = (
        "Our journalism depends on generous readers across the valley region. Become a member this winter."
    )
    rest = (
        "![photo](https://example.org/img/large/photo.jpg)\n\nAttached: https://example.org/audio/daily.mp3"
    )
    items = [Item("a", title, f"{footer}\n{rest}") for title in ("Bridge opens", "Choir tours")]
    assert groups(*items) == [[0], [1]]
    assert not recalled(items[1], told(items[0])).is_repeat


def test_the_most_central_item_comes_first_and_the_least_like_it_next() -> None:
    aside = Item("Post", "Velmora warehouse blaze: neighbours describe smoke", "Grain burned at the port.")
    (story,) = ranked_stories([aside, FIRE, FIRE_REWORDED], [], "", NOW)
    assert story.items[1] == 0


def test_hundreds_of_copies_are_one_story() -> None:
    assert len(groups(*(Item(f"outlet {number}", FIRE.title, FIRE.text) for number in range(300)))) == 1


@pytest.mark.parametrize(
    ("first", "copy"),
    [
        (FIRE, Item("Herald", FIRE.title, FIRE.text + " Continue reading at The Herald")),
        (FIRE, FIRE_REWORDED),
        (FIRE_ZH, FIRE_ZH_REWORDED),
        (
            Item("a", "Norvex buys Talmar for $2.5 billion", "Chipmaker Norvex agreed to buy rival Talmar."),
            Item(
                "b", "Norvex to acquire Talmar in $2.5bn deal", "Norvex is buying Talmar, a rival chipmaker."
            ),
        ),
    ],
)
def test_another_outlets_copy_is_a_repeat(first: Item, copy: Item) -> None:
    story = recalled(copy, told(first), told(CHESS))
    assert (story.told, story.is_repeat) == (told(first), True)


@pytest.mark.parametrize(
    ("first", "title", "text"),
    [
        (FIRE, "Fire at Velmora port injures 19 workers", FIRE.text.replace("12", "19")),
        (FIRE, FIRE.title, FIRE.text + " The warehouse belongs to Dunmarrow."),
        (FIRE, "Worker dies after Velmora port fire", FIRE.text),
        (FIRE, "Arrest over Velmora port fire", FIRE.text),
        (FIRE_ZH, "临川港仓库火灾伤者增至19人", FIRE_ZH.text.replace("12", "19")),
        (FIRE_ZH, "临川港仓库火灾一名工人被捕", FIRE_ZH.text),
        (FIRE_ZH, "赵明德视察临川港起火仓库", FIRE_ZH.text),
    ],
)
def test_a_development_is_an_update(first: Item, title: str, text: str) -> None:
    story = recalled(Item("Post", title, text), told(first))
    assert (story.told, story.is_repeat) == (told(first), False)


def test_all_tellings_count_and_the_latest_is_given() -> None:
    later = told(
        Item("Post", "Arrest over Velmora port fire", "Police arrested a guard of the grain warehouse.")
    )
    story = recalled(FIRE_REWORDED, told(FIRE, days_ago=3), later)
    assert (story.told, story.is_repeat) == (later, True)


def test_new_text_at_a_told_link_is_no_repeat() -> None:
    link = "https://example.org/status"
    assert not recalled(
        Item("a", CHESS.title, CHESS.text, link), told(Item("a", FIRE.title, "", link))
    ).is_repeat


def test_repeats_come_last() -> None:
    stories = ranked_stories([FIRE, FIRE_REWORDED, CHESS], [told(FIRE)], "port fires", NOW)
    assert [story.is_repeat for story in stories] == [False, True]


def test_what_is_remembered_is_bounded() -> None:
    items = [Item("a", f"{number} " + "title " * 500, "text " * 9000) for number in range(50)]
    assert sum(map(len, remembered_texts(items))) < 30_000


def test_without_interests_outlets_and_age_decide() -> None:
    old = Item("a", "Bridge opens", "", published=(NOW - timedelta(days=5)).isoformat())
    new = Item("a", "Choir tours", "", published=NOW.isoformat())
    assert order([old, CHESS, new, FIRE, FIRE_REWORDED]) == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("interests", "refused", "wanted"),
    [
        ("Chip design. No crypto.", "Cryptocurrency exchange opens", "Faster chips"),
        ("chips, not interested in sport or celebrities", "Celebrity weds", "Faster chips"),
        ("Less about sport, more about AI", "Sports day", "AI writes"),
        ("Energy except oil", "Oil well found", "Energy bills"),
        ("I don't want politics, sport or gossip. I like trains", "Gossip column", "Train timetable"),
        ("Technology (no crypto), energy", "Crypto boom", "Energy bills"),
        ("AI, but no AI art", "AI art show", "AI writes"),
        ("关注芯片，不要加密货币", "加密货币大涨", "新款芯片问世"),
        ("对体育不感兴趣，喜欢芯片", "体育盛会开幕", "新款芯片问世"),
        ("我不想看体育和娱乐新闻。芯片", "娱乐圈动态", "新款芯片问世"),
    ],
)
def test_interests_raise_and_refusals_lower(interests: str, refused: str, wanted: str) -> None:
    assert order(
        [Item("a", title, "") for title in (refused, "Officials said nothing", wanted)], interests
    ) == [2, 1, 0]


TEXTS = st.text(max_size=30) | st.sampled_from([FIRE.text, FIRE_ZH.text, "no (", "1.2.3 million", "\ud800"])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.builds(Item, st.sampled_from("ab"), TEXTS, TEXTS, st.none() | TEXTS), max_size=6), TEXTS)
def test_every_item_is_in_exactly_one_story(items: list[Item], interests: str) -> None:
    stories = ranked_stories(items, [told(item) for item in items[:2]], interests, NOW)
    assert sorted(position for story in stories for position in story.items) == list(range(len(items)))
