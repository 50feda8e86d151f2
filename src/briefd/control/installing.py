"""Making a home, and the service that keeps its daemon running."""

from collections.abc import Callable
from pathlib import Path

from briefd.config.home import Home
from briefd.config.starter import Started as Started
from briefd.config.starter import key_advice as key_advice
from briefd.config.starter import start_home
from briefd.daemon.service import Service, plan_service


def init_home(given: Path | None, accept_ollama: Callable[[str], bool] | None) -> Started:
    """`accept_ollama` is asked with the name of a model, if there is no key and an Ollama is running."""
    home = Home.find(given)
    started = start_home(home)
    if accept_ollama and not started.key:
        from briefd.control.first_model import offer_ollama

        offer_ollama(home, started, accept_ollama)
    return started


def set_up_service(given: Path | None, manager: str | None, web: int | None, *, install: bool) -> Service:
    service = plan_service(Home.find(given), manager, web)
    if install:
        service.install()
    return service
