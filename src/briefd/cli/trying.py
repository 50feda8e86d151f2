"""`briefd models try`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.models import Key, may_spend
from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import dollars, print_json, remark, say
from briefd.cli.table import print_table

if TYPE_CHECKING:
    from briefd.control.trying import Scorecard


def try_model(
    context: typer.Context,
    key: Key,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend more than a few cents unasked.")] = False,
    timeout: Annotated[str, typer.Option(metavar="DURATION", help="The most time for each case.")] = "5m",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score a model on invented cases, and say which kinds of task it suits."""
    from briefd.control.opening import open_home
    from briefd.control.trying import try_card

    opened = open_home(home or context.obj["home"])
    remark(f'Trying "{key}"…')
    with _sigterm_as_ctrl_c():
        scorecard = try_card(opened, key, timeout, lambda most: yes or may_spend(most), _show_progress)
    if as_json or context.obj["json"]:
        print_json(scorecard.to_json())
    else:
        _show_skills(scorecard)
        _show_reasons(scorecard)
        _show_verdict(scorecard)
    for note in scorecard.notes:
        remark(note)


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """So that the scratch home is removed either way."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _show_progress(so_far: "Scorecard", total: int) -> None:
    case, spent = so_far.cases[-1], so_far.dollars(so_far.cases)
    effort = f"{case.seconds:.0f} s" + (f", {dollars(spent)} so far" if spent else "")
    outcome = _in_words(case.judgement.outcome)
    remark(f"[{len(so_far.cases)}/{total}] {_in_words(case.skill)}, {case.name}: {outcome} ({effort})")


def _show_skills(scorecard: "Scorecard") -> None:
    rows = [
        (
            _in_words(result.skill),
            _in_words(result.grade),
            f"{result.passed} of {result.judged}",
            result.cases,
        )
        for result in scorecard.skills
    ]
    print_table(
        ("Skill", "Can it?", "Passed", "Time", "Cost"),
        (
            (*labels, f"{sum(case.seconds for case in cases):.0f} s", dollars(scorecard.dollars(cases)))
            for *labels, cases in [*rows, ("in all", "", "", scorecard.cases)]
        ),
    )


def _show_reasons(scorecard: "Scorecard") -> None:
    if remarkable := [case for case in scorecard.cases if case.judgement.reason]:
        say()
    for case in remarkable:
        outcome, reason = _in_words(case.judgement.outcome), case.judgement.reason
        say(f"{_in_words(case.skill)}, {case.name}: {outcome}. {reason}")


def _show_verdict(scorecard: "Scorecard") -> None:
    say()
    print_table(
        ("Kind of task", "Suits it?"),
        ((kind.name, _in_words(grade)) for kind, grade in scorecard.suits.items()),
    )
    for advice in scorecard.advice:
        say(f"\n{advice}")


def _in_words(code: str) -> str:
    return code.replace("_", " ")
