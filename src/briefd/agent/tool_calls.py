"""Answering a conversation's tool calls: running them, or telling the model why not."""

from briefd.agent import prompts
from briefd.agent.transcript import Transcript
from briefd.audit.events import JudgedCall, Warned
from briefd.core.gaps import Gap, ToolFailed
from briefd.core.links import host_of
from briefd.core.outcomes import CallStatus, Cause, WarningCode
from briefd.core.text import one_line, safe_name
from briefd.models.budget import chunk_size
from briefd.sources.public_names import WEB_SEARCH
from briefd.tools.execute import Result, problem_in, safe_execute
from briefd.tools.files import redo
from briefd.tools.tool import ToolError
from briefd.tools.toolbox import Toolbox
from briefd.tools.workspace import Workspace

_WORTH_A_WARNING = (Cause.SOURCES_FAILED, Cause.TIMEOUT, Cause.INTERNAL)


class ToolCalls:
    """The file tools need the `workspace` that they were made for."""

    def __init__(
        self, toolbox: Toolbox, workspace: Workspace | None = None, *, input_has_gaps: bool = False
    ) -> None:
        self.toolbox = toolbox
        self.workspace = workspace
        self._input_has_gaps = input_has_gaps

    async def rebuild_workspace(self, writes: list[JudgedCall]) -> None:
        if self.workspace:
            for call in writes:
                await redo(self.workspace, call.tool, call.values)

    async def answer(
        self, call: JudgedCall, transcript: Transcript, room: int, *, may_have_run: bool
    ) -> Result:
        if call.refused:
            return self._refuse(
                call, transcript, call.refused, prompts.why_refused(call.refused, transcript.max_tokens)
            )
        if hole := transcript.hole_before(call):
            problem = "An earlier write in this reply did not happen, so this append would leave a hole."
            return self._refuse(call, transcript, hole.cause or Cause.MALFORMED_ARGUMENTS, problem)
        if call.tool == "nothing_new" and (doubt := self._doubt(transcript)):
            advice = "Try what failed again, or write the report and say what is missing."
            return Result.of_problem(
                CallStatus.REFUSED, doubt, "Something failed, so there may well be news.", advice
            )
        tool = self.toolbox.tools.get(call.tool)
        if may_have_run and tool and not tool.repeatable:
            problem = (
                "briefd was stopped during this call, so its result is unknown. It may have taken effect."
            )
            return Result.of_problem(
                CallStatus.UNKNOWN, Cause.INTERRUPTED, problem, "Do not repeat it unchecked."
            )
        return await safe_execute(
            self.toolbox.tools, call.tool, call.values, room, chunk_size(transcript.max_tokens)
        )

    def gaps(self, transcript: Transcript) -> list[Gap]:
        """What the report lacks because a call failed. A tool or a link that the model made up is no loss."""
        found: list[Gap] = []
        for setback in transcript.failed_fetches:
            if not (call := setback.call) or call.tool not in self.toolbox.tools:
                continue
            link, reason = str(call.values.get("url", "")).strip(), one_line(problem_in(setback.result), 300)
            if call.tool == "web_search":
                words = one_line(str(call.values.get("query", "")), 100)
                found.append(ToolFailed(f"web_search “{words}”", reason, public_name=WEB_SEARCH))
            elif call.tool != "web_fetch":
                found.append(ToolFailed(call.tool, reason, public_name=call.tool.partition(".")[0]))
            elif link in transcript.known:
                found.append(ToolFailed(link, reason, public_name=host_of(link)))
        return found

    def text_of(self, path: str) -> str:
        try:
            return self.workspace.text_of(path) if self.workspace else ""
        except ToolError:
            return ""  # a path that cannot be a file holds nothing

    def _doubt(self, transcript: Transcript) -> Cause | None:
        if failed := transcript.failed_calls:
            return failed[0].cause or Cause.SOURCES_FAILED
        return Cause.SOURCES_FAILED if self._input_has_gaps or transcript.gaps else None

    def _refuse(self, call: JudgedCall, transcript: Transcript, cause: Cause, problem: str) -> Result:
        advice = "Send the call again, as one whole and shorter JSON object."
        if call.tool in transcript.writers:
            chunk = chunk_size(transcript.max_tokens)
            if call.refused is Cause.OUTPUT_TRUNCATED:
                # Reasoning and narration share the budget, so go by how far the call really came.
                chunk = min(chunk, max(call.length * 3 // 4, chunk // 4))
            path = transcript.target(call)
            advice = prompts.write_in_chunks(path, self.text_of(path), chunk)
        return Result.of_problem(CallStatus.REFUSED, cause, problem, advice)


def call_warning(call: JudgedCall, result: Result, finish: str, run_id: str) -> Warned | None:
    """For a call that the user should hear of. It holds no argument text."""
    if result.status is CallStatus.REFUSED:
        message = f"{call_name(call)} was refused: {result.cause} (finish reason: {finish})."
        return Warned(WarningCode.CALL_REFUSED, message)
    if result.status is CallStatus.UNKNOWN:
        message = f"{call_name(call)} was under way when briefd stopped, and was not repeated."
        return Warned(WarningCode.CALL_UNKNOWN, message)
    if result.status is CallStatus.ERROR and result.cause in _WORTH_A_WARNING:
        message = f"{call_name(call)} failed: {result.cause}. `briefd audit {run_id}` has its result."
        return Warned(WarningCode.CALL_FAILED, message)
    return None


def call_name(call: JudgedCall) -> str:
    return f"{safe_name(call.tool)} (call {safe_name(call.id)}, {call.length} characters)"
