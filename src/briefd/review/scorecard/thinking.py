"""How much of its output a model spends on thinking, going by the tokens that its answers do not explain."""

from collections.abc import Iterable
from statistics import median_high

from briefd.audit.events import Replied
from briefd.reports.answers.unwrapping import unwrapped

# Fewer unexplained tokens than this may be a tokenizer's or a chat template's.
_NOISE = 32
# In characters a token, for English with figures.
_DENSEST, _USUAL = 2, 4
# A share of the answers. A rarer excess is more likely a jumble of digits.
_OFTEN = 0.25


def thinking_tokens(replies: Iterable[Replied]) -> int | None:
    """For a usual reply: 0 for a model that does not think, and None if no whole answer has shown it."""
    answers = [
        (reply.usage.output_tokens, len(unwrapped(reply.said.text, "answer.md")))
        for reply in replies
        if not reply.cause and not reply.calls
    ]
    if not answers:
        return None
    thoughts = [tokens - size // _USUAL for tokens, size in answers if tokens - size // _DENSEST > _NOISE]
    return median_high(thoughts) if len(thoughts) >= len(answers) * _OFTEN else 0
