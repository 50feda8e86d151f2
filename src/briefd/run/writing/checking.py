"""All that a model's text is held to: that it is a report, that it is whole, and that its facts were read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from briefd.agent.assignment import Checks
from briefd.core.facts import Fact, FactKind, SourceText, unsupported
from briefd.facts.evidence import Evidence
from briefd.reports.answers.mends import is_a_fragment, without_word_on_the_change
from briefd.reports.answers.no_report import why_no_report
from briefd.reports.answers.unwrapping import unwrapped
from briefd.reports.charts.placing import Charts
from briefd.reports.formats import Format, is_prose
from briefd.reports.headline_links import Headlines
from briefd.reports.prose import Prose, prose_of

SHORT_ANSWER = "answer.md"
_MOST_NAMED = 30


@dataclass
class TextChecks(Checks):
    name: str
    # The problems of a text that is a report at all.
    faults: Callable[[str], list[str]]
    # The instructions that the model was sent, and the texts that it was to write from.
    told: Sequence[str]
    read: Sequence[SourceText]
    # None where facts are not checked.
    evidence: Evidence | None
    headlines: Headlines
    is_file: bool = False
    # A weak model makes a text worse by mending it.
    mends_facts: bool = True
    # "None" answers a question about one item, but is no report, and no story or opening of a brief.
    may_say_none: bool = False
    # None where the text can hold no chart.
    charts: Charts | None = None

    def __post_init__(self) -> None:
        self._checked: dict[tuple[str, int], list[Fact]] = {}

    def tidied(self, answer: str, *, is_a_mend: bool = False) -> str:
        text = unwrapped(answer, self.name)
        if is_a_mend:
            text = unwrapped(without_word_on_the_change(text), self.name)
        return self.headlines.corrected(text) if self.evidence and self._is_markdown else text

    def problems(self, text: str) -> list[str]:
        read = [reading.text for reading in self.read]
        why = why_no_report(
            text, self.name, told=self.told, read=read, is_file=self.is_file, may_say_none=self.may_say_none
        )
        if why:
            return [why]
        if not self.charts:
            return self.faults(text)
        return [*self.faults(self.charts.as_checked(text)), *self.charts.problems(text)]

    def doubts(self, text: str, results: list[SourceText]) -> list[str]:
        missing = unsupported(self.facts(text, results)) if self.mends_facts else []
        doubts = [_doubt(fact) for fact in missing[:_MOST_NAMED]]
        if more := missing[_MOST_NAMED:]:
            doubts.append(f"Nor are these in the sources: {'; '.join(fact.text for fact in more)[:2000]}")
        return [*doubts, *(self.charts.faults(text) if self.charts else [])]

    def is_a_fragment(self, mended: str, earlier: str, results: list[SourceText]) -> bool:
        doubted = unsupported(self.facts(earlier, results))
        has_a_fact = any(fact.is_found for fact in self.facts(mended, results))
        return is_a_fragment(
            self._prose(mended).text, self._prose(earlier).text, doubted, has_a_fact=has_a_fact
        )

    def facts(self, text: str, results: Sequence[SourceText] = ()) -> list[Fact]:
        if not self.evidence:
            return []
        key = (text, len(results))
        if key not in self._checked:
            prose = self._prose(text)
            stated = self.evidence.with_more(results).check(prose.text)
            self._checked[key] = [*stated, *self.headlines.wrong(prose.links)]
        return self._checked[key]

    def _prose(self, text: str) -> Prose:
        said = self.charts.with_titles_only(text) if self.charts else text
        return prose_of(said, SHORT_ANSWER if self._is_markdown else self.name)

    @property
    def _is_markdown(self) -> bool:
        return Format.of(self.name) is Format.MARKDOWN or (is_prose(self.name) and not self.is_file)


def _doubt(fact: Fact) -> str:
    if fact.kind is FactKind.LINK:
        return f"The link of “{fact.text}” leads to another page. Its address is {fact.url}"
    nearest = f" The nearest passage is: {fact.passage}" if fact.passage else ""
    if fact.kind is FactKind.QUOTATION:
        fix = "Quote word for word, or use no quotation marks."
        return f"The quotation “{fact.text}” is not in the sources. {fix}{nearest}"
    fix = "Give it as the source does, or leave it out."
    return f"The figure {fact.text}, in “{fact.context}”, is not in the sources. {fix}{nearest}"
