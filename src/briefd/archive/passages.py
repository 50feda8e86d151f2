"""The passages of one report, and of the items that it cited. Nothing here touches the database."""

import re
from collections.abc import Iterator

from briefd.archive.backlog import Material
from briefd.archive.sections import Section, sections_of
from briefd.archive.terms import index_terms
from briefd.core.facts import Fact, FactKind
from briefd.core.items import Item
from briefd.core.links import canonical, is_web_link, without_tracking
from briefd.core.secrets import MASK, mask_sealed
from briefd.core.text import one_line, printable
from briefd.reports.answers.mends import without_facts
from briefd.store.indexed_reports import MOST_PASSAGES, Passage

_LONGEST = 700
_LONGEST_TITLE = 300
_MOST_OF_AN_ITEM = 20_000
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]{0,500}+)\]\(https?://[^\s()]{1,2000}+\)")
_BREAKS = ("\n", "。", ". ", "，", " ")


def passages_of(material: Material) -> list[Passage]:
    sections = sections_of(material.name, mask_sealed(material.content), material.task_titles)
    doubted = [fact for fact in material.unsupported if fact.kind is not FactKind.LINK]
    found = [
        passage
        for story, section in enumerate(sections)
        for passage in _cut(story, None, section.title, "\n".join(section.lines), section.links[:1], doubted)
    ]
    for story, item in _cited(sections, material.items):
        text = _MARKDOWN_LINK.sub(r"\1", mask_sealed(item.text)[:_MOST_OF_AN_ITEM])
        source = one_line(mask_sealed(item.source), _LONGEST_TITLE)
        found += _cut(story, source, item.title, text, [item.url] if item.url else [], [])
    return found[:MOST_PASSAGES]


def _cited(sections: list[Section], items: list[Item]) -> list[tuple[int, Item]]:
    """Each with the first story that links it. One without a link is cited by its title."""
    by_link: dict[str, int] = {}
    by_title: dict[str, int] = {}
    for story, section in enumerate(sections):
        by_title.setdefault(section.title, story)
        for link in section.links:
            by_link.setdefault(_place(link), story)
    cited = {}
    for item in items:
        title = one_line(mask_sealed(item.title))
        place = _place(mask_sealed(item.url)) if item.url else None
        citing = by_link.get(place) if place else by_title.get(title) if title else None
        if citing is not None:
            cited[item.source, place, title] = (citing, item)
    return list(cited.values())


def _place(link: str) -> str:
    return canonical(without_tracking(link))


def _cut(
    story: int, source: str | None, title: str, text: str, links: list[str], doubted: list[Fact]
) -> Iterator[Passage]:
    # Once more, since markup may have hidden a secret. And before the cuts, which would halve one.
    title, text = one_line(mask_sealed(title)), printable(mask_sealed(text)).strip()
    if len(title) > _LONGEST_TITLE:
        title, text = "", f"{title}\n{text}".strip()
    url = next((link for link in map(mask_sealed, links) if MASK not in link and is_web_link(link)), None)
    for part in _parts("" if text == title else text):
        if terms := index_terms(title, part):
            yield Passage(story, source, title, part, _sound_text(title, part, doubted), url, terms)


def _parts(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _LONGEST:
        longest = text[start : start + _LONGEST]
        breaks = (longest.rfind(mark, _LONGEST // 2) + 1 for mark in _BREAKS)
        length = next(filter(None, breaks), _LONGEST)
        yield longest[:length].strip()
        start += length
    yield text[start:].strip()


def _sound_text(title: str, text: str, doubted: list[Fact]) -> str | None:
    lines = [line for line in (title, *text.splitlines()) if line]
    present = [fact for fact in doubted if _stands_in(fact, f"{title}\n{text}")]
    if not present:
        return None
    sound = [without_facts(line, present) for line in lines]
    return None if sound == lines else "\n".join(filter(None, sound))


def _stands_in(fact: Fact, text: str) -> bool:
    """5 is no part of 2025 or of 5.5."""
    alone = rf"(?<!\d)(?<!\d[.,]){re.escape(fact.text)}(?![.,]?\d)"
    return fact.text in text and re.search(alone, text) is not None
