"""The window that an Ollama has loaded a model with. It drops what does not fit, so it is asked beforehand."""

from loguru import logger

from briefd.agent.deadline import Deadline
from briefd.core.usage import Usage
from briefd.models.card import Card
from briefd.models.dropping import PromptSize, overflowed
from briefd.models.errors import ProviderError, Refusal, RefusalKind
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
                self.tokens = await ollama.loaded_window(card.id) if is_ollama else None
        except NoAnswer as reason:
            logger.debug("The server did not say whether it is an Ollama: {}", reason)
            is_ollama = True
        self._tries_left = max(0, self._tries_left - 1) if is_ollama and not self.tokens else 0

    def overflow(self, card: Card, prompt: PromptSize, usage: Usage) -> ProviderError | None:
        """The refusal that any other server would have sent in place of this reply."""
        window = self.tokens
        if window and overflowed(prompt, usage, window):
            said = f"the prompt did not fit a window of {window} tokens, and a part of it was dropped"
            # How far over it was is not told. Each further try costs the reading of a whole window.
            refusal = Refusal(RefusalKind.CONTEXT_OVERFLOW, said, prompt_tokens_at_least=window * 3 // 2)
        elif window and usage.input_tokens + usage.output_tokens > window:
            said = f"the reply filled a window of {window} tokens, and a part of the prompt was dropped"
            refusal = Refusal(RefusalKind.CONTEXT_OVERFLOW, said, prompt_tokens=usage.input_tokens)
        else:
            return None
        return ProviderError(
            refusal,
            f'Ollama answered for the model "{card.key}", but {said}, so the answer is not used. '
            f"Give the task less input, or {MORE_WINDOW} and run: briefd models probe {card.key} --write",
        )
