"""The edited brief, laid out."""

from dataclasses import dataclass

from briefd.core.outcomes import Cause


@dataclass(frozen=True)
class Outlet:
    source: str
    title: str
    url: str | None
    published: str | None


@dataclass(frozen=True)
class BriefStory:
    headline: str
    # A model's Markdown.
    summary: str | None
    section: str | None
    is_update: bool
    # One for each item. The headline leads to the first.
    outlets: list[Outlet]
    # Why there is no summary, if one was asked for.
    missing: Cause | None = None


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
