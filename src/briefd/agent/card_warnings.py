"""What a session tells the owner about its card."""

from collections.abc import Iterator

from briefd.agent.loaded_window import MORE_WINDOW
from briefd.audit.events import Warned
from briefd.core.outcomes import WarningCode
from briefd.models.budget import Budget
from briefd.models.card import Card
from briefd.models.overview import limits_left_out
from briefd.models.prices import prices


def unset_fields(card: Card) -> Iterator[Warned]:
    if unset := [f"{name} = {value}" for name, value in limits_left_out(card).items()]:
        yield Warned(
            WarningCode.LIMIT_ASSUMED,
            f'The card "{card.key}" leaves a limit out, so this run assumes {" and ".join(unset)}. '
            f"Measure it with `briefd models probe {card.key} --write`.",
        )
    if prices(card) is None:
        yield Warned(
            WarningCode.UNPRICED_MODEL,
            f'The card "{card.key}" has no prices, so max_cost and daily_cost_limit cannot hold. '
            "Set its cost_input and cost_output (both 0 for a free server).",
        )


def danger_zone(card: Card, budget: Budget) -> Warned:
    named = f'the card "{card.key}"'
    if budget.squeezed:
        why = (
            f"about {budget.input_estimate} tokens of input fill a context_window of {budget.context_window}"
        )
        fix = f"Give the task less input, or check the limits of {named}"
    else:
        why, fix = "the card allows no more", f"Raise max_tokens on {named} if the model can take it"
    return Warned(
        WarningCode.DANGER_ZONE,
        f"The output budget is only {budget.effective} tokens (max_tokens = {budget.max_tokens}): {why}. "
        f"Long replies will be cut. {fix}: `briefd models probe {card.key}`.",
    )


def smaller_window(card: Card, loaded: int) -> Warned:
    return Warned(
        WarningCode.CARD_CORRECTED,
        f"Ollama has loaded the model with a window of {loaded} tokens, so this run uses context_window = "
        f'{loaded} where the card "{card.key}" has {card.context_window}. For more, {MORE_WINDOW}. '
        f"To keep it, run `briefd models set {card.key} context_window {loaded}`.",
    )


def prompt_dropped(card: Card, counted: int, estimate: int) -> Warned:
    return Warned(
        WarningCode.PROMPT_DROPPED,
        f"The server counted {counted} tokens in a prompt of about {estimate}, so it dropped a part. "
        "Give the server a larger window (for Ollama, OLLAMA_CONTEXT_LENGTH), "
        f'or lower context_window on the card "{card.key}".',
    )
