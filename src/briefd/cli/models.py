"""`briefd models`: list, change and measure model cards."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import dollars, print_json, remark, say
from briefd.cli.table import print_table
from briefd.core.progress import is_a_terminal

if TYPE_CHECKING:
    from briefd.config.home import Home
    from briefd.control.cards import CardSummary, Registry
    from briefd.control.probing import Probed

app = typer.Typer(rich_markup_mode=None)

Key = Annotated[str, typer.Argument(metavar="KEY", help="The card's name.")]
FieldName = Annotated[str, typer.Argument(metavar="FIELD", help="A card's field, such as max_tokens.")]
Text = str | None
_LIMITS = ("context_window", "max_tokens")


def _flag(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


@app.callback(invoke_without_command=True)
def models(context: typer.Context, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """List, change and measure model cards.

    \b
    Examples:
      briefd models
      briefd models add mine --id qwen3:8b --provider ollama
      briefd models try mine
      briefd models probe mine --write
      briefd models set mine max_tokens 8192
    """
    context.obj = {"home": home, "json": as_json}
    if not context.invoked_subcommand:
        list_cards(context)


@app.command("list")
def list_cards(context: typer.Context, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Show each card's limits, where they came from, and whether its key is set."""
    from briefd.control import cards

    found = cards.list_cards(_open(context, home))
    if as_json or context.obj["json"]:
        print_json([summary.to_json() for summary in found.cards])
    else:
        headers = ("Model", "Id", "Context window", "Max tokens", "$/M in, out", "Key")
        print_table(headers, map(_row, found.cards))
        remark(f"The built-in figures are as of {found.as_of}.")
    for summary in found.cards:
        if summary.problem:
            remark(f"Broken: {summary.problem}")


@app.command()
def add(
    context: typer.Context,
    key: Key,
    id: Annotated[Text, typer.Option("--id", help="The model's id at its server. Default: KEY.")] = None,
    api_type: Annotated[
        Text, _flag("TYPE", "openai (default), openai-responses, anthropic, google, embedded.")
    ] = None,
    base_url: Annotated[Text, _flag("URL", "The server's address.")] = None,
    api_key_env: Annotated[Text, _flag("NAME", "The variable that holds the key, if one is needed.")] = None,
    headers: Annotated[Text, _flag("JSON", "More headers for every request.")] = None,
    context_window: Annotated[Text, _flag("TOKENS", "The most input and output together.")] = None,
    max_tokens: Annotated[Text, _flag("TOKENS", "The most output in one reply.")] = None,
    cost_input: Annotated[Text, _flag("USD", "The price of a million input tokens.")] = None,
    cost_output: Annotated[Text, _flag("USD", "The price of a million output tokens.")] = None,
    cost_cached_input: Annotated[Text, _flag("USD", "The price of a million cached tokens.")] = None,
    price_tier: Annotated[Text, _flag("JSON", "The prices above a size of input.")] = None,
    name: Annotated[Text, _flag("TEXT", "A name to show.")] = None,
    provider: Annotated[Text, _flag("TEXT", "Who serves the model.")] = None,
    tags: Annotated[Text, _flag("A,B", "Labels.")] = None,
    input_types: Annotated[Text, _flag("A,B", "What the model can read.")] = None,
    supports_function_calling: Annotated[bool | None, typer.Option(help="It can call tools.")] = None,
    stream: Annotated[bool | None, typer.Option(help="Ask for replies as streams.")] = None,
    omits_finish_reason: Annotated[bool | None, typer.Option(help="It never says why it stopped.")] = None,
    max_tokens_field: Annotated[Text, _flag("NAME", "max_tokens or max_completion_tokens.")] = None,
    extra_body: Annotated[Text, _flag("JSON", "More parameters for every request.")] = None,
    omit: Annotated[Text, _flag("A,B", "Parameters that the server rejects.")] = None,
    home: HomeOption = None,
) -> None:
    """Add a card to config/custom_models.toml. A server of your own is asked for what you leave out."""
    from briefd.control.cards import add_filled_card, limits_left_out

    # Every other parameter is named after the field that it gives.
    fields = {
        parameter.name: context.params[parameter.name]
        for parameter in context.command.params
        if parameter.name and parameter.name not in ("key", "home")
    }
    given = {name: value for name, value in fields.items() if value is not None}
    added = add_filled_card(_open(context, home), key, given)
    say(f'Added "{key}" to {added.registry.file}.' + (" From its server:" if added.filled else ""))
    for field, value in added.filled.items():
        say(f"  {field} = {json.dumps(value)}")
    for note in added.notes:
        remark(note)
    for limit, assumed in limits_left_out(added.registry.card(key)).items():
        remark(
            f"{limit} is left out, so runs will assume {assumed:,} and warn. "
            f"To measure it, run: briefd models probe {key} --write"
        )


