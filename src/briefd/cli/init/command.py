"""The command and its flags."""

import sys
from typing import Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.core.progress import is_a_terminal


def init(
    model: Annotated[str | None, typer.Option(metavar="KEY", help="The home's default model.")] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A server of your own. --model is then its model's id.")
    ] = None,
    save_key: Annotated[
        bool | None,
        typer.Option(
            help="Copy the key, and any ${VAR} in an address, into .env.",
            show_default=False,
        ),
    ] = None,
    opml: Annotated[
        str | None, typer.Option(metavar="FILE", help="A feed reader's export, or its address.")
    ] = None,
    source: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="A feed or a site. May be repeated.")
    ] = None,
    interests: Annotated[str | None, typer.Option(help="What to choose stories by.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The brief's, such as zh.")] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Such as Europe/Berlin.")] = None,
    time: Annotated[
        str | None, typer.Option("--time", "--schedule", metavar="WHEN", help='Default: "daily 07:00".')
    ] = None,
    notify: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where to send it. It is kept in .env.")
    ] = None,
    test: Annotated[bool, typer.Option(help="Try the model, typed feeds and the address.")] = True,
    run: Annotated[bool | None, typer.Option(help="Make the first brief now.", show_default=False)] = None,
    service: Annotated[
        bool | None, typer.Option(help="Install and start the service.", show_default=False)
    ] = None,
    no_input: Annotated[bool, typer.Option("--no-input", help="Ask nothing, even at a terminal.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a home with settings and starter tasks, and set up your own brief. No file is overwritten.

    At a terminal it asks for what no flag gives. Elsewhere it asks nothing, and makes the task my-brief only
    if a flag describes it.

    \b
    Examples:
      briefd init
      briefd init --model deepseek-flash --opml subscriptions.opml --time "weekdays 06:30" \\
        --notify ntfys://ntfy.sh/your-topic --run --service
    """
    from briefd.cli.init.brief import BriefFlags
    from briefd.cli.init.steps import Setup

    at_a_keyboard = is_a_terminal(sys.stdin) and not no_input
    setup = Setup(home, at_a_keyboard=at_a_keyboard, as_json=as_json)
    flags = BriefFlags(interests, opml, source or None, language, time, timezone, notify)
    try:
        setup.make_the_home(flags, has_a_model=model is not None or base_url is not None)
        setup.choose_model(model, base_url, save_key=save_key, tests=test, will_run=bool(run))
        setup.make_the_task(flags, is_wanted=bool(run), save_key=save_key, tests=test)
        setup.offer_the_first_brief(run)
        setup.offer_the_service(service)
    except typer.Abort:
        setup.say_it_was_stopped()
        raise typer.Exit(1) from None
    raise typer.Exit(setup.finish())
