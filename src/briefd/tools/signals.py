"""Tools that tell the run something. The run reads their successful calls from its ledger."""

from briefd.tools.tool import Arguments, Output, Tool, ToolError, parameters

LONGEST_NOTES = 4000


async def _nothing_new(arguments: Arguments, room: int) -> Output:
    return Output("The run ends without a report.")


async def _remember(arguments: Arguments, room: int) -> Output:
    if len(arguments["notes"]) > LONGEST_NOTES:
        raise ToolError(
            f"The notes are longer than {LONGEST_NOTES} characters.", "Call again with shorter notes."
        )
    return Output("The next run will see these notes.")


NOTHING_NEW = Tool(
    "nothing_new",
    "End without a report, because nothing is worth reporting.",
    parameters({"reason": "string"}),
    _nothing_new,
)
REMEMBER = Tool(
    "remember",
    f"Leave notes for the next run, in place of the earlier ones. At most {LONGEST_NOTES} characters.",
    parameters({"notes": "string"}),
    _remember,
)
