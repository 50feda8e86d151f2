"""The conversation loop. Each step is in the ledger before the next begins, so it can go on from any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from loguru import logger

from briefd.audit.calls import CallKey, close_call, open_call
from briefd.audit.ledger import Kind
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.core.text import safe_name
from briefd.models.budget import size_of_messages, size_of_tools
from briefd.models.compaction import KEPT_CHARACTERS, compacted, last_turn
from briefd.models.messages import Request
from briefd.run import prompts, spending
from briefd.run.calling import Desk
from briefd.run.speaker import Exchange, Speaker, Turn
from briefd.run.transcript import Transcript
from briefd.run.verdicts import judge_calls, judge_text
from briefd.tools.files import redo

MOST_MENDS = 2
MOST_IDLE_REPLIES = 3
LARGEST_RESULT = 24_000
_FIGURES_DROPPED = (
    "The server dropped a part of a prompt that holds a table or a command's output, so totals would be "
    "wrong. Give the server a larger window (for Ollama, OLLAMA_CONTEXT_LENGTH), or the task less input."
)


@dataclass(frozen=True)
class Brief:
    """What a conversation is to produce."""

    system: str
    # The prompt within so many characters, and what it lacks for that.
    prompt: Callable[[int], tuple[str, list[str]]]
    # The problems with a finished text.
    check: Callable[[str], list[str]]
    # Whether the text is the file named `output`, or else the final answer.
    is_file: bool = False
    sharers: int = 1
    # Whether the prompt holds figures, which the model must see whole.
    exact: bool = False


class Conversation:
    def __init__(
        self, speaker: Speaker, desk: Desk, brief: Brief, session: str, transcript: Transcript
    ) -> None:
        self.job = speaker.job
        self.speaker = speaker
        self.desk = desk
        self.brief = brief
        self.session = session
        self.transcript = transcript
        self._fixed_size = len(brief.system) + size_of_tools(desk.toolbox.schemas)
        self._finish_reason = "unknown"

    async def hold(self) -> str | None:
        """The checked text, or None if the model found nothing new."""
        state = self.transcript
        await self._begin()
        while True:
            if state.open_calls:
                await self._answer_call()
            elif state.prompt_dropped and self.brief.exact:
                raise Failure(Cause.CONTEXT_OVERFLOW, _FIGURES_DROPPED)
            elif state.nothing_new is not None:
                return None
            elif state.is_final:
                if (text := self._checked()) is not None:
                    return text
            elif state.idle >= MOST_IDLE_REPLIES:
                message = " ".join(["Three replies in a row got nowhere.", *state.problems])
                raise self._failure(Cause.NO_REPORT, message)
            elif state.step >= self.job.task.max_steps:
                raise self._failure(
                    Cause.STEP_LIMIT,
                    f"The report was not done in max_steps = {state.step} replies. "
                    f"If it needs more, raise max_steps in tasks/{self.job.task.name}.toml.",
                )
            else:
                self._take_in(await self.speaker.ask(self._prepare))

    async def _begin(self) -> None:
        for event in self.job.done_so_far:
            if event.session == self.session:
                self.transcript.apply(event)
        if not self.transcript.messages:
            self._fit_prompt()
        for call in self.transcript.writes:
            await redo(self.desk.workspace, call.tool, call.values)
        if self.transcript.open_calls:
            await self._answer_call(may_have_run=True)

    def _record(self, kind: Kind, data: dict[str, Any]) -> None:
        self.transcript.apply(self.job.ledger.append(kind, data, self.session))

    @property
    def _size(self) -> int:
        return self._fixed_size + size_of_messages(self.transcript.messages)

    def _prepare(self, overflowed: bool) -> Turn:
        state = self.transcript
        if overflowed or self.speaker.budget(self._size).squeezed:
            self._compact(last_turn(state.messages), KEPT_CHARACTERS)
        if overflowed and self._excess > 0:
            self._compact(last_turn(state.messages), 0)
        if overflowed and self._excess > 0:
            unread = len(state.messages) - last_turn(state.messages) - 1
            self._compact(len(state.messages), self._result_room // max(2, unread))
        if overflowed and self._excess > 0:
            self._fit_prompt()
        tools = self.desk.toolbox.schemas
        request = Request(state.system, state.messages, tools, max_tokens=0, cache=bool(tools))
        return Turn(self.session, state.step + 1, request, self._size, self.brief.sharers)

    @property
    def _excess(self) -> int:
        """By how many characters the conversation is too long."""
        return self._size - self.speaker.gauge.characters(self.speaker.budget().most_input)

    @property
    def _result_room(self) -> int:
        return max(
            500, min(LARGEST_RESULT, self.speaker.gauge.characters(self.speaker.budget().context_window // 4))
        )

    def _fit_prompt(self) -> None:
        present = self.transcript.messages[0].text if self.transcript.messages else ""
        room = len(present) - self._excess
        prompt, gaps = self.brief.prompt(room)
        if gaps and not present:
            # An estimate that is only just over is no reason to lose text. The provider will say if it must go.
            whole, lacking = self.brief.prompt(
                room + self.speaker.gauge.characters(self.speaker.budget().doubt)
            )
            prompt, gaps = (prompt, gaps) if lacking else (whole, lacking)
        if not present or len(prompt) < len(present):
            self._record(Kind.PROMPT, {"system": self.brief.system, "prompt": prompt, "gaps": gaps})

    def _compact(self, before: int, keep: int) -> None:
        messages = self.transcript.messages
        if (saved := size_of_messages(messages) - size_of_messages(compacted(messages, before, keep))) > 0:
            logger.info("Shortened older results and chunks by {} characters", saved)
            self._record(Kind.COMPACTED, {"before": before, "keep": keep, "saved": saved})

    def _take_in(self, exchange: Exchange) -> None:
        state, reply, ending = self.transcript, exchange.reply, exchange.ending
        step, self._finish_reason = state.step + 1, ending.reason
        calls = judge_calls(reply.calls, ending, self.desk.toolbox, step)
        said = judge_text(
            reply.text,
            ending,
            state.answer,
            exchange.max_tokens,
            has_calls=bool(calls),
            is_answer=not self.brief.is_file,
        )
        data = {"step": step, "max_tokens": exchange.max_tokens, "model": reply.model, "echo": reply.echo}
        data |= {
            "ending": ending.state,
            "cause": ending.cause,
            "finish": ending.reason,
            "usage": vars(exchange.usage),
            "prompt_dropped": exchange.prompt_dropped,
        }
        with self.job.ledger.write():
            cost = spending.settle(self.job, self.speaker.card, exchange.allowance, exchange.usage)
            self._record(
                Kind.REPLY, data | {"cost": cost, "said": vars(said), "calls": list(map(vars, calls))}
            )
            for call in calls:
                arguments = None if call.refused else call.values
                open_call(
                    self.job.db,
                    self._key(call.id),
                    call.tool,
                    arguments,
                    repaired=call.repaired,
                    excerpt=call.excerpt,
                )
            if ending.cause:
                numbers = f"finish reason: {ending.reason}, max_tokens = {exchange.max_tokens}"
                self.job.ledger.warn(
                    ending.cause, f"The reply at step {step} is incomplete ({numbers}).", self.session
                )
        if calls:
            logger.info("Step {}: {}", step, ", ".join(safe_name(call.tool) for call in calls))

    async def _answer_call(self, *, may_have_run: bool = False) -> None:
        call = self.transcript.open_calls[0]
        result = await self.desk.answer(call, self.transcript, self._result_room, may_have_run=may_have_run)
        with self.job.ledger.write():
            close_call(self.job.db, self._key(call.id), call.tool, result.status, result.cause, result.text)
            self._record(
                Kind.RESULT,
                {"step": self.transcript.step, "call_id": call.id, "tool": call.tool, **vars(result)},
            )
            if warning := self.desk.warning(call, result, self._finish_reason):
                self.job.ledger.warn(*warning, self.session)

    def _key(self, call_id: str) -> CallKey:
        return CallKey(self.job.run.id, self.session, self.transcript.step, call_id)

    def _checked(self) -> str | None:
        """The finished text if it passes its checks. If not, it goes back to the model."""
        state = self.transcript
        text = self.desk.text_of(state.output) if self.brief.is_file else state.answer
        problems = [
            f"A write to {path} did not happen, and no good one followed." for path in state.unmended_writes
        ]
        problems += (
            self.brief.check(text) if text.strip() else [f"{state.output} has not been written, or is blank."]
        )
        if not problems:
            return text
        if state.mends >= MOST_MENDS:
            cause = Cause.REPORT_INVALID if text.strip() else Cause.NO_REPORT
            raise self._failure(
                cause, f"The report still failed its checks after two tries to mend it: {' '.join(problems)}"
            )
        logger.info("The report failed its checks and goes back to the model")
        self._record(Kind.CHECK, {"problems": problems, "told": prompts.mend(problems, self.brief.is_file)})
        return None

    def _failure(self, cause: Cause, message: str) -> Failure:
        """The cause is the first link of the chain that was not made good, not the last."""
        state, first = self.transcript, self.transcript.first_trouble
        # An answer is checked only once there is one; a file may never have been written.
        has_text = not self.brief.is_file or self.desk.text_of(state.output).strip()
        if cause is Cause.NO_REPORT and state.mends and has_text:
            cause = Cause.REPORT_INVALID
        # A failed fetch explains a missing report, but not a faulty or an endless one.
        if first and first.cause and (first.cause is not Cause.SOURCES_FAILED or cause is Cause.NO_REPORT):
            opening = f"At step {first.step} {first.what} ({first.cause}, max_tokens = {state.max_tokens})"
            return Failure(first.cause, f"{opening}, and the model did not recover. {message}")
        return Failure(cause, message)
