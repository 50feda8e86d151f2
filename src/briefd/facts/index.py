"""Readings cut into passages, with the passages that hold each figure and each word."""

import threading
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from briefd.core.facts import Reading
from briefd.facts.figure import Figure, Key
from briefd.facts.scanning import FIGURE_WORDS, NUMERAL, figures_in
from briefd.facts.sentences import sentence_spans
from briefd.facts.tables import PLAIN_NUMBER, Total, cells_of, separator_of, sheets_of, totals_of
from briefd.facts.words import language_of, terms_of, words_of, writes_decimal_comma

# How many occurrences of its words, the rarest first, a sentence is compared by. This bounds its time.
_MOST_OCCURRENCES = 500
_CELL_BREAK = " | "


@dataclass(eq=False)
class Passage:
    """A sentence or a table's row."""

    text: str
    reading: Reading
    language: str | None
    has_decimal_comma: bool

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.text, self.has_decimal_comma)

    @cached_property
    def terms(self) -> set[str]:
        return terms_of(words_of(self.text))


class Index:
    def __init__(self, readings: Iterable[Reading]) -> None:
        self.passages: list[Passage] = []
        self.holders: dict[Key, list[int]] = defaultdict(list)
        self._readings = list(readings)
        self._users: dict[str, list[int]] = defaultdict(list)
        self._letters: list[str] = []
        # The length of the text in each language, apart for readings with an address, which are surely sources.
        self.languages: Counter[tuple[str, bool]] = Counter()
        for reading in self._readings:
            self._add(reading)
        self._values = sorted(key for key in self.holders if isinstance(key, float))
        # Every letter and digit that was read, and where each passage starts among them.
        self.letters = "".join(self._letters)
        self.starts = [0, *accumulate(map(len, self._letters))]
        self._letters.clear()

    def _add(self, reading: Reading) -> None:
        language = language_of(reading.text)
        if language:
            self.languages[language, bool(reading.url)] += len(reading.text.encode(errors="replace"))
        if reading.is_table:
            for lines in sheets_of(reading.text):
                self._add_rows(reading, lines, language)
        else:
            for start, end in sentence_spans(reading.text):
                self._add_sentence(
                    Passage(reading.text[start:end], reading, language, writes_decimal_comma(language))
                )
        if self._letters:
            # No quotation runs from one reading into the next.
            self._letters[-1] += "\n"

    def _add_sentence(self, passage: Passage) -> None:
        words = words_of(passage.text)
        has_figures = not FIGURE_WORDS.isdisjoint(words) or NUMERAL.search(passage.text)
        self._add_passage(passage, words, terms_of(words), _keys_of(passage.figures) if has_figures else ())

    def _add_rows(self, reading: Reading, lines: list[str], language: str | None) -> None:
        """Cells repeat, so each different one is read once."""
        separator = separator_of(lines)
        known: dict[str, tuple[set[str], set[Key]]] = {}
        for line in lines:
            cells = cells_of(line, separator) if separator else [line]
            text = _CELL_BREAK.join(cells)
            has_decimal_comma = writes_decimal_comma(language) or (separator == ";" and "," in line)
            if not separator or len(text) > 800:
                for start, end in sentence_spans(text):
                    self._add_sentence(Passage(text[start:end], reading, language, has_decimal_comma))
                continue
            terms: set[str] = set()
            keys: set[Key] = set()
            for cell in cells:
                if cell not in known and not has_decimal_comma and PLAIN_NUMBER.fullmatch(cell):
                    keys.add(abs(float(cell)))
                    continue
                if cell not in known:
                    known[cell] = terms_of(words_of(cell)), _keys_of(figures_in(cell, has_decimal_comma))
                terms |= known[cell][0]
                keys |= known[cell][1]
            self._add_passage(
                Passage(text, reading, language, has_decimal_comma), words_of(text), terms, keys
            )

    def _add_passage(self, passage: Passage, words: list[str], terms: set[str], keys: Iterable[Key]) -> None:
        number = len(self.passages)
        self.passages.append(passage)
        self._letters.append("".join(words))
        users, holders = self._users, self.holders
        for term in terms:
            users[term].append(number)
        for key in keys:
            holders[key].append(number)

    def likeness(self, terms: set[str]) -> dict[int, float]:
        """For each passage that has some of these terms, how many. A common term counts for less."""
        scores: dict[int, float] = {}
        room = _MOST_OCCURRENCES
        for count, term in sorted((len(self._users[term]), term) for term in terms if term in self._users):
            weight = count**-0.25
            for number in self._users[term][:room]:
                scores[number] = scores.get(number, 0) + weight
            room -= count
            if room <= 0:
                break
        return scores

    def count_between(self, low: float, high: float) -> int:
        return bisect_right(self._values, high) - bisect_left(self._values, low)

    def values_near(self, value: float, count: int) -> list[float]:
        """Up to `count` values on either side, the nearest first."""
        place = bisect_left(self._values, value)
        return sorted(self._values[max(place - count, 0) : place + count], key=lambda near: abs(near - value))

    @cached_property
    def totals(self) -> list[tuple[Total, Reading]]:
        """In the order of their sizes."""
        tables = [reading for reading in self._readings if reading.is_table]
        totals = [(total, table) for table in tables for total in totals_of(table.text)]
        return sorted(totals, key=lambda pair: abs(pair[0].value))

    @cached_property
    def shares(self) -> list[tuple[Total, Reading]]:
        """The totals of groups, in the order of their shares."""
        return sorted((pair for pair in self.totals if pair[0].group), key=lambda pair: pair[0].share)


class LazyIndex:
    """Builds an index once, whichever thread asks first."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        self._readings = list(readings)
        self._lock = threading.Lock()
        self._index: Index | None = None

    def get(self) -> Index:
        with self._lock:
            if self._index is None:
                self._index = Index(self._readings)
            return self._index


def _keys_of(figures: list[Figure]) -> set[Key]:
    return {key for figure in figures for key in figure.keys + figure.implied}
