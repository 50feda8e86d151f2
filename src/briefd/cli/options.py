"""The options that commands share. Commands import what they need inside, so that `--help` stays quick."""

from pathlib import Path
from typing import Annotated

import typer

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        metavar="DIR",
        help="The home folder. Default: $BRIEFD_HOME, else this folder if it is one, else ~/.briefd.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TaskArgument = Annotated[str, typer.Argument(metavar="TASK", help="A task's name.")]
RUN_HELP = "A run's id, a unique prefix of it, or a task's name for its latest run."
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help=RUN_HELP)]
OptionalRun = Annotated[str | None, typer.Argument(metavar="[RUN]", help=RUN_HELP)]
