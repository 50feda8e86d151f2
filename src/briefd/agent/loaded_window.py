"""The window that an Ollama has loaded a model with. It drops what does not fit, so it is asked beforehand."""

from dataclasses import replace

from loguru import logger

from briefd.agent.deadline import Deadline
from briefd.core.usage import Usage
from briefd.models.card import Card
from briefd.models.dropping import is_in_doubt
from briefd.models.errors import ProviderError, Refusal, RefusalKind
from briefd.models.messages import Reply, Request
from briefd.models.ollama import NoAnswer, Ollama, may_be_ollama
from briefd.models.providers import Provider

MORE_WINDOW = "start Ollama with a larger OLLAMA_CONTEXT_LENGTH"


class LoadedWindow:
    def __init__(self, provider: Provider, card: Card, deadline: Deadline) -> None:
        # None for any other server.
        self.tokens: int | None = None
        self._provider = provider
        self._deadline = deadline
        # Before the first request and, if the server was down or had no such model loaded, after its reply.
        self._tries_left = 2 if may_be_ollama(card) else 0

    async def learn(self, card: Card) -> None:
        if not self._tries_left:
            return
        ollama = Ollama(self._provider, card)
        try:
            async with self._deadline.unless_silent(card.key):
                is_ollama = await ollama.is_there()
                loaded = await ollama.loaded_window(card.id) if is_ollama else None
                self.tokens = loaded or self.tokens  # which another request may have learned meanwhile
        except NoAnswer as reason:
            logger.debug("The server did not say whether it is an Ollama: {}", reason)
            is_ollama = True
        self._tries_left = max(0, self._tries_left - 1) if is_ollama and not self.tokens else 0

    def is_near(self, estimate: int) -> bool:
        return bool(self.tokens and estimate > self.tokens * 9 // 10)

    async def require_whole(self, card: Card, request: Request, reply: Reply, estimate: int) -> None:
        """Raises the refusal that any other server would have sent in place of a reply to a part of the prompt."""
        window, usage = self.tokens, reply.usage or Usage(0, 0)
        counted = usage.input_tokens
        if not window:
            return
        if not counted:
            if reply.finish and self.is_near(estimate):
                raise _overflow(
                    card, f"it gave no count to show that the prompt fitted a window of {window} tokens"
                )
        elif counted >= window or (
            is_in_doubt(request, counted, window) and not await self._counts_the_start(card, request, counted)
        ):
            said = f"the prompt did not fit a window of {window} tokens, and a part of it was dropped"
            # How far over it was is not told. Each further try costs the reading of a whole window.
            raise _overflow(card, said, at_least=window * 3 // 2)
        elif counted + usage.output_tokens > window:
            said = f"the reply filled a window of {window} tokens, and a part of the prompt was dropped"
            raise _overflow(card, said, counted=counted)

    async def _counts_the_start(self, card: Card, request: Request, counted: int) -> bool:
        """With words added to its first message, a whole prompt's count moves, and that of a cut one does not."""
        first, *later = request.messages
        longer = [replace(first, text=f"{first.text}\n\n1 2 3"), *later]
        async with self._deadline.unless_silent(card.key):
            reply = await self._provider.send(card, replace(request, messages=longer, max_tokens=1))
        return bool(reply.usage and reply.usage.input_tokens != counted)


def _overflow(
    card: Card, said: str, *, counted: int | None = None, at_least: int | None = None
) -> ProviderError:
    return ProviderError(
        Refusal(RefusalKind.CONTEXT_OVERFLOW, said, prompt_tokens=counted, prompt_tokens_at_least=at_least),
        f'Ollama answered for the model "{card.key}", but {said}, so the answer is not used. '
        f"Give the task less input, or {MORE_WINDOW} and run `briefd models probe {card.key} --write`.",
    )
