"""Measuring a model's limits and its tokens per character. What the server does not prove stays None."""

from contextlib import closing, suppress
from dataclasses import dataclass, field

from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.core.errors import Failure
from briefd.models.budget import UNMEASURED_RATE
from briefd.models.card import Card
from briefd.models.corrections import IdCorrection
from briefd.models.editing import set_fields
from briefd.models.errors import ProviderError, Refusal, RefusalKind
from briefd.models.messages import Reply
from briefd.models.ollama import NoAnswer, Ollama, may_be_ollama
from briefd.models.prices import prices
from briefd.models.probe.listing import limits_in, pages
from briefd.models.probe.requests import Consent, ProbeRequests, prompt_of
from briefd.models.providers import connect
from briefd.models.providers.lookup import get_json
from briefd.models.rates import SHORTEST_SAMPLE, is_plausible, save_rate
from briefd.store.opening import open_database

_SAMPLE = 4000
_SHORT_REPLY = 16
_TOO_MUCH_OUTPUT = 10_000_000
_PROMPT_STEPS = (5000, 20_000, 80_000, 300_000, 1_100_000, 2_200_000)
# Once a small request has passed, a bare 400 to a larger one is about its size.
_ABOUT_SIZE = (RefusalKind.OUTPUT_LIMIT, RefusalKind.CONTEXT_OVERFLOW, RefusalKind.BAD_REQUEST)


@dataclass
class Measured:
    # By the card's field. A limit that was not proved is not here.
    limits: dict[str, int] = field(default_factory=dict)
    tokens_per_char: float | None = None
    # How each value was found: by "listing", "stated", "steps" or "usage".
    methods: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    cost: float | None = None

    def learn(self, limit: str, value: int | None, method: str) -> None:
        if value and limit not in self.limits:
            self.limits[limit], self.methods[limit] = value, method


async def probe(card: Card, consent: Consent) -> Measured:
    provider = connect(card)
    requests = ProbeRequests(card, provider, consent)
    try:
        found = await _Probe(requests).run()
    finally:
        await provider.close()
    found.cost = requests.spent if prices(card) else None
    return found


def save_measured(home: Home, card: Card, found: Measured) -> list[str]:
    """Returns the names of the values that were saved."""
    if found.limits:
        set_fields(home, card.key, found.limits)
    if found.tokens_per_char:
        with closing(open_database(home, load_settings(home).database_url)) as db:
            save_rate(db, card, found.tokens_per_char)
    return list(found.methods)


