"""Getting an answer from a flag, else from the person at the terminal, else from a default."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import typer

from briefd.cli.output import remark
from briefd.core.errors import ConfigError
from briefd.core.progress import is_a_terminal
from briefd.core.text import printable

T = TypeVar("T")
# The place that an error names when the answer was typed.
TYPED = "That will not do"
_ESCAPE = "\x1b"
_QUOTED = re.compile(r"""["“]([^"“”]*)["”]|['‘]([^'‘’]*)['’]""")


@dataclass(frozen=True)
class Questions:
    can_ask: bool

    def answer(
        self, flag: str, given: str | None, question: str, default: str, take: Callable[[str, str], T]
    ) -> T:
        """`take` gets the answer and where it came from. It raises for a bad one, which is then asked again."""
        if given is not None or not self.can_ask:
            return take(default if given is None else given.strip(), flag)
        return self.ask(question, default, take)

    def ask(self, question: str, default: str, take: Callable[[str, str], T], *, hidden: bool = False) -> T:
        while True:
            prompt = printable(f"{question} [{default}]" if default else question)
            if hidden or not is_a_terminal(sys.stdout):
                typed = typer.prompt(prompt, default="", show_default=False, hide_input=hidden, err=True)
            else:
                typed = _edited_line(f"{prompt}: ")
            if _ESCAPE in typed:
                remark("Arrow keys do not work here. Type it again, and mend slips with Backspace.")
                continue
            try:
                return take(_bare(typed.strip()) or default, TYPED)
            except ConfigError as error:
                remark(error.message)

    def agrees(self, given: bool | None, question: str, *, default: bool = True) -> bool:
        """With nobody to ask, only a flag agrees."""
        if given is not None or not self.can_ask:
            return bool(given)
        return typer.confirm(printable(question), default=default, err=True)

    def explain(self, text: str) -> None:
        if self.can_ask:
            remark(text)


def _edited_line(prompt: str) -> str:
    """With arrow keys. Typer hides its prompt from readline, which then garbles a line that wraps."""
    with suppress(ImportError):  # Windows has none, and its console edits lines itself.
        import readline  # noqa: F401

    # Readline 8.3 counts the lines above towards the width of the last.
    *above, last = prompt.split("\n")
    for line in above:
        typer.echo(line)
    try:
        return input(last)
    except (KeyboardInterrupt, EOFError):
        raise typer.Abort from None


def _bare(typed: str) -> str:
    """What is copied from a settings file or an example comes with its quotes."""
    return (quoted[1] or quoted[2] or "").strip() if (quoted := _QUOTED.fullmatch(typed)) else typed
