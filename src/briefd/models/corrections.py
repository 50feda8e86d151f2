"""What a provider's refusal teaches about the card."""

import json
import shlex
from dataclasses import dataclass
from typing import Any

from briefd.models.budget import Budget
from briefd.models.card import Card
from briefd.models.errors import Refusal, RefusalKind
from briefd.models.router_prefix import id_without_prefix

SMALLEST_REPLY = 256
_OTHER_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_INDISPENSABLE = {"model", "messages", "input", "tools", "system", "max_output_tokens", *_OTHER_FIELD}


@dataclass(frozen=True)
class Correction:
    field: str
    value: Any

    def applied_to(self, card: Card) -> Card:
        return card.model_copy(update={self.field: self.value})

    def explained(self, key: str, before: Any) -> str:
        spelled = self.value if isinstance(self.value, str) else json.dumps(self.value)
        command = shlex.join(["briefd", "models", "set", key, self.field, spelled])
        return (
            f'The provider refused a request, so this run uses {self.field} = {spelled} where the card "{key}" '
            f"has {json.dumps(before) if before is not None else 'none'}. To keep that, run `{command}`."
        )


class IdCorrection(Correction):
    """A guess, unlike the others: the server has not said which id it wants."""

    def applied_to(self, card: Card) -> Card:
        return card.with_id_replaced(self.value)

    def explained(self, key: str, before: Any) -> str:
        command = shlex.join(["briefd", "models", "set", key, "id", self.value])
        return (
            f'The server does not know the id "{before}" of the card "{key}", so briefd tries "{self.value}", '
            f"without the router's prefix. If that works, keep it with `{command}`."
        )


class AllowanceCorrection(Correction):
    """What this input leaves of the account's allowance, which says nothing about the model."""

    def explained(self, key: str, before: Any) -> str:
        return (
            f'The account behind "{key}" allows a request too little for max_tokens = {before}, so this run '
            f"asks for {self.value}. For more, give the task less input, or raise the account's limit or credit."
        )


def correction_for(refusal: Refusal, card: Card, sent_max_tokens: int) -> Correction | None:
    if refusal.kind is RefusalKind.UNKNOWN_MODEL:
        # A router takes off one prefix. What is left is the server's own id, slashes and all.
        bare = None if card.refused_id else id_without_prefix(card)
        return IdCorrection("id", bare) if bare else None
    if refusal.kind is RefusalKind.UNSUPPORTED_PARAMETER and refusal.parameter:
        return _without(refusal.parameter, refusal.set_to, card)
    if refusal.kind is RefusalKind.CONTEXT_OVERFLOW:
        stated = refusal.context_window
        return (
            Correction("context_window", stated)
            if stated and stated < Budget.of(card).context_window
            else None
        )
    limit = _output_that_would_pass(refusal, sent_max_tokens)
    kind = AllowanceCorrection if refusal.kind in (RefusalKind.RATE_LIMIT, RefusalKind.QUOTA) else Correction
    return kind("max_tokens", limit) if limit and limit < sent_max_tokens else None


def _output_that_would_pass(refusal: Refusal, sent: int) -> int | None:
    if refusal.output_limit:
        return refusal.output_limit
    limit = refusal.affordable_output or 0
    if refusal.kind is RefusalKind.OUTPUT_LIMIT:
        limit = sent // 2
    elif refusal.tpm_limit and refusal.requested_total and not refusal.retryable:
        limit = sent - (refusal.requested_total - refusal.tpm_limit)
    return limit if limit >= SMALLEST_REPLY else None


def _without(parameter: str, set_to: str | None, card: Card) -> Correction | None:
    if parameter == card.max_tokens_field and card.api_type == "openai":
        return Correction("max_tokens_field", _OTHER_FIELD[parameter])
    if set_to and card.extra_body.get(parameter) != set_to:
        return Correction("extra_body", card.extra_body | {parameter: set_to})
    if parameter in card.extra_body:
        return Correction(
            "extra_body", {name: value for name, value in card.extra_body.items() if name != parameter}
        )
    if parameter == "stream":
        return Correction("stream", False) if card.stream else None
    if parameter in _INDISPENSABLE or parameter in card.omit:
        return None
    return Correction("omit", (*card.omit, parameter))
