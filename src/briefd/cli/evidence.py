"""`evidence`."""

from briefd.cli.options import HomeOption, JsonOption, RunArgument
from briefd.cli.output import print_json, remark, say
from briefd.core.facts import Fact, unsupported
from briefd.core.text import counted


def evidence(run: RunArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Show each figure and quotation of a report beside the passage that holds it.

    Those that were not found come first, with the nearest passage.
    """
    from briefd.control.history import facts_of, find_run
    from briefd.control.opening import open_to_review

    opened = open_to_review(home)
    found = find_run(opened, run)
    facts = facts_of(opened, found)
    if as_json:
        print_json([vars(fact) | {"found": fact.is_found} for fact in facts])
    elif facts:
        for fact in sorted(facts, key=lambda fact: fact.is_found):
            _show(fact)
        say(f"{counted(len(facts), 'fact')} checked, {len(unsupported(facts)):,} not found.")
    else:
        remark(
            f"Run {found.id} checked no fact. It wrote no figure or quotation, "
            "or its task has check_facts = false, or has no sources, web_fetch or web_search."
        )


def _show(fact: Fact) -> None:
    say(f"{fact.verdict}: {fact.text}")
    say(f"  Report:  {fact.context}")
    if fact.passage:
        say(f"  {'Source: ' if fact.is_found else 'Nearest:'} {fact.passage}")
    if fact.source:
        say(f"  From:    {' '.join(filter(None, [fact.source, fact.url]))}")
    say()
