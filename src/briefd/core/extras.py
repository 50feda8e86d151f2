"""Optional parts of the installation."""

from importlib.util import find_spec

from briefd.core.errors import ConfigError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise ConfigError(
            f'{purpose} needs the "{extra}" extra. In a clone of briefd, run: pip install ".[{extra}]"'
        )
