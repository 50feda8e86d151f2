"""Tokens per character, measured from the usage that providers report and kept across runs."""

import hashlib

from sqlalchemy import bindparam, select

from briefd.models.card import Card
from briefd.store.database import Database
from briefd.store.tables import token_rates

# In a shorter prompt the chat template's own tokens outweigh the text.
SHORTEST_SAMPLE = 500
# No tokenizer gets more than this many characters into a token, on average.
_MOST_CHARACTERS_PER_TOKEN = 8
_READ = select(token_rates.c.tokens_per_char).where(token_rates.c.model == bindparam("name"))
_UPDATE = token_rates.update().where(token_rates.c.model == bindparam("name"))


def is_plausible(characters: int, tokens: int) -> bool:
    return tokens * _MOST_CHARACTERS_PER_TOKEN >= characters


def measured_rate(db: Database, card: Card) -> float | None:
    rate: float | None = db.value(_READ, {"name": _name(card)})
    return rate


def save_rate(db: Database, card: Card, rate: float) -> None:
    if not db.execute(_UPDATE, {"name": _name(card), "tokens_per_char": rate}).rowcount:
        db.execute(db.insert_new(token_rates), {"model": _name(card), "tokens_per_char": rate})


def _name(card: Card) -> str:
    return hashlib.sha256(f"{card.base_url} {card.id}".encode()).hexdigest()[:16]
