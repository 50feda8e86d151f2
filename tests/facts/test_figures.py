import pytest

from briefd.core.facts import SourceText, Support
from briefd.facts.evidence import Evidence


def checked(report, source):
    return [(fact.text, fact.support) for fact in Evidence([SourceText("news", source)]).check(report)]


def cases(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


SAME = cases("""
    1.2bn | 1,200 million
    12亿 | $1.2B
    1.5万亿 | 1.5 trillion
    3万5千 | 35,000
    三万五 | 35k
    3万5000 | 35,000
    1亿2000万 | 120 million
    两百 | 200
    一百零五 | 105
    两千万 | 20 million
    一万二千三百 | 12,300
    三点五亿 | 350 million
    twelve | 12
    12 | a dozen
    24 | two dozen
    twenty-five | 25
    two and a half million | 2.5m
    half a million | 500,000
    three hundred and twenty thousand | 320,000
    two thousand five hundred | 2,500
    one million two hundred thousand | 1.2m
    1,000,000 | a million
    百分之十五 | 15%
    百分之三点五 | 3.5 per cent
    fifteen percent | 15%
    三成 | 30%
    三成五 | 35%
    八折 | 20% off
    8.5折 | 15% off
    50% | half
    １２３４ | 1,234
    １５％ | 15%
    21st | twenty-first
    3rd | 第三
    1,234.5 | 1.234,5
    1,234 | 1 234
    1,234 | 1\u202f234
    1,234,567 | 1.234.567
    1,234,567 | 12,34,567
    3.5% | 3,5 %
    1,234 | Der Umsatz ist auf 1.234 gestiegen und das ist gut
    2.5 billion | 2,5 Milliarden
    5m | 5 metres
    5m | 5 million
    -3.2% | fell 3.2%
    0.5 | .5
    3.50 | 3.5
    26 December | 2026-12-26
    December 26, 2026 | 2026-12-26T07:00:00Z
    12月26日 | Dec. 26th
    二〇二六年十二月二十六日 | 26 December 2026
    2026-12-26 | 26.12.2026
    12/26/2026 | 26 Dec 2026
    26 December 2026 | on 26 December. Saturday 2 January 2026
    December 2026 | 2026-12-26
    26th | 2026-12-26
    2026 | 2026-12-26
    9月 | in September
    25 December | December 23-25
    3pm | 15:00
    15:00 | 下午3点
    3:30 p.m. | 下午三点半
    7am | 2026-12-26T07:00:00+01:00
    12pm | noon
    1990s | the '90s
    20世纪90年代 | the 1990s
    2026 | the 2025-26 season
    20 | two decades
    3.12 | Python 3.12.1
    3.12.1 | v3.12.1
    GPT-5 | GPT 5
    H100 | h100
    one in five | 五分之一
    20% | one in five
    0.25 | 25 basis points
    a million | 1m
    1 | 一人
    11 | 十一人
""")
ROUNDED = cases("""
    about 6,800 | 6,760
    6,800 | 6,760
    6.8 thousand | 6,760
    1.2 million | 1,234,567
    more than 6,700 | 6,760
    more than $6,000 | $6,760
    nearly 7,000 | 6,760
    约6800 | 6,760
    6700多 | 6,760
    123万 | 1,234,567
    13% | 12.7%
    近七成 | 68%
    two-thirds | 66%
    the 1990s | 1994
""")
DIFFERENT = cases("""
    7,670 | 6,760
    6,700 | 6,760
    about 6,900 | 6,760
    more than 6,800 | 6,760
    nearly 6,700 | 6,760
    120 | 123
    1.3 million | 1,234,567
    1.2 million | 1.2 billion
    1.2亿 | 1.2 billion
    $5m | $5
    5 million | 5
    2020 | 2019
    15% | 15 people
    15 people | 15%
    +3.2% | -3.2%
    thirteen | 12
    三百人 | 200
    27 December | 2026-12-26
    26 November | 2026-12-26
    26 December 2025 | 2026-12-26, as in 2025
    26 people | 2026-12-26
    3am | 15:00
    Python 3.1 | Python 3.10
    Python 3.10 | Python 3.1
    Python 3.1 | Python 3.12
    3.12.2 | 3.12.1
    GPT-6 | GPT-5 has 6 modes
    H200 | H100 and A200
    100 chips | H100
    4711 | https://example.org/4711
    12345678901234567891 | 12345678901234567890
""")


@pytest.mark.parametrize(("figure", "source"), SAME)
def test_a_figure_is_found_by_its_value(figure, source) -> None:
    assert checked(f"It was {figure}.", source) == [(figure, Support.STATED)]


@pytest.mark.parametrize(("figure", "source"), ROUNDED)
def test_honest_rounding_passes(figure, source) -> None:
    assert [support for _, support in checked(f"It was {figure}.", source)] == [Support.ROUNDED]


@pytest.mark.parametrize(("figure", "source"), DIFFERENT)
def test_another_value_is_not_found(figure, source) -> None:
    assert [support for _, support in checked(f"It was {figure}.", source)] == [Support.NOT_FOUND]


@pytest.mark.parametrize(
    ("report", "source"),
    cases("""
        It costs 3-5 million | between 3 million and 5 million
        From 3 million to 5 million | 3 to 5 million
        需要300万至500万 | $3-5m
        Up 10-15% | from 10% to 15%
        In 2025-26 | 2025/2026
        On 24-26 December | from 2026-12-24 to 2026-12-26
        12月24日至26日 | December 24 to December 26
        Open 9-11am | 09:00 to 11:00
    """),
)
def test_both_ends_of_a_range_are_found(report, source) -> None:
    assert [support for _, support in checked(report, source)] == [Support.STATED] * 2


@pytest.mark.parametrize(
    "report",
    [
        "1. Harbour news\n2) Rail news\n#3 Air news\n一、港口\n（二）铁路\n十一、航空\n12 | Road news",
        "统一标准，一些人担心万一出事，十分重要，千万不要，一五一十，周三，数十万人，百姓，三三两两",
        "See https://example.org/2026/12?id=77, example.com/45 or write to desk24@example.org.",
        "The port reopened [1] and trains ran[2, 3].",
        "Top 5 today: three stories and 12 headlines. 今日10条新闻",
        "One of them may march first, for half of Q3, 24/7.",
        "Two men spoke in the past 24 hours.",
        "A family of four from the town left.",
        "双十一，三星，四个方面",
        "Relevance: 4/5. Importance: 8 out of 10\nscore: 0.92\nFerries | 7/10\n评分：4/5",
        "Week 52\n第52周，阅读约需2分钟",
        "Story 1: Ferries\nParagraph 12 follows.\n第3条：港口\n新闻4：铁路",
    ],
)
def test_what_is_no_figure_is_not_returned(report) -> None:
    assert checked(report, "Nothing happened.") == []


@pytest.mark.parametrize(
    ("report", "source", "figure"),
    [
        ("Three workers were hurt in the fire.", "The fire hurt two workers.", "Three"),
        ("火灾造成三人受伤。", "火灾中有两人受伤。", "三"),
        ("Seven workers were hurt in the fire.", "The fire was put out.", "Seven"),
    ],
)
def test_a_wrong_small_count_is_not_found(report, source, figure) -> None:
    assert checked(report, source) == [(figure, Support.NOT_FOUND)]


def test_large_sources_do_not_make_every_round_number_pass() -> None:
    source = " ".join(f"Ship {number} docked." for number in range(6001, 8000, 2))
    source += " The museum had 6,760 visitors."
    assert checked("The museum had about 6,800 visitors.", source) == [("6,800", Support.ROUNDED)]
    assert checked("The museum had about 7,300 visitors.", source) == [("7,300", Support.NOT_FOUND)]


def test_a_number_in_an_unrelated_item_does_not_hide_a_changed_one() -> None:
    evidence = Evidence(
        [
            SourceText("city", "The harbour fire hurt 12 workers."),
            SourceText("sport", "United scored 13 goals."),
        ]
    )
    [fact] = evidence.check("The harbour fire hurt 13 workers.")
    assert (fact.is_found, fact.source) == (False, "city")


@pytest.mark.parametrize(
    ("heading", "right", "wrong", "source"),
    [
        ("Company | Revenue (€m)", "912", "921", "Nordchip's revenue rose to €912 million."),
        ("In billions\nCompany | Revenue", "1.2", "2.1", "Nordchip's revenue rose to $1,234 million."),
        ("公司 | 营收（亿元）", "91.2", "92.1", "Nordchip营收91.2亿元。"),
    ],
)
def test_a_table_may_give_its_scale_in_the_heading(heading, right, wrong, source) -> None:
    facts = checked(f"{heading}\nNordchip | {right}\nNordchip | {wrong}\nIt was {right}.", source)
    assert [support is Support.NOT_FOUND for _, support in facts] == [False, True, True]


def test_a_games_score_is_a_figure() -> None:
    assert checked("Score: 31-17", "It ended 31-14.")[-1] == ("17", Support.NOT_FOUND)
