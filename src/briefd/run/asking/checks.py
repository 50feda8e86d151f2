"""What an answer is held to: the links, figures and quotations of the passages that its model saw."""

import re
from datetime import datetime
from html import unescape

from briefd.agent.assignment import Checks
from briefd.core.errors import Failure
from briefd.core.facts import Fact, SourceText
from briefd.core.items import Item
from briefd.core.links import KnownLinks, find_links
from briefd.core.outcomes import Cause
from briefd.facts.evidence import Evidence
from briefd.reports.headline_links import Headlines
from briefd.reports.link_check import unknown_links
from briefd.run.asking.prompt import NOT_FOUND, Excerpt, QuestionPrompt
from briefd.run.writing.checking import SHORT_ANSWER, TextChecks
from briefd.run.writing.session import spelled

_CITATION = re.compile(r" ?[\[【](\d{1,2}(?:[,，、] ?\d{1,2}){0,20})[\]】](?!\()")
_MARKDOWN_LINK = re.compile(
    r"!?\[([^\[\]\n]{0,500}+)\]\(\s*+<?((?:[^\s()<>]|\([^\s()]*+\))++)[^()\n]{0,200}+\)"
)
_SAYS_NOT_THERE = re.compile(
    rf"{NOT_FOUND}|\A\W*+not[ _]found\W*+\Z|\b(?:passages|reports|items)\b[^.]{{0,20}} (?:do not|don't) "
    r"(?:say|mention|contain|hold|include|provide)|\A\W*+I (?:could not|couldn't|cannot|can't) find|"
    r"(?:报告|简报|段落|资料|内容)[中里]?并?(?:没有|未)(?:提到|提及|找到)",
    re.IGNORECASE,
)
_LONGEST_REFUSAL = 300


def says_not_there(answer: str) -> bool:
    """A part of an answer that cites a passage is still an answer."""
    is_bare = len(answer) <= _LONGEST_REFUSAL and not cited_numbers(answer)
    return answer.lstrip("*_`# \n").startswith(NOT_FOUND) or (
        is_bare and bool(_SAYS_NOT_THERE.search(answer))
    )


def cited_numbers(answer: str) -> set[int]:
    return {int(number) for cited in _CITATION.findall(answer) for number in re.findall(r"\d+", cited)}


class AnswerChecks(Checks):
    """The question is no evidence, or a figure that it suggests would pass for found."""

    def __init__(self, prompt: QuestionPrompt, system: str, today: datetime, *, can_mend: bool) -> None:
        self._prompt = prompt
        self._system = system
        self._today = today
        self._can_mend = can_mend
        self._by_count: dict[int, TextChecks] = {}

    def tidied(self, answer: str, *, is_a_mend: bool = False) -> str:
        return self._checks.tidied(answer, is_a_mend=is_a_mend)

    def problems(self, text: str) -> list[str]:
        return [] if says_not_there(text) else self._checks.problems(text)

    def doubts(self, text: str, results: list[SourceText]) -> list[str]:
        if says_not_there(text) or not self._can_mend:
            return []
        links = [
            f"{link} is not a link that you were given. Leave it out." for link in self.invented_links(text)
        ]
        numbers = [
            f"There is no passage [{number}]." for number in sorted(cited_numbers(text) - self._numbers)
        ]
        return [*links, *numbers, *self._checks.doubts(_CITATION.sub("", text), [])]

    def facts(self, text: str) -> list[Fact]:
        return self._checks.facts(_CITATION.sub("", text))

    def invented_links(self, text: str) -> list[str]:
        given = [link for each in self._prompt.shown for link in (each.url, *find_links(each.text)) if link]
        return unknown_links(text, SHORT_ANSWER, KnownLinks(given), markdown=True)

    def without_inventions(self, text: str) -> str:
        """Without the links and the passages' numbers that the model was not given."""

        def citation(found: re.Match[str]) -> str:
            return found[0] if cited_numbers(found[0]) <= self._numbers else ""

        invented = self.invented_links(text)
        text = _MARKDOWN_LINK.sub(
            lambda found: found[1] if unescape(found[2]) in invented else found[0], text
        )
        for link in sorted(self.invented_links(text), key=len, reverse=True):
            text = re.sub(rf"<?{re.escape(link)}(?![\w/%=&-])>?", "…", text)
        if left := self.invented_links(text):
            raise Failure(Cause.REPORT_INVALID, f"The answer has a link that no passage holds: {left[0]}")
        return _CITATION.sub(citation, text)

    @property
    def _numbers(self) -> set[int]:
        return set(range(1, len(self._prompt.shown) + 1))

    @property
    def _checks(self) -> TextChecks:
        """Made anew if the prompt had to lose passages."""
        shown = self._prompt.shown
        if len(shown) not in self._by_count:
            read = [SourceText(_name(each), each.text, each.url) for each in shown]
            labels = [SourceText(_name(each), f"{_name(each)}\n{spelled(each.at)}") for each in shown]
            evidence = Evidence([*read, *labels, SourceText("the date", spelled(self._today))])
            headlines = Headlines(Item(_name(each), each.title, "", each.url) for each in shown)
            self._by_count[len(shown)] = TextChecks(
                SHORT_ANSWER, lambda _: [], [self._system], read, evidence, headlines, may_say_none=True
            )
        return self._by_count[len(shown)]


def _name(excerpt: Excerpt) -> str:
    return excerpt.source or excerpt.task
