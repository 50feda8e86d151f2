"""Listing and changing model cards."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from briefd.config.home import Home
from briefd.models.editing import add_card
from briefd.models.editing import remove_card as remove_card
from briefd.models.editing import set_fields as set_fields
from briefd.models.editing import unset_field as unset_field
from briefd.models.overview import CardSummary as CardSummary
from briefd.models.overview import limits_left_out as limits_left_out
from briefd.models.overview import overview
from briefd.models.registry import Registry as Registry
from briefd.models.registry import built_in, load_registry


@dataclass(frozen=True)
class CardList:
    cards: list[CardSummary]
    # The date of the built-in figures.
    as_of: str


@dataclass(frozen=True)
class Added:
    registry: Registry
    # The fields that its server gave.
    filled: dict[str, object]
    notes: list[str]


def add_filled_card(home: Home, key: str, given: Mapping[str, object]) -> Added:
    """What was given stands, but for an address or an id that would not work."""
    from briefd.models.filling import listed_for
    from briefd.models.ollama import address_here, names_ollama
    from briefd.review.check.card_slips import slips_of

    if names_ollama(given.get("provider")) and not given.get("base_url"):
        given = {**given, "base_url": address_here()}
    registry = add_card(home, key, given)
    listed = asyncio.run(listed_for(registry.card(key)))
    filled = {name: value for name, value in listed.fields.items() if name not in given} | listed.mended
    registry = set_fields(home, key, filled) if filled else registry
    return Added(registry, filled, [*listed.notes, *slips_of(registry.card(key), registry.own(key))])


def list_cards(home: Home) -> CardList:
    return CardList(overview(load_registry(home.cards_file)), str(built_in()["as_of"]))
