"""All that a conversation needs from whoever starts it."""

from dataclasses import dataclass

from briefd.agent.deadline import Deadline
from briefd.audit.ledger import Ledger
from briefd.config.settings import Settings
from briefd.models.card import Card


@dataclass(frozen=True)
class Limits:
    max_steps: int
    max_cost: float
    # The file where a user can raise those two.
    set_in: str
    # For what holds across the home: the daily cost limit, its time zone, and what may be logged.
    settings: Settings


@dataclass(frozen=True)
class Context:
    ledger: Ledger
    card: Card
    deadline: Deadline
    limits: Limits
