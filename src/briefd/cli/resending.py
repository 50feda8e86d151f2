"""`resend` and `dismiss`."""

from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption, RunArgument
from briefd.cli.output import print_json, say

if TYPE_CHECKING:
    from briefd.control.history import Delivery

MissingOption = Annotated[bool, typer.Option("--missing", help="Only where the report has not arrived.")]
ChannelOption = Annotated[
    list[str] | None,
    typer.Option(
        "--channel",
        metavar="NAME",
        help="Only to this channel: its label, its variable's name or its scheme. May be repeated.",
    ),
]
LostArgument = Annotated[
    str, typer.Argument(metavar="RUN", help="A run's id, or a task's name for all of its runs.")
]


def resend(
    run: RunArgument,
    missing: MissingOption = False,
    channel: ChannelOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Send a run's report again, to the task's present channels. No model is asked."""
    import asyncio

    from briefd.control.history import find_run
    from briefd.control.opening import open_to_act
    from briefd.control.resending import resend_report

    opened = open_to_act(home)
    found = find_run(opened, run)
    resent = asyncio.run(resend_report(opened, found, only_missing=missing, channels=channel or ()))
    if as_json:
        print_json(resent.summary.to_json())
    elif resent.deliveries:
        say("\n".join(map(delivery_line, resent.deliveries)))
    else:
        say(f"The report of run {found.id} has already arrived. `briefd status` lists any that have not.")
    raise typer.Exit(0 if resent.has_arrived else 1)


def dismiss(run: LostArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Stop warning of a report whose delivery gave up. It can still be resent."""
    from briefd.control.history import find_run
    from briefd.control.opening import open_to_act
    from briefd.control.resending import dismiss_lost_reports

    opened = open_to_act(home)
    found = find_run(opened, run)
    dismissed = dismiss_lost_reports(opened, found.task, None if run == found.task else found)
    if as_json:
        print_json(dismissed)
    else:
        lines = [f"Dismissed: the report of run {each.run} for {each.channel}" for each in dismissed]
        say("\n".join(lines) or f"{run} has no lost report to dismiss.")


def delivery_line(delivery: "Delivery") -> str:
    error = f" ({delivery.error})" if delivery.error else ""
    waiting = " `briefd serve` goes on trying." if delivery.status == "pending" else ""
    return f"{delivery.channel}: {delivery.status}{error}{waiting}"
