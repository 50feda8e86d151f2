"""Telling from a reply's usage that the server may have dropped a part of the prompt, and answered all the same.

Ollama cuts a lone message to its window or, in later versions, to half of it. Of a conversation it leaves out
the oldest messages.
"""

import re

from briefd.models.budget import size_of_messages
from briefd.models.card import Card
from briefd.models.messages import Message, Request
from briefd.models.prices import most_cost
from briefd.models.rates import is_plausible

# So many characters fit any server's window.
_SHORT_PROMPT = 4000
_USUAL_WINDOWS = tuple(2**power for power in range(11, 19))
# A count this near the estimate is taken for a whole prompt's, even if a cut would give it too.
_CHANCE = 0.1
# Padding and rules, of which one token holds dozens of characters.
_RUN = re.compile(r"(\W)\1{3,}")


def is_in_doubt(request: Request, counted: int, window: int) -> bool:
    """For a server whose window is known: whether a prompt that did not fit could have been counted so."""
    older = request.messages[:-1]
    # The newest message to be left out is one that did not fit beside those that were kept.
    could_lack_a_message = bool(older) and counted + max(map(_most_tokens, older)) > window
    return could_lack_a_message or counted in _halves_of(window) or _is_too_few(request, counted)


def seems_dropped(card: Card, request: Request, counted: int, estimate: int) -> bool:
    """For any other, such as Ollama behind a gateway. A paid service's round count is taken for chance."""
    windows = [*filter(None, [card.context_window]), *(() if most_cost(card, 1, 1) else _USUAL_WINDOWS)]
    is_a_cut = any(counted in (window, *_halves_of(window)) for window in windows)
    is_unexpected = estimate > counted * (1 + _CHANCE) and size_of_messages(request.messages) > _SHORT_PROMPT
    return counted == card.context_window or (is_a_cut and is_unexpected) or _is_too_few(request, counted)


def _halves_of(window: int) -> tuple[int, int]:
    """The four or five tokens that open the prompt are kept, and half of the others' room is used."""
    return window // 2 + 2, window // 2 + 3


def _most_tokens(message: Message) -> int:
    """A token holds a byte at least."""
    texts = (message.text, *(call.arguments for call in message.calls))
    return sum(len(text.encode(errors="replace")) for text in texts) + 100


def _is_too_few(request: Request, counted: int) -> bool:
    if is_plausible(len(request.system) + size_of_messages(request.messages), counted):
        return False
    texts = [request.system]
    for message in request.messages:
        texts += [message.text, *(call.arguments for call in message.calls)]
    characters = len(_RUN.sub(r"\1", "".join(texts)))
    return characters > _SHORT_PROMPT and not is_plausible(characters, counted)
