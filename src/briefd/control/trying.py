"""Trying a model on the cases that ship with briefd."""

from briefd.config.home import Home
from briefd.core.clock import parse_duration
from briefd.core.errors import ConfigError
from briefd.core.logs import start_logging
from briefd.models.probe.requests import Consent
from briefd.models.registry import load_registry
from briefd.review.scorecard.scorecard import Scorecard
from briefd.review.scorecard.trying import Progress, try_model

__all__ = ["Scorecard", "try_card"]


def try_card(home: Home, key: str, timeout: str, consent: Consent, progress: Progress) -> Scorecard:
    """`timeout` is for each case."""
    try:
        time_limit = parse_duration(timeout)
    except ValueError as error:
        raise ConfigError(f'--timeout "{timeout}": {error}.') from error
    if not time_limit:
        raise ConfigError(f'--timeout "{timeout}": write a duration above zero, such as "5m".')
    # A case that fails is a result, and its run's warnings would pass for errors of this command.
    start_logging(home.log_file, to_terminal=False)
    return try_model(home, load_registry(home.cards_file), key, time_limit, consent, progress)
