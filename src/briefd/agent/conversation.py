"""The conversation loop. Each step is in the ledger before the next begins, so it can go on from any of them."""

from functools import partial

from loguru import logger

from briefd.agent import prompts
from briefd.agent.assignment import Assignment
from briefd.agent.judging import judge_calls, judge_text
from briefd.agent.model_client import Exchange, ModelClient, PendingRequest
from briefd.agent.tool_calls import ToolCalls, call_name, call_warning
from briefd.agent.transcript import Setback, Transcript
from briefd.audit.calls import CallKey, close_call, open_call
from briefd.audit.events import CallAnswered, Compacted, JudgedCall, Payload, Prompted, Replied, SentBack
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import CallStatus, Cause, WarningCode
from briefd.core.text import safe_name
from briefd.core.threads import in_thread
from briefd.models.budget import size_of_messages, size_of_tools
from briefd.models.compaction import KEPT_CHARACTERS, compacted, last_turn
from briefd.models.messages import Request
from briefd.tools.files import WRITERS
from briefd.tools.toolbox import Toolbox

MOST_MENDS = 2
MOST_IDLE_REPLIES = 3
LARGEST_RESULT = 24_000
_FIGURES_DROPPED = (
    "The server dropped a part of a prompt that holds a table or a command's output, so totals would be "
    "wrong. Give the server a larger window (for Ollama, OLLAMA_CONTEXT_LENGTH), or the task less input."
)


