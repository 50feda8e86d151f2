import pytest

from briefd.core.text import counted, one_line, printable, safe_name, suggestion, whole_characters


def test_what_a_terminal_would_obey_is_replaced():
    assert printable("a\x1b[2J\u202eb\r\n\t汉") == "a\ufffd[2J\ufffdb\n\t汉"


def test_a_line_keeps_to_its_limit_with_the_ellipsis():
    assert [one_line("one\n  two", limit) for limit in (7, 6)] == ["one two", "one t…"]


def test_halves_of_a_character_are_joined_or_replaced():
    assert whole_characters("\ud83c" + "\udf89 \ud83c") == "🎉 \ufffd"


def test_a_made_up_name_cannot_forge_a_log_line():
    assert [safe_name(name) for name in ("a b\nc", "", "x" * 99)] == ["a_b_c", "_", "x" * 64]


def test_counts_agree_with_their_nouns():
    assert [counted(number, "run") for number in (0, 1, 1200)] == ["0 runs", "1 run", "1,200 runs"]


@pytest.mark.parametrize(
    ("choices", "advice"),
    [(["brief", "x"], 'Did you mean "brief"?'), (["y", "x"], "Choose from: x, y."), ([], "There are none.")],
)
def test_a_wrong_word_gets_the_nearest_or_all(choices, advice):
    assert suggestion("BREIF", choices) == advice
