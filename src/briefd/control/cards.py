"""Listing and changing model cards."""

from dataclasses import dataclass

from briefd.config.home import Home
from briefd.models.editing import add_card as add_card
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


def list_cards(home: Home) -> CardList:
    return CardList(overview(load_registry(home.cards_file)), str(built_in()["as_of"]))
