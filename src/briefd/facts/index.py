"""Readings cut into passages, with the passages that hold each figure and each word."""

import threading
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from briefd.core.facts import SourceText
from briefd.facts.figure import Figure, Key
from briefd.facts.likeness import TermIndex
from briefd.facts.scanning import figures_in, keys_in
from briefd.facts.sentences import LONGEST, sentence_spans
from briefd.facts.tables import (
    PLAIN_NUMBER,
    Total,
    cells_of,
    has_decimal_commas,
    has_decimal_points,
    separator_of,
    sheets_of,
    totals_of,
)
from briefd.facts.words import language_of, spaced_words, terms_of, words_of, writes_decimal_comma

_CELL_BREAK = " | "


@dataclass(eq=False)
class Passage:
    """A sentence or a table's row."""

    text: str
    reading: SourceText
    language: str | None
    has_decimal_comma: bool

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.text, self.has_decimal_comma)

    @cached_property
    def terms(self) -> set[str]:
        return terms_of(words_of(self.text))


class Index:
    def __init__(self, readings: Iterable[SourceText]) -> None:
        self.passages: list[Passage] = []
        self.holders: dict[Key, list[int]] = defaultdict(list)
        # The bytes of text in each language, apart for readings with an address, which are surely sources.
        self.languages: Counter[tuple[str, bool]] = Counter()
        self._readings = list(readings)
        self._holder_sets: dict[Key, frozenset[int]] = {}
        self._words: list[str] = []
        for reading in self._readings:
            self._add(reading)
        self._values = sorted(key for key in self.holders if isinstance(key, float))
        self.terms = TermIndex(self._words)

    def _add(self, reading: SourceText) -> None:
        language = language_of(reading.text)
        if language:
            self.languages[language, bool(reading.url)] += len(reading.text.encode(errors="replace"))
        has_decimal_comma = writes_decimal_comma(language)
        if reading.is_table:
            for lines in sheets_of(reading.text):
                self._add_rows(reading, lines, language)
        else:
            self._add_sentences(Passage(reading.text, reading, language, has_decimal_comma))
        if self._words:
            # No quotation runs from one reading into the next.
            self._words[-1] += " \n"

    def _add_sentences(self, whole: Passage) -> None:
        for start, end in sentence_spans(whole.text):
            text = whole.text[start:end]
            words = spaced_words(text)
            for key in keys_in(text, words, whole.has_decimal_comma):
                self.holders[key].append(len(self.passages))
            self.passages.append(Passage(text, whole.reading, whole.language, whole.has_decimal_comma))
            self._words.append(words)

    def _add_rows(self, reading: SourceText, lines: list[str], language: str | None) -> None:
        """Cells repeat, so each different one is read once."""
        separator = separator_of(lines)
        is_by_language = writes_decimal_comma(language) and not has_decimal_points(lines)
        has_decimal_comma = is_by_language or has_decimal_commas(lines, separator)
        rows_of_cell = defaultdict(list)
        for line in lines:
            cells = cells_of(line, separator) if separator else [line]
            row = Passage(_CELL_BREAK.join(cells), reading, language, has_decimal_comma)
            if not separator or len(line) > LONGEST:
                self._add_sentences(row)
                continue
            number = len(self.passages)
            for cell in cells:
                rows_of_cell[cell].append(number)
            self.passages.append(row)
            self._words.append(spaced_words(line))
        for cell, numbers in rows_of_cell.items():
            if not has_decimal_comma and PLAIN_NUMBER.fullmatch(cell):
                self.holders[abs(float(cell))] += numbers
                continue
            for key in keys_in(cell, spaced_words(cell), has_decimal_comma):
                self.holders[key] += numbers

    @cached_property
    def letters(self) -> str:
        """Every letter and digit that was read."""
        return "".join(self._words).replace(" ", "")

    @cached_property
    def starts(self) -> list[int]:
        """Where each passage starts in `letters`."""
        return [0, *accumulate(len(words) - words.count(" ") for words in self._words)]

    def holders_among(self, key: Key, scores: dict[int, float]) -> list[int]:
        if key not in self._holder_sets:
            self._holder_sets[key] = frozenset(self.holders.get(key, ()))
        holders = self._holder_sets[key]
        return sorted(holders.intersection(scores) if len(scores) < len(holders) else scores.keys() & holders)

    def count_between(self, low: float, high: float) -> int:
        return bisect_right(self._values, high) - bisect_left(self._values, low)

    def values_near(self, value: float, count: int) -> list[float]:
        """Up to `count` values on either side, the nearest first."""
        place = bisect_left(self._values, value)
        return sorted(self._values[max(place - count, 0) : place + count], key=lambda near: abs(near - value))

    @cached_property
    def totals(self) -> list[tuple[Total, SourceText]]:
        """In the order of their sizes."""
        tables = [reading for reading in self._readings if reading.is_table]
        totals = [(total, table) for table in tables for total in totals_of(table.text)]
        return sorted(totals, key=lambda pair: abs(pair[0].value))

    @cached_property
    def shares(self) -> list[tuple[Total, SourceText]]:
        """The totals of groups, in the order of their shares."""
        of_groups = [(total, table) for total, table in self.totals if total.group and not total.is_mean]
        return sorted(of_groups, key=lambda pair: pair[0].share)


class LazyIndex:
    """Builds an index once, whichever thread asks first."""

    def __init__(self, readings: Iterable[SourceText]) -> None:
        self._readings = list(readings)
        self._lock = threading.Lock()
        self._index: Index | None = None

    def get(self) -> Index:
        with self._lock:
            if self._index is None:
                self._index = Index(self._readings)
            return self._index
