"""`replay`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption, RunArgument
from briefd.cli.output import dollars, exit_code, print_json, remark, say
from briefd.cli.running import ModelOption
from briefd.cli.table import print_table
from briefd.core.facts import Fact, FactKind
from briefd.core.outcomes import WarningCode
from briefd.core.text import one_line

if TYPE_CHECKING:
    from briefd.control.replaying import Replayed, Side

_LONGEST_QUOTED = 120

ChooseAgainOption = Annotated[
    bool,
    typer.Option(
        "--choose-again",
        help="Have the model choose anew from the original's ranking of stories. Needs a task with top.",
    ),
]


def replay(
    run: RunArgument,
    model: ModelOption = None,
    choose_again: ChooseAgainOption = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run today's task on a past run's inputs, and compare. Nothing is fetched, published or sent.

    \b
    Examples:
      briefd replay daily-news --model claude-haiku
      briefd replay morning --model claude-haiku --choose-again
    """
    import asyncio

    from briefd.control.history import find_run
    from briefd.control.opening import open_to_review
    from briefd.control.replaying import replay_run

    opened = open_to_review(home)
    replayed = asyncio.run(replay_run(opened, find_run(opened, run), model, choose_again=choose_again))
    if as_json:
        print_json(replayed.to_json())
    else:
        _compare(replayed)
    raise typer.Exit(exit_code(replayed.replay.summary.run))


def _compare(replayed: "Replayed") -> None:
    sides = {"original": replayed.original, "replay": replayed.replay}
    rows = [_row(name, side) for name, side in sides.items()]
    headers = [header for header in rows[0] if any(row[header] is not None for row in rows)]
    print_table(headers, ([row[header] for header in headers] for row in rows))
    if replayed.replay.result.choice:
        say(f"\n{_who_chose(replayed)}")
    for name, side in sides.items():
        _list_lone_stories(name, side)
    _list_unread_stories(replayed)
    for name, side in sides.items():
        _list(f"Unsupported in the {name}:", map(_fact_line, side.result.unsupported_facts))
    say()
    _tell_of_the_reports(replayed)
    if replayed.replay.summary.report:
        remark(f"The replay's report is {replayed.replay.summary.report}")


def _row(name: str, side: "Side") -> dict[str, object]:
    """A column that is None for both runs is left out."""
    run, cost, facts = side.summary.run, side.summary.cost, side.summary.facts
    was_checked = side.result.facts is not None
    return {
        "": name,
        "Run": run.id,
        "Model": run.model or "",
        "Status": run.status,
        "Cause": run.cause,
        "Tokens in": f"{cost.input_tokens:,}",
        "Tokens out": f"{cost.output_tokens:,}",
        "Cost": cost.in_words(dollars),
        "Stories": side.result.stories_chosen,
        "Facts": f"{facts.checked:,} checked, {facts.unsupported:,} unsupported"
        if was_checked
        else "not checked",
    }


def _who_chose(replayed: "Replayed") -> str:
    if replayed.kept_choice:
        kept = replayed.replay.result.choice
        by_rank = "" if kept and kept.model else " which no model made,"
        return (
            f"The choice of stories was the original's,{by_rank} and cost the replay nothing. "
            "--choose-again has the model choose anew."
        )
    choice = replayed.replay.result.choice
    if choice and choice.model:
        return f"{choice.model} chose the replay's stories."
    for warning in replayed.replay.summary.warnings:
        if warning.code == WarningCode.RANKING_FALLBACK:
            return f"No model chose the replay's stories: {one_line(warning.message)}"
    return "No model was asked to choose the replay's stories, so briefd's own ranking stands."


def _list_lone_stories(name: str, side: "Side") -> None:
    from briefd.control.replaying import Fate

    lines = []
    for lone in side.lone_stories:
        was_skipped = lone.fate_in_other is Fate.SKIPPED
        note = " (the other left it out in the writing)" if was_skipped else ""
        lines.append(one_line(lone.story.title, _LONGEST_QUOTED) + note)
    _list(f"Only the {name} {'tells' if side.summary.report else 'chose'}:", lines)


def _list_unread_stories(replayed: "Replayed") -> None:
    unread_then = [story.story for story in replayed.original.result.feed_text_only]
    lines = []
    for story in replayed.replay.result.feed_text_only:
        note = " (so had the original)" if story.story in unread_then else ""
        lines.append(one_line(story.title, _LONGEST_QUOTED) + note)
    _list("A replay fetches no article, so it had only the feed's text of:", lines)
    if lines and not replayed.kept_choice:
        say("That makes a run degraded, but not a replay that chose anew.")


def _fact_line(fact: Fact) -> str:
    text, context = one_line(fact.text, _LONGEST_QUOTED), one_line(fact.context, _LONGEST_QUOTED)
    return f"{fact.kind} {text}: {context}" if fact.kind is FactKind.FIGURE else f"{fact.kind}: {text}"


def _list(heading: str, lines: Iterable[str]) -> None:
    if shown := [f"  {line}" for line in lines]:
        say("\n".join(["", heading, *shown]))


def _tell_of_the_reports(replayed: "Replayed") -> None:
    from briefd.control.replaying import Likeness

    match replayed.text.likeness:
        case Likeness.IDENTICAL:
            say("The reports are identical.")
        case Likeness.SAME_TEXT:
            say("The reports have the same text, and differ only in markup, styles or scripts.")
        case Likeness.DIFFERENT:
            say(replayed.text.diff)
        case Likeness.NOT_COMPARED:
            _tell_if_no_report("original", replayed.original)
            _tell_if_no_report("replay", replayed.replay)
            # The original's whole text, marked as removed, would tell nothing new.
            if replayed.replay.result.report and replayed.text.diff:
                say(f"\n{replayed.text.diff}")


def _tell_if_no_report(name: str, side: "Side") -> None:
    run = side.summary.run
    if side.result.is_report_lost:
        say(f"The ledger no longer has the {name}'s report, so the texts are not compared.")
    elif not run.report:
        reason = one_line(run.message) if run.message else f"`briefd why {run.id}` says why."
        say(f"The {name} has no report ({run.status}). {reason}")
