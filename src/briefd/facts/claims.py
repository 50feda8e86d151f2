"""The figures of a report's line that are claims, each with its sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from briefd.core.facts import SourceText, Support
from briefd.facts.figure import Figure, Key, Role
from briefd.facts.index import Index, Passage
from briefd.facts.scanning import figures_in
from briefd.facts.sentences import excerpt
from briefd.facts.words import terms_of, words_of, writes_decimal_comma

_LIST_NUMBER = re.compile(
    r"[\s•*-]{0,8}(?:\d{1,3}(?:\.\d{1,2}){0,3}[.．](?!\d)|[(（]?\d{1,3}[)）、]|#\d{1,3}\b|\d{1,2}(?= \| |: )"
    r"|[(（]?[一二三四五六七八九十]{1,3}[)）、.]"
    r"|(?:story|item|part|section|step|no\.|paragraph|chapter|headline|paper|topic|entry) \d{1,3}\b(?![.,]\d|%)"
    r"|第 ?\d{1,3} ?(?:[条则段篇节章步]|部分)|(?:新闻|要闻|头条|要点|事件|论文) ?\d{1,2}(?=[：:、 ]))",
    re.IGNORECASE,
)
_OWN_BEFORE = re.compile(
    r"(?:\btop[ -]?|前 ?|\bweek |\breading time:? |阅读(?:时[间长])?[约需：: ]*)$", re.IGNORECASE
)
# A mark that the writer gives, as in "Relevance: 4/5".
_SCORE = re.compile(
    r"(?:(?:relevance|importance|confidence|priority|novelty|urgency|score|rating|评分|相关[性度]|重要[性度])"
    r"[:：] ?|(?<=\| )(?=\d\d?/(?:5|10)(?: \||$)))"
    r"\d{1,3}(?:\.\d\d?)?(?: ?(?:/|out of) ?(?:5|10|100))?(?![\d%]|[-–:.,]\d| [a-z])",
    re.IGNORECASE,
)
_OWN_AFTER = re.compile(
    r"[ -](?:(?:new|top|key|main|more|other|big|biggest|major|notable|news|important|short|related) ){0,2}"
    r"(?:stor(?:y|ies)(?! (?:tall|high|building))|headlines?|items?(?! (?:sold|were|of))|takeaways|highlights"
    r"|themes|trends|topics|developments|(?<=key )points"
    r"|things to|sources|feeds|articles|links|bullet|min(?:ute)? read)\b|(?<=第\d\d)周"
    r"| ?[条则篇大个](?:重要|重点|主要|热点)?(?:新闻|要闻|消息|资讯|报道|文章|要点|看点|来源|方面|趋势|主题|建议)",
    re.IGNORECASE,
)
_OWN_PERIOD = re.compile(
    r"(?:(?<=[lp]ast )|(?<=过去|最近)|(?<=过去 |最近 ))(?:24 ?(?:h|小时)|(?:7|seven|七) ?(?:days|天))|24h\b",
    re.IGNORECASE,
)
_MOST_ALIKE = 12
_MOST_HOLDERS = 200


@dataclass(frozen=True)
class Finding:
    support: Support
    passage: str | None = None
    reading: SourceText | None = None
    # The amounts that stand next to it in the source.
    neighbours: tuple[Figure, ...] = ()


class Sentence:
    """A sentence of the report, and the passages that resemble it."""

    def __init__(self, text: str, language: str | None, indexes: list[Index]) -> None:
        self.text = text
        self.language = language
        self.indexes = indexes

    @cached_property
    def terms(self) -> set[str]:
        return terms_of(words_of(self.text))

    @cached_property
    def _scores(self) -> list[dict[int, float]]:
        return [index.terms.likeness(self.terms) for index in self.indexes]

    @cached_property
    def alike(self) -> list[Passage]:
        """The most alike first."""
        ranked = []
        for index, scores in zip(self.indexes, self._scores, strict=True):
            best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_ALIKE]
            ranked += [(scores[number], index.passages[number]) for number in best]
        return _best_first(ranked)[:_MOST_ALIKE]

    def holders(self, keys: tuple[Key, ...]) -> Iterator[Passage]:
        """Some passages that hold one of these keys, the most alike first."""
        ranked = []
        for index, scores in zip(self.indexes, self._scores, strict=True):
            for key in keys:
                alike = sorted(index.holders_among(key, scores), key=scores.__getitem__, reverse=True)
                ranked += [(scores[number], index.passages[number]) for number in alike[:_MOST_ALIKE]]
        yield from _best_first(ranked)
        for index in self.indexes:
            for key in keys:
                yield from map(index.passages.__getitem__, index.holders.get(key, [])[:_MOST_HOLDERS])

    def has_read(self, key: Key) -> bool:
        return any(key in index.holders for index in self.indexes)

    def likeness_to(self, passage: Passage) -> int:
        return len(self.terms & passage.terms)

    def is_translated_from(self, passage: Passage) -> bool:
        languages = {self.language or "en", passage.language or "en"}
        return len(languages) > 1


@dataclass(frozen=True)
class Claim:
    figure: Figure
    line: str
    sentence: Sentence
    # Where the sentence starts in the line.
    offset: int

    @property
    def text(self) -> str:
        return self.line[self.figure.start : self.figure.end]

    @property
    def before(self) -> str:
        return self.line[max(self.figure.start - 30, 0) : self.figure.start].lower()

    @property
    def after(self) -> str:
        return self.line[self.figure.end : self.figure.end + 30].lower()

    @property
    def context(self) -> str:
        start = max(self.figure.start - self.offset, 0)
        return excerpt(self.sentence.text, start, start + len(self.text))


def claimed_figures(line: str, language: str | None) -> Iterator[Figure]:
    numbering = [found for found in (_LIST_NUMBER.match(line), *_SCORE.finditer(line)) if found]
    own = {place for found in numbering for place in range(*found.span())}
    for figure in figures_in(line, writes_decimal_comma(language)):
        if _OWN_PERIOD.match(line, figure.start):
            figure.role = Role.SMALL_COUNT
        if not (figure.role is Role.HINT or figure.start in own or _is_own_count(line, figure)):
            yield figure


def _is_own_count(line: str, figure: Figure) -> bool:
    if figure.value is None or figure.value > 100 or figure.is_percent:
        return False
    is_labelled = figure.name == "top" or _OWN_BEFORE.search(line, max(figure.start - 15, 0), figure.start)
    return bool(is_labelled or _OWN_AFTER.match(line, figure.end))


def _best_first(ranked: list[tuple[float, Passage]]) -> list[Passage]:
    return [passage for _, passage in sorted(ranked, key=lambda pair: -pair[0])]
