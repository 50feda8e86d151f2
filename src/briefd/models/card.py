"""A model card: where a model is, what it can take, and what it costs."""

import re
from typing import Any, Literal, Self

from pydantic import Field, PrivateAttr, field_validator

from briefd.config.env import VARIABLE, expand, secret_variable
from briefd.config.fields import Address, Dollars, NamedValues, Positive, Words
from briefd.config.files import Table
from briefd.core.errors import ConfigError, Failure
from briefd.core.outcomes import Cause
from briefd.models.known_providers import is_blank
from briefd.models.loose_json import number, table

_LOOKS_LIKE_A_KEY = re.compile(r"(?=.*\d).*[a-z]\w{23}")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_FRAMING_HEADERS = ("content-length", "transfer-encoding")


class PriceTier(Table):
    """The prices of a request whose input is above so many tokens."""

    above: Positive
    cost_input: Dollars
    cost_output: Dollars


class Card(Table):
    key: str = Field(exclude=True)
    id: str = Field(min_length=1)
    api_type: Literal["openai", "openai-responses", "anthropic", "embedded"] = "openai"
    base_url: Address | None = None
    api_key_env: str | None = None
    headers: NamedValues = Field(default_factory=dict)
    context_window: Positive | None = None
    max_tokens: Positive | None = None

    name: str | None = None
    provider: str | None = None
    tags: Words = ()
    input_types: Words = ("text",)
    supports_function_calling: bool = True

    cost_input: Dollars | None = None
    cost_output: Dollars | None = None
    cost_cached_input: Dollars | None = None
    price_tier: PriceTier | None = None

    stream: bool = True
    omits_finish_reason: bool = False
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    extra_body: dict[str, Any] = Field(default_factory=dict)
    # Request parameters that the server rejects, and that are therefore not sent.
    omit: Words = ()

    _refused_id: str | None = PrivateAttr(default=None)

    @property
    def refused_id(self) -> str | None:
        """The id as it is written, once the server has refused it and `id` has taken its place."""
        return self._refused_id

    @property
    def is_weak(self) -> bool:
        """It can sum up a short text, but not choose, judge or keep a form."""
        return "weak" in self.tags

    @property
    def thinking_budget(self) -> int:
        """The output that `extra_body` sets aside for reasoning. Anthropic refuses a max_tokens that is no more."""
        body = self.extra_body
        budgets = (
            table(body.get("thinking")).get("budget_tokens"),
            table(body.get("reasoning")).get("max_tokens"),
        )
        return max(map(number, (*budgets, body.get("thinking_budget"))))

    @field_validator("base_url", mode="before")
    @classmethod
    def _blank_is_left_out(cls, address: object) -> object:
        return None if is_blank(address) else address

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name and (not re.fullmatch(r"[A-Za-z_]\w*", name) or _LOOKS_LIKE_A_KEY.match(name)):
            raise ValueError(
                'write the name of a variable, such as "OPENAI_API_KEY". The key itself goes in .env'
            )
        if name:
            secret_variable(name)
        return name or None

    @field_validator("extra_body")
    @classmethod
    def _leaves_the_budget_alone(cls, body: dict[str, Any]) -> dict[str, Any]:
        ours = {
            "model",
            "messages",
            "input",
            "stream",
            "max_tokens",
            "max_completion_tokens",
            "max_output_tokens",
        }
        if taken := sorted(ours & body.keys()):
            raise ValueError(
                f"briefd sets {taken[0]} itself. Use the card's id, stream or max_tokens instead"
            )
        return body

    @field_validator("headers")
    @classmethod
    def _can_be_sent(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            # Such a name may be a whole pasted line, key and all, so it is not repeated.
            if not _HEADER_NAME.fullmatch(name):
                raise ValueError(
                    'write each name in letters, digits and dashes, as in { "X-Team" = "${TEAM}" }'
                )
            if name.lower() in _FRAMING_HEADERS:
                raise ValueError(f"briefd sets {name} itself. Leave it out")
            if not _fits_a_header(value.strip()):
                raise ValueError(f"write the value of {name} in ASCII, on one line")
        return headers

    def with_id_replaced(self, other: str) -> Self:
        card = self.model_copy(update={"id": other})
        card._refused_id = self.id
        return card

    @property
    def address(self) -> str:
        """`base_url` with its variables filled in."""
        return expand(self.base_url or "")

    def with_headers(self, usual: dict[str, str]) -> dict[str, str]:
        """The card's own replace those of the same name, in whichever case it is written."""
        return {name.lower(): value for name, value in usual.items()} | self.own_headers()

    def own_headers(self) -> dict[str, str]:
        """With their names in lower case, and their variables filled in."""
        return {name.lower(): self._header(name) for name in self.headers}

    def _header(self, name: str) -> str:
        place = f'The model "{self.key}" cannot send its header {name}'
        try:
            value = expand(self.headers[name]).strip()
        except ConfigError as error:
            raise ConfigError(f"{place}: {error.message}") from None
        if not _fits_a_header(value):
            variables = " or ".join(VARIABLE.findall(self.headers[name]))
            raise ConfigError(
                f"{place}: {variables} holds a line break or a character outside ASCII. "
                "Paste it into the home's .env file again."
            )
        return value

    def api_key(self) -> str | None:
        """The key to send, or None for a server that needs none."""
        if not self.api_key_env:
            return None
        if key := secret_variable(self.api_key_env):
            if _fits_a_header(key):
                return key
            raise Failure(
                Cause.AUTH, f"{self.api_key_env} holds characters that no key has. Paste it into .env again."
            )
        raise Failure(
            Cause.AUTH,
            f'The model "{self.key}" needs a key, and {self.api_key_env} is not set. '
            f"Add {self.api_key_env}=... to the home's .env file.",
        )


def _fits_a_header(value: str) -> bool:
    return value.isascii() and value.isprintable()
