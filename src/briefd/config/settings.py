"""`config/briefd.toml`."""

from datetime import timedelta
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from briefd.config.fields import (
    Address,
    Arguments,
    Channels,
    Dollars,
    NamedValues,
    Positive,
    SecretAddress,
    Span,
    TimeLimit,
    Zone,
)
from briefd.config.files import Table, is_there, read_toml, validate
from briefd.config.home import Home
from briefd.config.search import Search
from briefd.core.errors import ConfigError


class McpServer(Table):
    command: Arguments = ()
    args: Arguments = ()
    env: NamedValues = Field(default_factory=dict)
    url: Address | None = None
    headers: NamedValues = Field(default_factory=dict)
    timeout: TimeLimit = timedelta(seconds=60)

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either command or url")
        return self


class Settings(Table):
    default_model: str = "local-tiny"
    timezone: Zone | None = None
    max_concurrent_runs: Positive = 8
    pending_ttl: TimeLimit = timedelta(minutes=30)
    daily_cost_limit: Dollars = 10.0
    keep_runs_for: Span = timedelta(days=90)
    log_argument_excerpts: bool = False
    fake_ip_proxy: bool = False
    alert: Channels = ()
    ping: SecretAddress | None = None
    database_url: str | None = None
    search: Search | None = None
    mcp: dict[str, McpServer] = Field(default_factory=dict)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else machine_zone()


def machine_zone() -> ZoneInfo:
    from tzlocal import get_localzone

    try:
        return get_localzone()
    except (LookupError, ValueError) as error:
        raise ConfigError(
            f"Cannot tell this machine's time zone: {error}. Set timezone in config/briefd.toml."
        ) from error


def load_settings(home: Home) -> Settings:
    file = home.settings_file
    return validate(Settings, read_toml(file) if is_there(file) else {}, file)
