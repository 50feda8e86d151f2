"""The edited brief, laid out."""

from dataclasses import asdict, dataclass, field, replace

from briefd.core.facts import Fact
from briefd.core.links import is_web_link
from briefd.core.text import one_line
from briefd.reports import layout
from briefd.reports.formats import Format
from briefd.reports.heading import Heading


@dataclass(frozen=True)
class Outlet:
    source: str
    title: str
    url: str | None
    published: str | None

    @property
    def link(self) -> str | None:
        return self.url if self.url and is_web_link(self.url) else None


@dataclass(frozen=True)
class BriefStory:
    headline: str
    # A model's Markdown.
    summary: str | None
    section: str | None
    is_update: bool
    # One for each item. The headline leads to the first.
    outlets: list[Outlet]
    # Whether a summary was asked for in vain.
    missing: bool = False
    # What its headline and summary say that its items do not.
    unsupported: list[Fact] = field(default_factory=list)

    @property
    def link(self) -> str | None:
        return next((outlet.link for outlet in self.outlets if outlet.link), None)

    @property
    def byline(self) -> list[Outlet]:
        """Every copy, so that a wrong merge loses none. A source's further ones go by their titles."""
        shown: list[Outlet] = []
        named: set[str] = set()
        for outlet in {(each.source, each.link or each.title): each for each in self.outlets}.values():
            shown.append(
                replace(outlet, source=one_line(outlet.title, 80)) if outlet.source in named else outlet
            )
            named.add(outlet.source)
        return shown

    def date(self, heading: Heading) -> str | None:
        published = next((outlet.published for outlet in self.outlets if outlet.published), None)
        return published and heading.short_date(published)


@dataclass(frozen=True)
class Brief:
    # A model's Markdown.
    opening: str | None
    # Best first.
    stories: list[BriefStory]
    # In the task's order.
    sections: list[str]
    # How many were read.
    items: int
    sources: int
    unsupported_in_opening: list[Fact] = field(default_factory=list)


@dataclass(frozen=True)
class _Section:
    # None where the brief is one list.
    title: str | None
    stories: list[BriefStory]


def render_brief(brief: Brief, name: str, heading: Heading) -> str:
    form, sections = Format.of(name), _sections(brief, heading)
    if form is Format.JSON:
        return _as_json(brief, sections, heading)
    tally = _tally(brief, heading)
    if form is not Format.HTML:
        blocks = [block for section in sections for block in _section_blocks(section, heading)]
        return layout.markdown_page(heading, [layout.without_tags(brief.opening), *blocks], tally)
    return layout.html_page(
        "brief.html",
        heading.title,
        heading.language,
        prose=" ".join(f"{story.headline} {story.summary or ''}" for story in brief.stories),
        heading=heading,
        tally=tally,
        opening=brief.opening,
        unsupported_in_opening=brief.unsupported_in_opening,
        sections=sections,
        index=None if name.lower() == layout.INDEX else layout.INDEX,
    )


def _sections(brief: Brief, heading: Heading) -> list[_Section]:
    named: dict[str | None, list[BriefStory]] = {title: [] for title in brief.sections}
    others: list[BriefStory] = []
    for story in brief.stories:
        named.get(story.section, others).append(story)
    sections = [_Section(title, stories) for title, stories in named.items() if stories]
    if others:
        sections.append(_Section(heading.words.say("other_stories") if sections else None, others))
    return sections


def _tally(brief: Brief, heading: Heading) -> str:
    words = heading.words
    return words.say(
        "tally",
        stories=words.counted(len(brief.stories), "story"),
        items=words.counted(brief.items, "item"),
        sources=words.counted(brief.sources, "source"),
    )


def _as_json(brief: Brief, sections: list[_Section], heading: Heading) -> str:
    return layout.json_page(
        heading,
        opening=brief.opening,
        sections=[section.title for section in sections if section.title in brief.sections],
        stories=[_story_as_json(story) for section in sections for story in section.stories],
        items_read=brief.items,
        sources_read=brief.sources,
    )


def _story_as_json(story: BriefStory) -> dict[str, object]:
    return asdict(story) | {"url": story.link, "unsupported": [fact.text for fact in story.unsupported]}


def _section_blocks(section: _Section, heading: Heading) -> list[str]:
    blocks = [f"## {layout.inline(section.title)}"] if section.title else []
    level = "###" if section.title else "##"
    for story in section.stories:
        headline = layout.markdown_link(story.headline, story.link)
        mark = heading.words.say("update") if story.is_update else None
        outlets = [layout.markdown_link(outlet.source, outlet.link) for outlet in story.byline]
        blocks += [
            f"{level} {layout.dotted(mark, headline)}",
            layout.without_tags(story.summary),
            layout.remark(heading.words.say("no_summary") if story.missing else None),
            layout.dotted(*outlets, layout.inline(story.date(heading) or "")),
        ]
    return blocks
