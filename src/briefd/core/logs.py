"""Logging to the terminal and to a rotated file. Every line names its run and is masked."""

from __future__ import annotations

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from loguru import logger

from briefd.core.secrets import mask
from briefd.core.text import one_line

if TYPE_CHECKING:
    from loguru import Record

_TERMINAL = "<dim>{time:HH:mm:ss} {extra[run]}</dim> <level>{level: <7}</level> {message}"
_FILE = "{time:YYYY-MM-DD HH:mm:ss.SSSZ} {level: <7} {extra[run]} {message}"


def start_logging(file: Path | None = None, *, to_terminal: bool = True) -> None:
    logger.remove()
    logger.configure(extra={"run": "briefd"}, patcher=_clean)
    # `diagnose` would print variables, keys among them.
    if to_terminal:
        logger.add(sys.stderr, level="INFO", format=_TERMINAL, diagnose=False)
    if file:
        logger.add(file, format=_FILE, rotation="10 MB", retention=5, encoding="utf-8", diagnose=False)
    logging.basicConfig(handlers=[_Libraries()], level=logging.WARNING, force=True)


def _clean(record: Record) -> None:
    record["message"] = one_line(mask(record["message"]))


class _Libraries(logging.Handler):
    """Sends libraries' warnings to the file. briefd reports their effects in its own words."""

    def emit(self, record: logging.LogRecord) -> None:
        logger.debug("{}: {}", record.name, self.format(record))
