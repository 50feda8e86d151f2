"""Tokens per character, measured from the usage that providers report and kept across runs."""

import hashlib

from sqlalchemy import select

from briefd.models.card import Card
from briefd.store.database import Database
from briefd.store.tables import token_rates

# In a shorter prompt the chat template's own tokens outweigh the text.
SHORTEST_SAMPLE = 500
# No tokenizer gets more than this many characters into a token, on average.
_MOST_CHARACTERS_PER_TOKEN = 8


def is_plausible(characters: int, tokens: int) -> bool:
    return tokens * _MOST_CHARACTERS_PER_TOKEN >= characters


def measured_rate(db: Database, card: Card) -> float | None:
    rate: float | None = db.value(
        select(token_rates.c.tokens_per_char).where(token_rates.c.model == _name(card))
    )
    return rate


def save_rate(db: Database, card: Card, rate: float) -> None:
    with db.write():
        db.execute(db.insert_new(token_rates), {"model": _name(card), "tokens_per_char": rate})
        db.execute(
            token_rates.update().where(token_rates.c.model == _name(card)).values(tokens_per_char=rate)
        )


def _name(card: Card) -> str:
    return hashlib.sha256(f"{card.base_url} {card.id}".encode()).hexdigest()[:16]
