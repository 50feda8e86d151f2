"""A report as its sections: each a story, or a paragraph that stands alone, without the frame around them."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from briefd.archive.blocks import Block, Kind, html_blocks, text_block
from briefd.core.language_words import all_wordings
from briefd.core.links import find_links, is_web_link
from briefd.reports.formats import Format
from briefd.reports.markdown import to_html
from briefd.reports.prose import prose_of

_NOTICES = ("missing", "unsupported", "footnote")
_TITLE_KEYS = ("headline", "title", "name")
_LONGEST_DATELINE = 160
# As in "Source: Reuters, 5 Jan", which only says where the text before it is from.
_MOST_LETTERS_BESIDE_LINKS = 14
_LONGEST_LINK_LABEL = 24
_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class Section:
    title: str
    lines: list[str] = field(default_factory=list)
    # The first is its own.
    links: list[str] = field(default_factory=list)


def sections_of(name: str, content: str, task_titles: Collection[str] = ()) -> list[Section]:
    """`task_titles` head every report of the task, and so say nothing about this one."""
    form = Format.of(name)
    if form is Format.JSON:
        try:
            return _json_sections(json.loads(content, parse_float=str, parse_int=str))
        except (ValueError, RecursionError):
            form = Format.TEXT
    if form is Format.HTML:
        blocks = html_blocks(content)
    elif form is Format.XML:
        blocks = [text_block(Kind.ROW, line) for line in prose_of(content, name).text.splitlines()]
    elif PurePath(name).suffix.lower() in (".csv", ".tsv"):
        blocks = [text_block(Kind.ROW, line) for line in content.splitlines() if line.strip()]
    else:
        blocks = _without_markdown_frame(html_blocks(to_html(content)))
    if blocks and blocks[0].kind is Kind.HEADING and blocks[0].text in task_titles:
        del blocks[0]
    return [section for heading, body in _under_headings(blocks) for section in _divided(heading, body)]


def _without_markdown_frame(blocks: list[Block]) -> list[Block]:
    wordings = all_wordings()
    openings = (words.phrases[phrase].partition("{")[0].strip() for words in wordings for phrase in _NOTICES)
    notices = tuple(filter(None, openings))
    blocks = [
        block for block in blocks if block.kind is not Kind.PARAGRAPH or not block.text.startswith(notices)
    ]
    if len(blocks) < 2 or blocks[0].kind is not Kind.HEADING or not _is_a_dateline(blocks[1]):
        return blocks
    remarks = {words.phrases[phrase] for words in wordings for phrase in ("no_summary", "other_stories")}
    updates = tuple(f"{words.phrases['update']} · " for words in wordings)
    content = [block for block in blocks[2:] if block.text not in remarks]
    for block in content:
        if block.kind is Kind.HEADING and block.text.startswith(updates):
            block.text = block.text.partition(" · ")[2]
        elif (
            block.kind is Kind.PARAGRAPH and " · " in block.text and len(block.plain) < _LONGEST_DATELINE // 2
        ):
            block.kind = Kind.BYLINE
    return content


def _is_a_dateline(block: Block) -> bool:
    """As `layout.markdown_page` writes it."""
    if block.kind is not Kind.PARAGRAPH or len(block.text) > _LONGEST_DATELINE:
        return False
    day = block.text.partition(" · ")[0]
    for words in all_wordings():
        names = [*words.calendar["weekdays"], *words.calendar["months"]]
        for name in sorted(names, key=len, reverse=True):
            day = day.replace(name, "")
    return re.search(r"\d{4}", day) is not None and len(_LETTER.findall(day)) <= 2


def _under_headings(blocks: list[Block]) -> Iterator[tuple[Block | None, list[Block]]]:
    heading: Block | None = None
    body: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind is Kind.HEADING or _is_a_linked_headline(block, following):
            yield heading, body
            heading, body = block, []
        else:
            body.append(block)
    yield heading, body


def _is_a_linked_headline(block: Block, following: Block | None) -> bool:
    is_one_link = block.kind is Kind.PARAGRAPH and len(block.links) == 1 and not _LETTER.search(block.plain)
    is_before_its_text = following is not None and following.kind is Kind.PARAGRAPH and not following.links
    return is_one_link and is_before_its_text and not _is_only_a_source(block)


def _is_only_a_source(block: Block) -> bool:
    if block.kind is Kind.BYLINE:
        return True
    if block.kind is not Kind.PARAGRAPH or not block.links:
        return False
    labels = len(block.text.encode()) - len(block.plain.encode())
    has_no_headline = labels <= _LONGEST_LINK_LABEL * len(block.links) or block.links[0] in block.text
    return (
        has_no_headline and len("".join(_LETTER.findall(block.plain)).encode()) <= _MOST_LETTERS_BESIDE_LINKS
    )


def _divided(heading: Block | None, body: list[Block]) -> list[Section]:
    """Under a linked heading all is one story. Elsewhere a link is that of its own paragraph or list item."""
    title = heading.text if heading else ""
    lead = Section(title, [], list(heading.links) if heading else [])
    sections: list[Section] = []
    # The unlinked paragraphs since the last link, and the table that is being read.
    unlinked: list[Section] = []
    rows: Section | None = None
    for block in body:
        is_an_entry = block.kind in (Kind.LIST_ITEM, Kind.ROW) and bool(block.links)
        if _is_only_a_source(block) and (lead.links or unlinked or block.kind is Kind.BYLINE):
            for section in unlinked or [lead]:
                section.links += block.links
            unlinked = []
        elif lead.links and not is_an_entry:
            lead.lines.append(block.text)
            lead.links += block.links
        elif rows and block.kind is Kind.ROW and not block.links:
            rows.lines.append(block.text)
        else:
            sections.append(Section(title, [block.text], list(block.links)))
            rows = sections[-1] if block.kind is Kind.ROW and not block.links else None
            unlinked = [] if block.links else [*unlinked[-10:], sections[-1]]
    return [lead, *sections] if lead.links or (title and not sections) else sections


def _json_sections(root: Any) -> list[Section]:
    is_ours = isinstance(root, dict) and {"title", "date", "gaps", "label"} <= root.keys()
    entries = root.get("stories", root.get("items")) if is_ours else None
    if not isinstance(entries, list):
        return list(_object_sections(root))
    opening = [Section("", _markdown_lines(root["opening"]))] if root.get("opening") else []
    return [*opening, *map(_entry_section, entries)]


def _entry_section(entry: dict[str, Any]) -> Section:
    links = [each.get("url") for each in (entry, *entry.get("outlets", ()))]
    title = entry.get("headline") or entry.get("title") or ""
    lines = _markdown_lines(entry.get("summary") or "")
    return Section(title, lines, [link for link in links if link and is_web_link(link)])


def _markdown_lines(markdown: str) -> list[str]:
    return [block.text for block in html_blocks(to_html(markdown))] if markdown else []


def _object_sections(root: object) -> Iterator[Section]:
    """One for each object, with its plain values and its lists of them."""
    waiting: list[object] = [root if isinstance(root, dict) else {"": root}]
    while waiting:
        value = waiting.pop()
        pairs = value.items() if isinstance(value, dict) else [("", value)]
        parts = [(key, each) for key, part in pairs for each in (part if isinstance(part, list) else [part])]
        waiting += reversed([part for _, part in parts if isinstance(part, dict | list)])
        section = Section("")
        for key, text in ((key, part) for key, part in parts if isinstance(part, str) and part.strip()):
            links = find_links(text)
            section.links += links
            if key.lower() in _TITLE_KEYS and not section.title:
                section = replace(section, title=text)
            elif links != [text]:
                section.lines.append(f"{key}: {text}" if key else text)
        if section.title or section.lines or section.links:
            yield section
