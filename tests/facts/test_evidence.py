import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from briefd.core.facts import Fact, FactKind, SourceText, Support
from briefd.facts.evidence import Evidence

MUSEUM = SourceText(
    "city",
    "The zoo has 45 keepers. The museum had 6,760 visitors in 2026. Its new wing holds 45 paintings.",
    "https://example.org/museum",
)
PIECES = [
    *"0123456789,.:-/%$ \t\n|;\"'“”[]…()+−İ²٣①ß\0\r\ud800",
    *"一二两十百千万亿零〇点成折年月日分之多",
    *[
        "December ",
        "may ",
        "twenty",
        " million",
        "half a ",
        " and ",
        "third",
        "pm",
        "GPT-",
        "v",
        "th",
        "s",
        "2026",
    ],
    *["000", "9" * 400, " to ", "total ", "about ", "bn", "the ships ", "年代", "百分之", "## "],
]


def test_a_found_figure_shows_the_passage_that_fits_its_sentence() -> None:
    assert Evidence([MUSEUM]).check("Good news. The wing shows 45 paintings.") == [
        Fact(
            FactKind.FIGURE,
            "45",
            "The wing shows 45 paintings.",
            Support.STATED,
            "Its new wing holds 45 paintings.",
            "city",
            "https://example.org/museum",
        )
    ]


@pytest.mark.parametrize("report", ["The museum drew 7,670 visitors.", "博物馆接待了7670名游客。"])
def test_a_figure_that_is_not_found_shows_the_nearest_passage(report) -> None:
    [fact] = Evidence([MUSEUM]).check(report)
    assert (fact.is_found, fact.passage) == (False, "The museum had 6,760 visitors in 2026.")


def test_no_passage_is_shown_where_none_is_near() -> None:
    [fact] = Evidence([MUSEUM]).check("Exports reached 48,500 tonnes.")
    assert (fact.is_found, fact.passage, fact.source) == (False, None, None)


def test_facts_come_in_order_and_once_a_line() -> None:
    facts = Evidence([MUSEUM]).check('45 and 45, "its new wing holds", 6,760\n45 again')
    assert [fact.text for fact in facts] == ["45", "its new wing holds", "6,760", "45"]


def test_more_readings_leave_the_first_evidence_as_it_was() -> None:
    first = Evidence([MUSEUM])
    second = first.with_more([SourceText("web_fetch", "Tickets cost 18 euros.")])
    assert [fact.source for fact in second.check("45 keepers, 18 euros")] == ["city", "web_fetch"]
    assert not first.check("It is 18 euros")[0].is_found


def test_threads_get_the_same_facts() -> None:
    evidence = Evidence(iter([MUSEUM] * 200))
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(evidence.check, ["The museum had 6,760 or 7,670 visitors."] * 8))
    assert [[fact.is_found for fact in facts] for facts in results] == [[True, False]] * 8


def test_a_long_sentence_is_shown_around_its_figure() -> None:
    text = f"{'word ' * 500}6,760 {'word ' * 500}"
    [fact] = Evidence([SourceText("news", text)]).check(text)
    assert "6,760" in fact.context
    assert "6,760" in fact.passage


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_facts_that_can_be_marked_and_shown(seed) -> None:
    chance = random.Random(seed)
    for _ in range(200):
        source, report = ("".join(chance.choices(PIECES, k=chance.randrange(60))) for _ in range(2))
        evidence = Evidence([SourceText("odd", source, is_table=chance.random() < 0.5)])
        for fact in evidence.check(f"{report}\n{source}"):
            assert fact.text
            assert fact.text in report or fact.text in source
            for shown in (fact.context, fact.passage or ""):
                assert len(shown) <= 240
                assert "\n" not in shown


def test_large_sources_give_the_same_passage_however_often_they_are_checked() -> None:
    filler = SourceText("log", f"The gate opened 45 times{' and then it closed' * 30}. " * 400)
    evidence = Evidence([filler, MUSEUM])
    passages = {evidence.check(f"The wing {verb} 45 paintings.")[0].passage for verb in "bcdefg"}
    assert passages == {"Its new wing holds 45 paintings."}


def test_the_nearest_passage_has_such_a_figure_although_the_headline_shares_more_words() -> None:
    source = (
        "Council approves tram extension\nThe vote was close. The line will carry 6,760 passengers a day."
    )
    (fact,) = Evidence([SourceText("news", source)]).check(
        "Council approves tram extension: 7,670 passengers"
    )
    assert fact.passage == "The line will carry 6,760 passengers a day."