class Conversation:
    """Conversations that share a model each need a `session` name of their own."""

    def __init__(
        self,
        model: ModelClient,
        assignment: Assignment,
        tools: ToolCalls | None = None,
        session: str | None = None,
    ) -> None:
        self.model = model
        self.ledger = model.ledger
        self.assignment = assignment
        self.tools = tools or ToolCalls(Toolbox([]))
        self.session = session or model.session
        writers = tuple(name for name in WRITERS if assignment.is_file and name in self.tools.toolbox.tools)
        self.transcript = Transcript(assignment.output, assignment.known, writers)
        self._fixed_size = len(assignment.system) + size_of_tools(self.tools.toolbox.schemas)
        self._finish_reason = "unknown"

    async def hold(self) -> str | None:
        """The checked text, or None if the model found nothing new."""
        await self._begin()
        try:
            return await self._converse() or self.transcript.publishable
        except StorageError:
            raise
        except Failure as failure:
            if self.transcript.publishable is None:
                raise
            message = f"The facts could not be mended ({failure.cause}), so the earlier text stands. {failure.message}"
            self.ledger.warn(WarningCode.MEND_FAILED, message, self.session)
            return self.transcript.publishable

    async def _converse(self) -> str | None:
        state = self.transcript
        while True:
            if state.open_calls:
                await self._answer_call()
            elif state.prompt_dropped and self.assignment.exact:
                raise Failure(Cause.CONTEXT_OVERFLOW, _FIGURES_DROPPED)
            elif state.nothing_new is not None:
                return None
            elif state.is_final:
                if (text := await self._checked()) is not None:
                    return text
            elif state.idle >= MOST_IDLE_REPLIES:
                message = " ".join(["Three replies in a row got nowhere.", *state.problems])
                raise self._failure(Cause.NO_REPORT, message)
            elif state.step >= self.model.limits.max_steps:
                raise self._failure(
                    Cause.STEP_LIMIT,
                    f"The report was not done in max_steps = {state.step} replies. "
                    f"If it needs more, raise max_steps in {self.model.limits.set_in}.",
                )
            else:
                self._take_in(await self.model.ask(self._prepare))

    async def _begin(self) -> None:
        for event in self.ledger.progress:
            if event.session == self.session:
                self.transcript.apply(event.payload)
        if not self.transcript.messages:
            self._fit_prompt()
        await self.tools.rebuild_workspace(self.transcript.writes)
        if self.transcript.open_calls:
            await self._answer_call(may_have_run=True)

    def _record(self, event: Payload) -> None:
        self.ledger.append(event, self.session)
        self.transcript.apply(event)

    @property
    def _size(self) -> int:
        return self._fixed_size + size_of_messages(self.transcript.messages)

    def _prepare(self, overflowed: bool) -> PendingRequest:
        state = self.transcript
        overflowed |= len(state.messages) > 1 and self.model.may_drop(self._size)
        if overflowed or self.model.budget(self._size).squeezed:
            self._compact(last_turn(state.messages), KEPT_CHARACTERS)
        if overflowed and self._excess > 0:
            self._compact(last_turn(state.messages), 0)
        if overflowed and self._excess > 0:
            unread = len(state.messages) - last_turn(state.messages) - 1
            self._compact(len(state.messages), self._result_room // max(2, unread))
        if overflowed and self._excess > 0:
            self._fit_prompt()
        tools = self.tools.toolbox.schemas
        request = Request(state.system, state.messages, tools, max_tokens=0, cache=bool(tools))
        return PendingRequest(self.session, state.step + 1, request, self._size, self.assignment.sharers)

    @property
    def _excess(self) -> int:
        """By how many characters the conversation is too long."""
        return self._size - self.model.estimate.characters(self.model.budget().most_input)

    @property
    def _result_room(self) -> int:
        return max(
            500, min(LARGEST_RESULT, self.model.estimate.characters(self.model.budget().context_window // 4))
        )

    def _fit_prompt(self) -> None:
        present = self.transcript.messages[0].text if self.transcript.messages else ""
        room = len(present) - self._excess
        prompt, gaps = self.assignment.prompt(room)
        if gaps and not present:
            # An estimate that is only just over is no reason to lose text. The provider will say if it must go.
            whole, lacking = self.assignment.prompt(
                room + self.model.estimate.characters(self.model.budget().doubt)
            )
            prompt, gaps = (prompt, gaps) if lacking else (whole, lacking)
        if not present or len(prompt) < len(present):
            self._record(Prompted(self.assignment.system, prompt, gaps))

    def _compact(self, before: int, keep: int) -> None:
        messages = self.transcript.messages
        saved = size_of_messages(messages) - size_of_messages(compacted(messages, before, keep))
        if saved > 0:
            logger.info("Shortened older results and chunks by {} characters", saved)
            self._record(Compacted(before, keep, saved))

    def _take_in(self, exchange: Exchange) -> None:
        state, reply, ending = self.transcript, exchange.reply, exchange.ending
        step, self._finish_reason = state.step + 1, ending.reason
        calls = judge_calls(reply.calls, ending, self.tools.toolbox, step)
        # A model that was told to go on with a file, and only remarks again, has done.
        is_a_closing_remark = self.assignment.is_file and state.idle > 0 and not calls
        said = judge_text(
            reply.text,
            ending,
            state.answer,
            exchange.max_tokens,
            has_calls=bool(calls),
            is_answer=not self.assignment.is_file,
            commentary="" if is_a_closing_remark else reply.commentary,
        )
        with self.ledger.write():
            replied = Replied(
                step=step,
                max_tokens=exchange.max_tokens,
                model=reply.model,
                echo=reply.echo,
                ending=ending.state,
                cause=ending.cause,
                finish=ending.reason,
                usage=exchange.usage,
                cost=self.model.settle(exchange),
                said=said,
                calls=calls,
                prompt_dropped=exchange.prompt_dropped,
            )
            self._record(replied)
            for call in calls:
                self._audit(call)
            if ending.cause:
                numbers = f"finish reason: {ending.reason}, max_tokens = {exchange.max_tokens}"
                message = f"The reply at step {step} is incomplete ({numbers})."
                if said.follow_up == prompts.THINK_LESS:
                    message += " It holds no text, as when the model's reasoning uses up max_tokens."
                self.ledger.warn(ending.cause, message, self.session)
        if calls:
            logger.info("Step {}: {}", step, ", ".join(safe_name(call.tool) for call in calls))

    def _audit(self, call: JudgedCall) -> None:
        key, arguments = self._key(call.id), None if call.refused else call.values
        open_call(self.ledger.db, key, call.tool, arguments, repaired=call.repaired, excerpt=call.excerpt)

    async def _answer_call(self, *, may_have_run: bool = False) -> None:
        call = self.transcript.open_calls[0]
        result = await self.tools.answer(call, self.transcript, self._result_room, may_have_run=may_have_run)
        may_log_excerpt = call.excerpt and self.model.limits.settings.log_argument_excerpts
        if result.status is CallStatus.REFUSED and may_log_excerpt:
            logger.info("{} had the arguments {}", call_name(call), call.excerpt)
        with self.ledger.write():
            close_call(
                self.ledger.db, self._key(call.id), call.tool, result.status, result.cause, result.text
            )
            self._record(CallAnswered(self.transcript.step, call.id, call.tool, **vars(result)))
            if warning := call_warning(call, result, self._finish_reason, self.ledger.run.id):
                self.ledger.warn(warning.code, warning.message, self.session)

    def _key(self, call_id: str) -> CallKey:
        return CallKey(self.ledger.run.id, self.session, self.transcript.step, call_id)

    async def _checked(self) -> str | None:
        """The finished text if it passes its checks. If not, it goes back to the model."""
        state, checks, is_file = self.transcript, self.assignment.checks, self.assignment.is_file
        tidied = partial(checks.tidied, is_a_mend=state.mends > 0 or state.publishable is not None)
        text = self.tools.text_of(state.output) if is_file else await in_thread(tidied, state.answer)
        problems = [
            f"A write to {path} did not happen, and no good one followed." for path in state.unmended_writes
        ]
        if state.repeats_a_follow_up(text):
            problems.append(
                f"{state.output} repeats what you were told about your last reply. Leave that out."
            )
        problems += (
            await in_thread(checks.problems, text)
            if text.strip()
            else [f"{state.output} has not been written, or is blank."]
        )
        if not problems:
            if state.publishable is None:
                return await self._unless_doubted(text)
            if not await in_thread(checks.is_a_fragment, text, state.publishable, state.results):
                return text
            problems = [f"{state.output} no longer holds the whole text. All of it is needed."]
        noun = self.assignment.noun
        if state.mends >= MOST_MENDS:
            cause = Cause.REPORT_INVALID if text.strip() else Cause.NO_REPORT
            raise self._failure(
                cause, f"The {noun} still failed its checks after two tries to mend it: {' '.join(problems)}"
            )
        logger.info("The {} failed its checks and goes back to the model", noun)
        self._record(SentBack(problems, prompts.mend(problems, is_file, noun)))
        return None

    async def _unless_doubted(self, text: str) -> str | None:
        doubts = await in_thread(self.assignment.checks.doubts, text, self.transcript.results)
        if not doubts:
            return text
        logger.info("Parts of the {} are in doubt, so it goes back to the model", self.assignment.noun)
        told = prompts.mend(doubts, self.assignment.is_file, self.assignment.noun)
        self._record(SentBack(doubts, told, publishable=text))
        return None

    def _failure(self, cause: Cause, message: str) -> Failure:
        """The cause is the first link of the chain that was not made good, not the last."""
        state, first = self.transcript, self.transcript.first_setback
        # An answer is checked only once there is one; a file may never have been written.
        has_text = not self.assignment.is_file or self.tools.text_of(state.output).strip()
        if cause is Cause.NO_REPORT and state.mends and has_text:
            cause = Cause.REPORT_INVALID
        # A failed fetch explains a missing report, but not a faulty or an endless one.
        if first and first.cause and (first.cause is not Cause.SOURCES_FAILED or cause is Cause.NO_REPORT):
            opening = (
                f"At step {first.step} {_in_words(first)} ({first.cause}, max_tokens = {state.max_tokens})"
            )
            return Failure(first.cause, f"{opening}, and the model did not recover. {message}")
        return Failure(cause, message)


def _in_words(setback: Setback) -> str:
    if setback.tool is None:
        return "the reply was incomplete"
    return f"{setback.tool} {'was refused' if setback.was_refused else 'failed'}"
