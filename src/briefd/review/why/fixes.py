"""What to do about a run: a command to paste where a command can do it, and otherwise a sentence."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from briefd.audit.events import (
    AttemptBegan,
    CallAnswered,
    GaveUp,
    Prompted,
    Replied,
    ReportReady,
    RequestSent,
    SourcesRead,
    Warned,
)
from briefd.core.gaps import ToolFailed
from briefd.core.outcomes import BAD, Cause, CostLimit, Status, WarningCode
from briefd.core.secrets import is_sealed
from briefd.delivery.outbox import Purpose
from briefd.models.ending import State
from briefd.review.changes import Change, Part, task_value
from briefd.review.event_words import budget_of
from briefd.review.why.case import Case

# Causes that another model may well not meet.
_THE_MODELS = {
    *(Cause.MALFORMED_ARGUMENTS, Cause.MISSING_PARAMS, Cause.CONTENT_FILTERED, Cause.STREAM_INTERRUPTED),
    *(Cause.NO_REPORT, Cause.QUOTA, Cause.RATE_LIMIT, Cause.PROVIDER_ERROR),
}
_ABOUT_THE_BUDGET = {
    Cause.OUTPUT_TRUNCATED,
    WarningCode.DANGER_ZONE,
    WarningCode.LIMIT_ASSUMED,
    WarningCode.CARD_CORRECTED,
}
# For each cause, the fields of a card whose change may have brought it about.
_SUSPECTS = {
    Cause.AUTH: ("api_key_env",),
    Cause.UNKNOWN_MODEL: ("id", "base_url"),
    Cause.UNREACHABLE: ("base_url",),
    Cause.PROVIDER_ERROR: ("api_type", "base_url"),
}


@dataclass(frozen=True)
class Fix:
    text: str
    is_command: bool = False


@dataclass(frozen=True)
class Adviser:
    case: Case
    changes: list[Change]
    # The home, if a command would not find it by itself.
    home: Path | None

    def fixes(self) -> list[Fix]:
        run = self.case.run
        if run.cause:
            found = [*self._undo(*_SUSPECTS.get(run.cause, ())), *self._for_cause(run.cause)]
        else:
            found = list(self._for_a_good_run())
        if any(warning.code == WarningCode.UNSUPPORTED_FACT for warning in self.case.all(Warned)):
            found = [*self._for_the_facts(), *found]
        if run.cause in _THE_MODELS and not self._task_value("fallback_models"):
            found.append(Fix(f"Name another model in fallback_models in {self._task_file}."))
        found += self._for_deliveries()
        if run.status in BAD and run.is_real and run.cause is not Cause.OVERLAP and not self.case.sequel:
            found.append(self._command("run", run.task))
        return list(dict.fromkeys(found))

    def _for_cause(self, cause: Cause) -> Iterator[Fix]:
        run, key, file = self.case.run, self._key, self._task_file
        match cause:
            case Cause.OUTPUT_TRUNCATED | Cause.CONTEXT_OVERFLOW:
                yield from self._for_the_budget(too_much_input=cause is Cause.CONTEXT_OVERFLOW)
            case Cause.MALFORMED_ARGUMENTS | Cause.MISSING_PARAMS:
                yield self._command("audit", run.id)
            case Cause.CONTENT_FILTERED:
                yield Fix(f"Keep out the item that trips the filter, with exclude on its source in {file}.")
                yield self._command("transcript", run.id)
            case Cause.STREAM_INTERRUPTED:
                yield from self._for_a_broken_stream()
            case Cause.NO_REPORT | Cause.REPORT_INVALID:
                yield self._command("transcript", run.id)
                yield Fix(f"Say in the instruction in {file} what the report lacked, or loosen its checks.")
            case Cause.STEP_LIMIT:
                yield Fix(f"Raise max_steps above {self._task_value('max_steps')} in {file}.")
                yield self._command("transcript", run.id)
            case Cause.TIMEOUT:
                yield Fix(f"Raise timeout above {self._task_value('timeout')} in {file}.")
            case Cause.COST_LIMIT:
                yield Fix(self._raise_the_cost_limit())
                yield self._command("costs", "--since", "7d")
            case Cause.AUTH:
                yield Fix(self._mend_the_key())
                yield self._command("check", "--online")
            case Cause.QUOTA:
                yield Fix(f'Add credit to the account behind "{key}", or wait for its quota to renew.')
            case Cause.RATE_LIMIT:
                yield Fix(f"Lower max_concurrent_runs in config/briefd.toml, or raise retry_delay in {file}.")
            case Cause.UNKNOWN_MODEL:
                yield Fix(
                    f'Correct the id of "{key}" in config/custom_models.toml: {self.case.card.get("id")}.'
                )
                yield self._command("check", "--online")
            case Cause.UNREACHABLE:
                yield Fix(
                    f'See that the server of "{key}" is up: {self.case.card.get("base_url") or "it is local"}.'
                )
                yield self._command("check", "--online")
            case Cause.PROVIDER_ERROR:
                yield self._command("check", "--online")
            case Cause.SOURCES_FAILED:
                yield from self._for_the_sources()
            case Cause.CONFIG:
                yield self._command("check")
            case Cause.INTERRUPTED if run.status is Status.MISSED:
                pass  # Its owner turned the task off.
            case Cause.INTERRUPTED | Cause.TOO_LATE:
                yield Fix(f"Keep `briefd serve` running (see `briefd service`), or raise catch_up in {file}.")
                yield self._command("status")
            case Cause.OVERLAP:
                yield self._command("runs", run.task)
                if run.scheduled_for:
                    yield Fix(f"Give the schedule in {file} a longer interval than a run takes.")
            case Cause.STORAGE:
                yield Fix("Free some space, or mend the permissions, at the place named above.")
            case Cause.INTERNAL:
                yield Fix("Report the bug, with the traceback in state/logs/briefd.log.")

    def _for_a_good_run(self) -> Iterator[Fix]:
        codes = {warning.code for warning in self.case.all(Warned)}
        if codes & _ABOUT_THE_BUDGET:
            yield from self._for_the_budget()
        if WarningCode.MODEL_FALLBACK in codes:
            yield from self._for_cause(self.case.all(GaveUp)[0].cause)
        gathered, prompted = self.case.last(SourcesRead), self.case.last(Prompted)
        coverage = gathered.coverage if gathered else []
        if not all(source.is_whole for source in coverage):
            yield from self._for_the_sources()
        ready = self.case.last(ReportReady)
        if ready and any(isinstance(gap, ToolFailed) for gap in ready.gaps):
            yield self._command("audit", self.case.run.id)
        if prompted and prompted.gaps:
            yield from self._for_the_budget(too_much_input=True)
        if WarningCode.ITEM_FAILED in codes:
            yield self._command("transcript", self.case.run.id)
        if self.case.run.status is Status.QUIET and any(source.left_out for source in coverage):
            yield Fix(
                f"If you expected news, look at include, exclude, max_age and only_new in {self._task_file}."
            )

    def _for_the_facts(self) -> Iterator[Fix]:
        yield self._command("evidence", self.case.run.id)
        yield Fix(
            f"If the model is meant to estimate, score or add what it knows, set check_facts = false in "
            f"{self._task_file}. If not, try a better model."
        )

    def _for_the_budget(self, *, too_much_input: bool = False) -> Iterator[Fix]:
        is_squeezed = too_much_input or any(budget_of(each).squeezed for each in self.case.all(RequestSent))
        yield self._command("models", "probe", self._key, "--write")
        # Another model's limit is no guide to this one's, and only the limit that bound is worth raising.
        if not self._is_another_model:
            yield from self._undo("context_window" if is_squeezed else "max_tokens")
        if is_squeezed:
            yield Fix(f"Give the task less input (max_items, max_age or each in {self._task_file}).")

    def _for_a_broken_stream(self) -> Iterator[Fix]:
        replies = self.case.all(Replied)
        if self.case.card.get("stream"):
            yield self._command("models", "set", self._key, "stream", "false")
        if replies and all(reply.ending == State.ABSENT for reply in replies):
            yield Fix(f'If its server never sends a finish reason, set omits_finish_reason on "{self._key}".')

    def _for_the_sources(self) -> Iterator[Fix]:
        if any(result.cause is Cause.SOURCES_FAILED for result in self.case.all(CallAnswered)):
            yield self._command("audit", self.case.run.id, "--status", "error")
        else:
            attempt = self.case.last(AttemptBegan)
            has_a_list = attempt and any("opml" in source for source in attempt.task.get("sources", []))
            place = f"{self._task_file} or its OPML file" if has_a_list else self._task_file
            yield Fix(f"Correct or remove the source in {place}, unless it is only down for now.")
            yield self._command("check", "--online")

    def _for_deliveries(self) -> Iterator[Fix]:
        if failed := [each for each in self.case.undelivered if not each.dismissed_at]:
            yield self._command("check", "--send")
        if any(delivery.kind is Purpose.REPORT for delivery in failed):
            yield self._command("resend", self.case.run.id, "--missing")

    def _raise_the_cost_limit(self) -> str:
        reached = [ended.limit for ended in self.case.all(GaveUp)]
        reached += [request.lowered_by for request in self.case.all(RequestSent)]
        if CostLimit.DAY in reached:
            return "Raise daily_cost_limit in config/briefd.toml."
        return f"Raise max_cost above {self._task_value('max_cost')} in {self._task_file}."

    def _mend_the_key(self) -> str:
        if variable := self.case.card.get("api_key_env"):
            return f"Put a valid key in .env, as {variable}=..."
        return f'The card "{self._key}" sends no key. Set its api_key_env, and put that variable in .env.'

    def _undo(self, *fields: str) -> Iterator[Fix]:
        for change in self.changes:
            field = change.field if change.card == self._key else None
            was_raised = isinstance(change.after, int) and change.after > (change.before or 0)
            is_masked = is_sealed(str(change.before))
            if field and field in fields and change.before and not was_raised and not is_masked:
                yield self._command("models", "set", self._key, field, str(change.before))

    def _command(self, *words: str) -> Fix:
        home = ["--home", str(self.home)] if self.home else []
        return Fix(shlex.join(["briefd", *words, *home]), is_command=True)

    def _task_value(self, name: str) -> object:
        return task_value(self.case.last(AttemptBegan), name)

    @property
    def _is_another_model(self) -> bool:
        return any(
            change.part is Part.MODEL or (change.card, change.field) == (self._key, "id")
            for change in self.changes
        )

    @property
    def _key(self) -> str:
        return self.case.model or "KEY"

    @property
    def _task_file(self) -> str:
        return f"tasks/{self.case.run.task}.toml"
