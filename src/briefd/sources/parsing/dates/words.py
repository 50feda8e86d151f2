"""The words in a date: months, weekdays and fillers, in many languages.

dateparser supplies the words only. Its parser fills in and guesses what a date leaves open,
and takes seconds over a text that is no date.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_MONTH_NAMES = "january february march april may june july august september october november december"
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}

# A word's meaning is a month's number, or this for a word that does not change the date.
_FILLER = 0
_ENGLISH = {
    **{name[:end]: MONTHS[name[:3]] for name in _MONTH_NAMES.split() for end in range(3, 10)},
    **{name[:end]: _FILLER for name in _WEEKDAY_NAMES.split() for end in range(3, 10)},
    **dict.fromkeys(["st", "nd", "rd", "th", "t", "at", "on", "of", "the"], _FILLER),
    **dict.fromkeys(["posted", "published", "updated", "last", "modified"], _FILLER),
}
# dateparser lists languages by use. In the rarest, short names of months clash with those of the others.
_LANGUAGES = 100
_MORE_FILLERS = {
    "da": ["kl", "den"],
    "de": ["am", "den"],
    "fi": ["klo"],
    "it": ["alle", "ore"],
    "lt": ["m", "d"],
    "lv": ["gada", "plkst"],
    "nb": ["kl"],
    "nl": ["om"],
    "pl": ["r", "o", "godz"],
    "sv": ["kl", "den"],
    "vi": ["lúc"],
}
_MORE_MONTHS = {"el": {"μαω": 3, "ιον": 6, "ιολ": 7}, "fr": {"juill": 7}}
_TOKEN = re.compile(r"\d+|[^\d\s,.;/|@()\[\]'’ʼ،、·•-]+")
_LONGEST_PHRASE = 3
_MOST_TOKENS = 16

Phrase = tuple[str, ...]


def read_words(text: str) -> tuple[list[str], dict[str, int]]:
    """A day's numbers, and its month in each language that has all its words. English is "".

    Raises ValueError if no language has them all, or if they name two months.
    """
    tokens = _tokens(text.replace(":", " "))
    try:
        return _read(tokens)
    except ValueError:
        # A weekday that is misspelt, or is also a month as in "mar, 24 dic 2026", need not be understood.
        if not re.match(r"[^\d\s]+ ?,|mar\b", text):
            raise
        numbers, months = _read(tokens[1:])
        if not months and not re.search(r"\d[-/.]\d", text):
            raise
        return numbers, months


def _read(tokens: Phrase) -> tuple[list[str], dict[str, int]]:
    if len(tokens) > _MOST_TOKENS or sum(map(str.isdecimal, tokens)) < 2:
        raise ValueError(f"{tokens} are too many or too few for a day")
    numbers, meanings = _look_up(tokens)
    foreign = [set(meaning) for meaning in meanings if "" not in meaning]
    languages = set.intersection(*foreign) if foreign else {""}
    months = {}
    for language in languages:
        said = [meaning.get(language, meaning.get("")) for meaning in meanings]
        named = [month for month in said if month]
        if len(named) == 1:
            months[language] = named[0]
        elif not named and len(numbers) == 3:
            return numbers, {}
    if not months or len(numbers) != 2:
        raise ValueError(f"{tokens} name no one day")
    return numbers, months


def _look_up(tokens: Phrase) -> tuple[list[str], list[dict[str, int]]]:
    """The numbers, and each word's or phrase's meaning by language."""
    is_english = all(token.isdecimal() or token in _ENGLISH for token in tokens)
    phrases = {} if is_english else _foreign_phrases()
    numbers, meanings = [], []
    while tokens:
        sizes = range(min(len(tokens), _LONGEST_PHRASE), 1, -1)
        size = next((size for size in sizes if tokens[:size] in phrases), 1)
        phrase, tokens = tokens[:size], tokens[size:]
        if size == 1 and phrase[0].isdecimal():
            numbers.append(phrase[0])
        elif size == 1 and phrase[0] in _ENGLISH:
            meanings.append({"": _ENGLISH[phrase[0]]})
        elif phrase in phrases:
            meanings.append(phrases[phrase])
        else:
            raise ValueError(f"{phrase[0]!r} is no word of a date")
    return numbers, meanings


def _tokens(text: str) -> Phrase:
    without_accents = re.sub("[\u0300-\u036f\u0654]", "", unicodedata.normalize("NFKD", text.casefold()))
    # dateparser spells Persian with the Arabic forms of two letters.
    return tuple(_TOKEN.findall(without_accents.replace("ی", "ي").replace("ک", "ك")))


@cache
def _foreign_phrases() -> dict[Phrase, dict[str, int]]:
    from dateparser.data import language_order  # type: ignore[import-untyped]
    from dateparser.languages.loader import default_loader  # type: ignore[import-untyped]

    phrases: dict[Phrase, dict[str, int]] = defaultdict(dict)
    for locale in default_loader.get_locales(languages=language_order[1:_LANGUAGES]):
        words, language = locale.info, locale.shortname
        kinds = ["skip", *_WEEKDAY_NAMES.split()]
        if words.get("date_order") != "YMD":  # Or else "26年12月24日" would be read from the wrong end.
            kinds += ["year", "day"]
        fillers = [word for kind in kinds for word in words.get(kind, []) if word not in words.get("pm", [])]
        for word in fillers + _MORE_FILLERS.get(language, []):
            phrases[_tokens(word)][language] = _FILLER
        for name in _MONTH_NAMES.split():
            for word in words[name]:
                phrases[_tokens(word)][language] = MONTHS[name[:3]]
        for word, month in _MORE_MONTHS.get(language, {}).items():
            phrases[_tokens(word)][language] = month
    return dict(phrases)
