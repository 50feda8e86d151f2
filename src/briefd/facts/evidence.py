"""Checking a report's figures and quotations against what its run read."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from briefd.core.facts import Fact, FactKind, SourceText, Support
from briefd.facts.arithmetic import column_total, table_share, table_total, worked_out
from briefd.facts.claims import Claim, Finding, Sentence, claimed_figures
from briefd.facts.figure import Figure, Role, tidy
from briefd.facts.index import Index, LazyIndex
from briefd.facts.matching import UNIT_OF_TABLE, counted_otherwise, nearest, rounded, stated
from briefd.facts.quotations import find_quotation, quotation_spans
from briefd.facts.sentences import excerpt, sentence_spans
from briefd.facts.words import language_of, terms_of, words_of

_MOST_BESIDE = 6
_MOST_ABOVE = 50
_CELL_BREAK = " | "

Found = tuple[Figure, Finding]


class Evidence:
    """What a run read. Several threads may check against it at once."""

    def __init__(self, readings: Iterable[SourceText]) -> None:
        self._indexes = [LazyIndex(readings)]

    def with_more(self, readings: Iterable[SourceText]) -> "Evidence":
        more = Evidence(readings)
        more._indexes[:0] = self._indexes
        return more

    def check(self, text: str) -> list[Fact]:
        """`text` is plain, with one paragraph, list item, heading or table row a line."""
        indexes = [index.get() for index in self._indexes]
        terms = terms_of(words_of(text))
        for index in indexes:
            index.terms.look_up(terms)
        language = language_of(text)
        # The found figures of the lines so far, by their place from the end of the line.
        columns: dict[int, list[Found]] = defaultdict(list)
        facts: list[Fact] = []
        for line, scales in _with_scales(filter(str.strip, text.splitlines())):
            facts += _Line(line, scales, language, indexes).facts(columns)
        return facts


def _with_scales(lines: Iterable[str]) -> Iterator[tuple[str, list[float]]]:
    """A table's row comes with the scales that its heading or its caption names, as "Revenue (€m)" does."""
    scales: list[float] = []
    above = ""
    for line in lines:
        if _CELL_BREAK not in line:
            scales = []
        elif _CELL_BREAK not in above:
            scales = [scale for scale, unit in UNIT_OF_TABLE.items() if unit.search(f"{above}\n{line}")]
        yield line, scales
        above = line


class _Line:
    def __init__(self, text: str, scales: list[float], language: str | None, indexes: list[Index]) -> None:
        self._text = text
        self._scales = scales
        self._language = language_of(text) or language
        spans = list(sentence_spans(text))
        self._starts = [start for start, _ in spans]
        self._sentences = [Sentence(text[start:end], self._language, indexes) for start, end in spans]

    def facts(self, columns: dict[int, list[Found]]) -> list[Fact]:
        placed = sorted(self._quotations() + self._figures(columns), key=lambda pair: pair[0])
        unique: dict[tuple[FactKind, str, bool], Fact] = {}
        for _, fact in placed:
            unique.setdefault((fact.kind, fact.text, fact.is_found), fact)
        return list(unique.values())

    def _sentence_at(self, place: int) -> tuple[Sentence, int]:
        number = bisect_right(self._starts, place) - 1
        return self._sentences[number], self._starts[number]

    def _quotations(self) -> list[tuple[int, Fact]]:
        placed: dict[str, tuple[int, Fact] | None] = {}
        for start, end in quotation_spans(self._text):
            quotation = self._text[start:end]
            if quotation in placed:
                continue
            sentence, offset = self._sentence_at(start)
            finding = find_quotation(quotation, sentence)
            context = excerpt(
                self._text[offset : max(end + 1, offset + len(sentence.text))], start - offset, end - offset
            )
            placed[quotation] = (
                (start, _fact(FactKind.QUOTATION, quotation, context, finding)) if finding else None
            )
        return list(filter(None, placed.values()))

    def _figures(self, columns: dict[int, list[Found]]) -> list[tuple[int, Fact]]:
        figures = claimed_figures(self._text, self._language)
        claims = [Claim(figure, self._text, *self._sentence_at(figure.start)) for figure in figures]
        findings = [_in_readings(claim) or _in_another_scale(claim, self._scales) for claim in claims]
        found = [(claim.figure, finding) for claim, finding in zip(claims, findings, strict=True) if finding]
        placed = []
        for number, (claim, read) in enumerate(zip(claims, findings, strict=True)):
            above = columns[len(claims) - number]
            finding = read or _in_report(claim, _beside(claim.figure, found), above)
            if finding is None:
                continue
            if finding.support is not Support.NOT_FOUND:
                above[:] = [(claim.figure, finding), *above[:_MOST_ABOVE]]
            placed.append((claim.figure.start, _fact(FactKind.FIGURE, claim.text, claim.context, finding)))
        return placed


def _in_readings(claim: Claim) -> Finding | None:
    return stated(claim) or table_total(claim) or rounded(claim) or table_share(claim)


def _in_another_scale(claim: Claim, scales: list[float]) -> Finding | None:
    figure = claim.figure
    if figure.value is None or figure.is_percent:
        return None
    for scale in scales:
        keys, step = (tidy(figure.value * scale),), figure.step * scale
        scaled = replace(figure, keys=keys, step=step, is_year=False, is_version=False)
        if finding := _in_readings(replace(claim, figure=scaled)):
            return finding
    return None


def _in_report(claim: Claim, beside: list[Found], above: list[Found]) -> Finding | None:
    """None for a small count that is likely the writer's own."""
    if finding := worked_out(claim, beside) or column_total(claim, above):
        return finding
    if claim.figure.role is Role.SMALL_COUNT:
        return counted_otherwise(claim)
    return nearest(claim, [figure for figure, _ in beside])


def _beside(figure: Figure, found: list[Found]) -> list[Found]:
    """The nearest first."""
    place = bisect_left(found, figure.start, key=lambda pair: pair[0].start)
    around = found[max(place - _MOST_BESIDE, 0) : place + _MOST_BESIDE]
    return sorted(around, key=lambda pair: abs(pair[0].start - figure.start))[:_MOST_BESIDE]


def _fact(kind: FactKind, text: str, context: str, finding: Finding) -> Fact:
    source, url = (finding.reading.source, finding.reading.url) if finding.reading else (None, None)
    return Fact(kind, text, context, finding.support, finding.passage, source, url)
