"""Telling from a reply's usage that the server dropped a part of the prompt, and answered all the same.

Ollama does so in three ways. It cuts a lone message to its window or, in later versions, to half of it.
It leaves out the oldest messages of a conversation. And it forgets the start once the reply has filled
the window.
"""

from dataclasses import dataclass

from briefd.core.usage import Usage
from briefd.models.rates import is_plausible

# So many characters fit any server's window.
_SHORT_PROMPT = 4000
_USUAL_WINDOWS = tuple(2**power for power in range(11, 19))
# A count this near the estimate is taken for a whole prompt's, even if a cut would give it too.
_CHANCE = 0.1


@dataclass(frozen=True)
class PromptSize:
    characters: int
    estimate: int
    # The tokens that it is known to hold, from an earlier turn of its conversation.
    at_least: int


def overflowed(prompt: PromptSize, usage: Usage, window: int) -> bool:
    """For a server whose window is known."""
    counted = usage.input_tokens
    is_unexpected = abs(prompt.estimate - counted) > counted * _CHANCE
    return (
        counted >= window
        or (counted in _halves_of(window) and is_unexpected)
        or counted < prompt.at_least
        or _is_too_few(prompt, counted)
    )


def seems_dropped(prompt: PromptSize, usage: Usage, *, is_paid: bool) -> bool:
    """For a server whose window is not known, such as Ollama behind a gateway. Paid services refuse instead."""
    counted = usage.input_tokens
    is_a_cut = any(counted in (window, *_halves_of(window * 2)) for window in _USUAL_WINDOWS)
    is_unexpected = prompt.characters > _SHORT_PROMPT and prompt.estimate > counted * (1 + _CHANCE)
    return _is_too_few(prompt, counted) or (is_a_cut and is_unexpected and not is_paid)


def _halves_of(window: int) -> tuple[int, int]:
    """The four or five tokens that open the prompt are kept, and half of the others' room is used."""
    return window // 2 + 2, window // 2 + 3


def _is_too_few(prompt: PromptSize, counted: int) -> bool:
    return prompt.characters > _SHORT_PROMPT and not is_plausible(prompt.characters, counted)