class _Probe:
    def __init__(self, requests: ProbeRequests) -> None:
        self._requests = requests
        self._found = Measured()

    async def run(self) -> Measured:
        if self._requests.card.api_type == "embedded":
            self._note("An embedded model has no server to refuse a size: its card sets it.")
            await self._measure_rate()
            return self._found
        await self._read_listings()
        await self._measure_rate()
        card = self._requests.card
        if card.refused_id:
            self._note(IdCorrection("id", card.id).explained(card.key, card.refused_id))
            await self._read_listings()
        for limit, find in (("max_tokens", self._find_output_limit), ("context_window", self._find_window)):
            if limit not in self._found.limits:
                try:
                    await find()
                except Failure as failure:
                    self._note(f"The search for {limit} stopped. {failure.message}")
        return self._found

    async def _read_listings(self) -> None:
        card = self._requests.card
        await self._ask_ollama()
        for page in pages(card):
            try:
                listed = limits_in(await get_json(card, page), card.id)
            except ProviderError as error:
                if error.refusal.kind is RefusalKind.UNREACHABLE:
                    raise
                # A key that may not list models may still use them.
                self._note(f"The server did not show {page} (HTTP {error.refusal.status}).")
                continue
            for limit, value in listed.items():
                self._found.learn(limit, value, "listing")
            if "context_window" in self._found.limits:
                return

    async def _ask_ollama(self) -> None:
        """It lists a model's window only once it has loaded the model."""
        card = self._requests.card
        ollama = Ollama(self._requests.provider, card)
        with suppress(NoAnswer):  # which the listings meet too, and name
            if may_be_ollama(card) and await ollama.is_there():
                self._found.learn("context_window", await ollama.loaded_window(card.id), "listing")

    async def _measure_rate(self) -> None:
        """Also proves that the card works, so that a later refusal can be put down to size."""
        characters = _SAMPLE
        reply = await self._try(characters, _SHORT_REPLY)
        if isinstance(reply, Refusal):
            characters = SHORTEST_SAMPLE
            reply = await self._send(characters, _SHORT_REPLY)
        if reply.usage and is_plausible(characters, reply.usage.input_tokens):
            self._found.tokens_per_char = round(reply.usage.input_tokens / characters, 4)
            self._found.methods["tokens_per_char"] = "usage"
        else:
            self._note("The server reports no usable token counts, so the rate is unknown.")

    async def _find_output_limit(self) -> None:
        answer = await self._try(0, _TOO_MUCH_OUTPUT)
        size = _TOO_MUCH_OUTPUT
        # A server that checks the window first states its output limit only to a request that fits.
        if isinstance(answer, Refusal) and answer.context_window and not answer.output_limit:
            size = answer.context_window - min(256, answer.context_window // 2)
            answer = await self._try(0, size)
        if isinstance(answer, Reply):
            self._note(f"The server accepts max_tokens = {size:,}, which proves no limit.")
        elif not answer.output_limit:
            await self._step_output(size)

    async def _step_output(self, refused: int) -> None:
        accepted, usage = _SHORT_REPLY, None
        while refused - accepted > 1:
            size = min(accepted * 8, (accepted + refused) // 2)
            if isinstance(answer := await self._try(0, size), Reply):
                accepted, usage = size, answer.usage
            elif answer.output_limit:
                return
            else:
                refused = size
        # An output limit holds for any prompt. A bound that a longer prompt lowers is the window.
        if isinstance(await self._try(SHORTEST_SAMPLE, accepted), Reply):
            self._found.learn("max_tokens", accepted, "steps")
        elif usage:
            self._found.learn("context_window", accepted + usage.input_tokens, "steps")

    async def _find_window(self) -> None:
        accepted = 0
        for tokens in _PROMPT_STEPS:
            answer = await self._try_prompt(tokens)
            if isinstance(answer, Refusal):
                if not answer.context_window:
                    await self._step_window(accepted, tokens, answer)
                return
            if self._found.tokens_per_char and answer.usage and answer.usage.input_tokens < tokens * 0.6:
                self._note(
                    f"The server cuts long prompts in silence: it counted {answer.usage.input_tokens:,} "
                    f"of about {tokens:,} tokens. Give the card the window that the server was started with."
                )
                return
            accepted = tokens
        self._note(f"The server accepts a prompt of {accepted:,} tokens, which proves no window.")

    async def _step_window(self, accepted: int, refused: int, refusal: Refusal) -> None:
        """Close in to 1%. Only the server's own count of a prompt that it took is believed."""
        # A 413 is a gateway's limit on bytes.
        if refusal.status == 413 or not self._found.tokens_per_char:
            self._note(f"A long prompt was refused without a number: {refusal.said}")
            return
        usage = None
        while refused - accepted > max(1, refused // 100):
            tokens = (accepted + refused) // 2
            if isinstance(answer := await self._try_prompt(tokens), Reply):
                accepted, usage = tokens, answer.usage
            else:
                refused = tokens
        usage = usage or (await self._send(int(accepted / self._rate), _SHORT_REPLY)).usage
        self._found.learn("context_window", usage.input_tokens if usage else None, "steps")

    async def _try_prompt(self, tokens: int) -> Reply | Refusal:
        return await self._try(int(tokens / self._rate), _SHORT_REPLY)

    async def _try(self, characters: int, max_tokens: int) -> Reply | Refusal:
        """Send a request that may be too large, and learn any limit that its refusal states."""
        try:
            return await self._send(characters, max_tokens)
        except ProviderError as error:
            if error.refusal.kind not in _ABOUT_SIZE:
                raise
            self._found.learn("max_tokens", error.refusal.output_limit, "stated")
            self._found.learn("context_window", error.refusal.context_window, "stated")
            return error.refusal

    async def _send(self, characters: int, max_tokens: int) -> Reply:
        return await self._requests.send(prompt_of(characters), max_tokens, self._rate)

    def _note(self, text: str) -> None:
        if text not in self._found.notes:
            self._found.notes.append(text)

    @property
    def _rate(self) -> float:
        return self._found.tokens_per_char or UNMEASURED_RATE
