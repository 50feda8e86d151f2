"""`search`, `ask` and `forget`."""

from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.history import SinceOption
from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import dollars, print_json, remark, say
from briefd.cli.waiting import wait_for
from briefd.core.text import counted, one_line

if TYPE_CHECKING:
    from briefd.control.asking import Answer
    from briefd.control.searching import FoundPassage

# Words may begin with a dash.
TAKES_ANY_WORDS = {"ignore_unknown_options": True}

TaskOption = Annotated[str | None, typer.Option("--task", metavar="TASK", help="Only this task's reports.")]


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="A passage must hold them all.")],
    task: TaskOption = None,
    since: SinceOption = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="At most this many.")] = 20,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find passages in past reports, and in the items that they cited. No model is asked.

    \b
    Example:
      briefd search chip exports --since 30d
    """
    from briefd.control.history import start_of
    from briefd.control.opening import open_to_review
    from briefd.control.searching import search_reports

    opened = open_to_review(home)
    result = search_reports(opened, _joined(words), task=task, since=start_of(opened, since), limit=limit)
    if as_json:
        print_json([each.to_json() for each in result.passages])
        return
    for each in result.passages:
        say(f"{_origin(each)}  {each.run or each.report}")
        doubt = (
            "The report's check did not find all of this in its sources." if each.has_unsupported_fact else ""
        )
        say(indent("\n".join(filter(None, [each.passage, doubt, each.url])), "  ") + "\n")
    if not result.passages:
        remark("No passage holds all of these words. Try fewer, or `briefd ask`.")


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In your own words.")],
    task: TaskOption = None,
    since: SinceOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="KEY", help="Default: the task's model, else default_model.")
    ] = None,
    max_cost: Annotated[float, typer.Option(metavar="DOLLARS", help="The most that it may cost.")] = 0.5,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a model answer from past reports, with links and checked facts, or say that it is not there.

    \b
    Example:
      briefd ask "what did that chip story say last week?"
    """
    from briefd.control.asking import ask_reports
    from briefd.control.history import start_of
    from briefd.control.opening import open_to_act

    opened = open_to_act(home)
    opened.sweep()
    asking = ask_reports(
        opened, _joined(question), task=task, since=start_of(opened, since), model=model, max_cost=max_cost
    )
    answer = wait_for(asking)
    if as_json:
        print_json(answer.to_json())
    else:
        _show(answer)


def forget(
    report: Annotated[str, typer.Argument(metavar="REPORT", help="A run's id, or a report's path.")],
    home: HomeOption = None,
) -> None:
    """Take a report and its items out of `search` and `ask`, for good. Its file stays.

    \b
    Example:
      briefd forget reports/daily-news/2027-01-05.html
    """
    from briefd.control.opening import open_to_act
    from briefd.control.searching import forget_report

    say(f"Took {counted(forget_report(open_to_act(home), report), 'report')} out of the search index.")


def _joined(words: list[str]) -> str:
    """A mistyped option would otherwise be searched for."""
    for word in words[1:]:
        if word.startswith("--") and word[2:3].isalpha():
            raise typer.BadParameter(
                f"There is no option {word}. To look for that word, leave out its dashes."
            )
    return " ".join(words)


def _show(answer: "Answer") -> None:
    say(answer.text)
    if answer.sources:
        say()
    for number, each in answer.sources.items():
        say(f"[{number}] {_origin(each)}  {one_line(each.title or each.text, 80)}")
        say(f"    {each.url or each.report}")
    if answer.run:
        remark(f"Run {answer.run}, by {answer.model}, for {answer.cost.in_words(dollars) or 'nothing'}.")


def _origin(found: "FoundPassage") -> str:
    return f"{found.at:%Y-%m-%d}  {found.task}" + (f", citing {found.source}" if found.source else "")
