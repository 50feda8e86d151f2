"""`[search]` in the settings: the service behind `search` sources and `web_search`."""

import re
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from briefd.config import credentials
from briefd.config.env import VARIABLE, expand, secret_variable
from briefd.config.fields import Address, NamedValues
from briefd.config.files import Table
from briefd.core.errors import ConfigError
from briefd.core.links import is_web_link

PLACE = "[search] in config/briefd.toml"
_USUAL_VARIABLES = {"brave": "BRAVE_API_KEY", "tavily": "TAVILY_API_KEY"}
_NOT_SET_UP = (
    'web search is not set up. Add [search] to config/briefd.toml, with service = "brave" or "tavily" and '
    'BRAVE_API_KEY or TAVILY_API_KEY in .env, or with service = "searxng" and its url.'
)


class Search(Table):
    service: Literal["searxng", "brave", "tavily"]
    url: Address | None = None
    api_key_env: str | None = None
    headers: NamedValues = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _holds_no_key(cls, table: object) -> object:
        if isinstance(table, dict) and ("key" in table or "api_key" in table):
            raise ValueError(
                "the key does not go here. Put it in .env, as BRAVE_API_KEY=... or TAVILY_API_KEY=..., "
                "or under the name that api_key_env gives"
            )
        return table

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str) -> str:
        """Messages show the name. Capitals tell it from a key that was pasted in its place."""
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError(
                'write the name of a variable, in capitals, such as "SEARCH_KEY". The key itself goes in .env'
            )
        secret_variable(name)
        return name

    @model_validator(mode="after")
    def _suits_its_service(self) -> Self:
        if self.service == "searxng" and not self.url:
            raise ValueError(
                'SearXNG needs its address. Add url = "http://localhost:8080", or wherever it runs'
            )
        if self.service == "searxng" and self.api_key_env:
            raise ValueError("SearXNG takes no key. Remove api_key_env, and give a login in headers")
        return self

    @property
    def key_variable(self) -> str | None:
        return self.api_key_env or _USUAL_VARIABLES.get(self.service)

    def api_key(self) -> str:
        """Empty for a service that takes none."""
        name = self.key_variable
        if not name:
            return ""
        key = secret_variable(name)
        if not key:
            raise ConfigError(
                f"{PLACE} needs a key, and {name} is not set. Add {name}=... to the home's .env file."
            )
        if not (key.isascii() and key.isprintable()):
            raise ConfigError(f"{name} holds characters that no key has. Paste it into .env again.")
        return key

    def own_url(self) -> str | None:
        url = self.url and _expanded(self.url)
        if url and not is_web_link(url):
            raise ConfigError(f"the url of {PLACE} is not a web address. Start it with http:// or https://.")
        return url

    def own_headers(self) -> dict[str, str]:
        """With their names in lower case, and their variables filled in."""
        return {name.lower(): _expanded(value).strip() for name, value in self.headers.items()}

    def secrets(self) -> list[str]:
        """What the service is trusted with, and so could repeat in a result."""
        url = self.own_url() or ""
        found = [self.api_key(), *credentials.passwords(url)]
        found += [value for _, value in credentials.secret_parameters(url)]
        for name, template in self.headers.items():
            if not credentials.names_no_secret(name):
                found += [_expanded(variable[0]) for variable in VARIABLE.finditer(template)]
            if credentials.names_a_credential(name):
                value = _expanded(template)
                found += [*value.split()[-1:], *credentials.long_words(value)]  # without "Bearer" or "Basic"
        return found


def usable_search(search: Search | None) -> Search:
    """`search`, if it has all that a request needs."""
    if not search:
        raise ConfigError(_NOT_SET_UP)
    search.api_key()
    search.own_url()
    search.own_headers()
    return search


def _expanded(template: str) -> str:
    try:
        return expand(template)
    except ConfigError as error:
        raise ConfigError(f"{PLACE}: {error.message}") from None