@app.command("set", context_settings={"ignore_unknown_options": True})
def set_field(
    context: typer.Context,
    key: Key,
    field: FieldName,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="Lists and tables are written as JSON.")],
    home: HomeOption = None,
) -> None:
    """Change one field of a card. On a built-in card this overrides just that field."""
    from briefd.control.cards import set_fields

    registry = set_fields(_open(context, home), key, {field: value})
    _show_change(f'Set {field} of "{key}"', registry, key)


@app.command()
def unset(context: typer.Context, key: Key, field: FieldName, home: HomeOption = None) -> None:
    """Take one field out of a card, such as a misspelt one."""
    from briefd.control.cards import unset_field

    _show_change(f'Unset {field} of "{key}"', unset_field(_open(context, home), key, field), key)


@app.command()
def remove(context: typer.Context, key: Key, home: HomeOption = None) -> None:
    """Remove a card of yours, or your overrides of a built-in one."""
    from briefd.control.cards import remove_card

    registry = remove_card(_open(context, home), key)
    say(f'Removed "{key}" from {registry.file}.' + (" The built-in card stays." if key in registry else ""))


@app.command()
def probe(
    context: typer.Context,
    key: Key,
    write: Annotated[bool, typer.Option("--write", help="Save what was measured.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend more than a few cents unasked.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a model's output limit, its context window and its tokens per character."""
    import asyncio

    from briefd.control.probing import find_card, probe_card

    opened = _open(context, home)
    card = find_card(opened, key)
    remark(f'Probing "{key}"…')
    probed = asyncio.run(probe_card(opened, card, lambda most: yes or may_spend(most), write=write))
    if as_json or context.obj["json"]:
        print_json(probed.to_json())
    else:
        _show_measured(probed)
    for note in probed.measured.notes:
        remark(note)
    if write:
        saved = ", ".join(probed.saved)
        remark(f"Saved {saved}." if saved else "Nothing was measured, so nothing was saved.")
    elif probed.differs_from_card:
        remark(f"The card differs. To save these values, run: briefd models probe {key} --write")


def _open(context: typer.Context, given: Path | None) -> "Home":
    from briefd.control.opening import open_home

    return open_home(given or context.obj["home"])


def _row(summary: "CardSummary") -> tuple[object, ...]:
    card = summary.card
    if card is None:
        return summary.key, "broken"
    values = {name: getattr(card, name) for name in _LIMITS}
    limits = (f"{value:,} ({summary.origins[name]})" if value else "unset" for name, value in values.items())
    costs = card.cost_input, card.cost_output
    unpriced = "free" if card.api_type == "embedded" else "unpriced"
    price = unpriced if None in costs else "{:g}, {:g}".format(*costs)
    key = f"{card.api_key_env} {'set' if summary.key_set else 'not set'}"
    return card.key, card.id, *limits, price, key if card.api_key_env else "none needed"


def _show_change(change: str, registry: "Registry", key: str) -> None:
    say(f"{change} in {registry.file}.")
    if problem := registry.problems().get(key):
        remark(f"Still broken: {problem}")


def may_spend(most: float) -> bool:
    return is_a_terminal(sys.stdin) and typer.confirm(
        f"Going on may cost up to ${most:.2f} in all. Go on?", err=True
    )


def _show_measured(probed: "Probed") -> None:
    card, found = probed.card, probed.measured
    rows = [(limit, getattr(card, limit) or "unset", found.limits.get(limit)) for limit in _LIMITS]
    print_table(
        ("Field", "Card", "Measured", "By"),
        (
            (name, on_card, measured or "unknown", found.methods.get(name))
            for name, on_card, measured in (*rows, ("tokens_per_char", "", found.tokens_per_char))
        ),
    )
    remark(f"Cost: {dollars(found.cost)}")
