from dataclasses import replace
from datetime import date
from importlib.resources import files
from string import Formatter

import pytest

from briefd.core.language import language_tag
from briefd.core.language_words import wording

CODES = sorted(file.name.removesuffix(".toml") for file in (files("briefd.core") / "languages").iterdir())
ENGLISH = wording(None)


def placeholders(phrases):
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in phrases.items()}


@pytest.mark.parametrize("code", CODES)
def test_each_file_has_every_key(code):
    words = wording(code)
    assert language_tag(code) == code
    assert placeholders(words.phrases) == placeholders(ENGLISH.phrases)
    assert {noun: set(forms) for noun, forms in words.nouns.items()} == {
        noun: {*words.plurals, "other"} for noun in ENGLISH.nouns
    }
    assert all("77" in words.counted(77, noun) for noun in ENGLISH.nouns)
    assert {key: len(names) for key, names in words.calendar.items()} == {
        key: len(names) for key, names in ENGLISH.calendar.items()
    }
    assert all(words.dated(date(2027, 12, 5), form) for form in ENGLISH.dates)


@pytest.mark.parametrize(
    ("language", "day"),
    [(None, "Tuesday, 5 January 2027"), ("Zulu", "Tuesday, 5 January 2027"), ("中文", "2027年1月5日 星期二")],
)
def test_dates_follow_the_language_if_it_has_a_file(language, day):
    assert wording(language).dated(date(2027, 1, 5), "full") == day


def test_a_language_may_have_several_plurals():
    forms = {"one": "{number} plik", "few": "{number} pliki", "other": "{number} plików"}
    polish = replace(ENGLISH, plurals={"one": "1", "few": r"(\d*[^1])?[234]"}, nouns={"file": forms})
    counts = [polish.counted(number, "file") for number in (1, 3, 12, 22)]
    assert counts == ["1 plik", "3 pliki", "12 plików", "22 pliki"]
