"""Making a home, and the service that keeps its daemon running."""

from pathlib import Path

from briefd.config.home import Home
from briefd.config.starter import Started as Started
from briefd.config.starter import start_home
from briefd.daemon.service import Service, plan_service


def init_home(given: Path | None) -> Started:
    return start_home(Home.find(given))


def set_up_service(given: Path | None, manager: str | None, web: int | None, *, install: bool) -> Service:
    service = plan_service(Home.find(given), manager, web)
    if install:
        service.install()
    return service
