"""Optional parts of the installation."""

from importlib.util import find_spec

from briefd.core.errors import ConfigError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise ConfigError(
            f'{purpose} needs the "{extra}" extra. Install briefd again with it, as in pipx install --force '
            f'".[{extra}]" in its clone. docs/first-brief.md has the forms for a wheel and a git address.'
        )
