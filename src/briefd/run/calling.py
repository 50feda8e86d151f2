"""Answering a conversation's tool calls: running them, or telling the model why not."""

from loguru import logger

from briefd.core.outcomes import CallStatus, Cause
from briefd.core.text import safe_name
from briefd.models.budget import chunk_size
from briefd.run import prompts
from briefd.run.job import Job
from briefd.run.transcript import Transcript
from briefd.run.verdicts import JudgedCall
from briefd.tools.execute import Result, safe_execute
from briefd.tools.tool import ToolError
from briefd.tools.toolbox import Toolbox
from briefd.tools.workspace import Workspace


class Desk:
    """The tools and the workspace of one session."""

    def __init__(self, job: Job, toolbox: Toolbox, workspace: Workspace, gaps: list[str]) -> None:
        self.job = job
        self.toolbox = toolbox
        self.workspace = workspace
        self._gaps = gaps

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
            return Result.of_trouble(
                CallStatus.REFUSED, doubt, "Something failed, so there may well be news.", advice
            )
        tool = self.toolbox.tools.get(call.tool)
        if may_have_run and tool and not tool.repeatable:
            problem = (
                "briefd was stopped during this call, so its result is unknown. It may have taken effect."
            )
            return Result.of_trouble(
                CallStatus.UNKNOWN, Cause.INTERRUPTED, problem, "Do not repeat it unchecked."
            )
        return await safe_execute(
            self.toolbox.tools, call.tool, call.values, room, chunk_size(transcript.max_tokens)
        )

    def text_of(self, path: str) -> str:
        try:
            return self.workspace.text_of(path)
        except ToolError:
            return ""  # a path that cannot be a file holds nothing

    def warning(self, call: JudgedCall, result: Result, reason: str) -> tuple[str, str] | None:
        """The code and the message for a call that the user should hear of. They hold no argument text."""
        named = f"{safe_name(call.tool)} (call {safe_name(call.id)}, {call.length} characters)"
        if result.status is CallStatus.REFUSED:
            if call.excerpt and self.job.settings.log_argument_excerpts:
                logger.info("{} had the arguments {}", named, call.excerpt)
            return "call_refused", f"{named} was refused: {result.cause} (finish reason: {reason})."
        if result.status is CallStatus.UNKNOWN:
            return "call_unknown", f"{named} was under way when briefd stopped, and was not repeated."
        if result.status is CallStatus.ERROR and result.cause in (
            Cause.SOURCES_FAILED,
            Cause.TIMEOUT,
            Cause.INTERNAL,
        ):
            return (
                "call_failed",
                f"{named} failed: {result.cause}. `briefd audit {self.job.run.id}` has its result.",
            )
        return None

    def _doubt(self, transcript: Transcript) -> Cause | None:
        if failed := transcript.doubts:
            return failed[0].cause or Cause.SOURCES_FAILED
        return Cause.SOURCES_FAILED if self._gaps or transcript.gaps else None

    def _refuse(self, call: JudgedCall, transcript: Transcript, cause: Cause, problem: str) -> Result:
        advice = "Send the call again, as one whole and shorter JSON object."
        if call.tool in transcript.writers:
            chunk = chunk_size(transcript.max_tokens)
            if call.refused is Cause.OUTPUT_TRUNCATED:
                # Reasoning and narration share the budget, so go by how far the call really came.
                chunk = min(chunk, max(call.length * 3 // 4, chunk // 4))
            path = transcript.target(call)
            advice = prompts.write_in_chunks(path, self.text_of(path), chunk)
        return Result.of_trouble(CallStatus.REFUSED, cause, problem, advice)
