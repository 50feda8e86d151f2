import pytest

from briefd.core.facts import FactKind, SourceText
from briefd.facts.evidence import Evidence

ENGLISH = SourceText(
    "news",
    "The mayor spoke at the port. \"We won't close the harbour, whatever the well-known critics say. "
    'It is illegal to stop the ships," she said.',
)
CHINESE = SourceText("晚报", "市长在港口表示：“无论外界如何评论，我们都不会关闭港口。”随后她离开了现场。")
DATE = SourceText("the date", "Saturday 26 December 2026, 07:00")


def quotations(report, *readings):
    facts = Evidence([*readings, DATE]).check(report)
    return [(fact.text, fact.is_found) for fact in facts if fact.kind is FactKind.QUOTATION]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»", "„“", "「」", "『』"])
@pytest.mark.parametrize(
    ("words", "is_found"), [("we won’t close the harbour", True), ("we won’t sell the harbour", False)]
)
def test_a_quotation_is_checked_in_any_marks(marks, words, is_found) -> None:
    assert quotations(f"She said {marks[0]}{words}{marks[1]} today.", ENGLISH) == [(words, is_found)]


@pytest.mark.parametrize(
    ("words", "is_found"),
    [
        ("WHATEVER the well known critics say!", True),
        ("critics say; it is illegal", True),
        ("We won't close … whatever the well-known critics say", True),
        ("We won't close the harbour... It is illegal", True),
        ("We won't close [the port], whatever the", True),
        ("[i]t is illegal to stop", True),
        ("It is illegal … close the harbour", False),
        ("legal to stop the ships", False),
        ("We won't close whatever the critics say", False),
    ],
)
def test_a_quotation_matches_word_for_word_apart_from_marked_omissions(words, is_found) -> None:
    assert quotations(f"She said “{words}”.", ENGLISH) == [(words, is_found)]


@pytest.mark.parametrize(
    ("words", "is_found"), [("我们都不会关闭港口", True), ("我们明天就会关闭港口", False)]
)
def test_a_chinese_quotation_is_checked(words, is_found) -> None:
    assert quotations(f"市长说：“{words}”。", CHINESE) == [(words, is_found)]


@pytest.mark.parametrize(
    "report",
    [
        'She called it "a bad idea" and the rest of them "worse".',
        "The mayor's aides and the workers' union don't like the ships' noise.",
        'A 27" screen is better than the old 24" one.',
        "In the '90s there were more of the dockers' strikes.",
        "市长称之为“新港计划”。",
    ],
)
def test_short_phrases_apostrophes_and_inch_marks_are_no_quotations(report) -> None:
    assert quotations(report, ENGLISH, CHINESE) == []


@pytest.mark.parametrize(
    ("report", "readings"),
    [
        (
            "市长说：“我们绝对不会关闭港口”。",
            [ENGLISH, SourceText("the instruction", "请用中文写一份简报。")],
        ),
        (
            'The mayor said "we will not close the port".',
            [CHINESE, SourceText("the instruction", "Sum up the news.")],
        ),
        ("Sie sagte: „Wir werden den Hafen nicht schließen“.", [ENGLISH]),
        (
            'She said "we will not close it".',
            [SourceText("Zeitung", "Wir werden den Hafen nicht schließen.")],
        ),
    ],
)
def test_a_translated_quotation_is_not_returned(report, readings) -> None:
    assert quotations(report, *readings) == []


def test_a_changed_quotation_is_caught_among_sources_in_two_languages() -> None:
    words = "we won't close the airport, whatever critics say"
    assert quotations(f'She said "{words}".', ENGLISH, CHINESE) == [(words, False)]


def test_a_quotation_does_not_run_across_two_readings() -> None:
    readings = SourceText("one", "It is the end"), SourceText("other", "of the line for us")
    assert quotations('"the end of the line"', *readings) == [("the end of the line", False)]


def test_a_source_may_name_the_speaker_between_two_sentences() -> None:
    source = SourceText("news", '"The port is open," the mayor said. "Ships are welcome."')
    words = "The port is open. Ships are welcome."
    assert quotations(f'She said: "{words}"', source) == [(words, True)]
