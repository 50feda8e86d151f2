"""What to do about a run: a command to paste where a command can do it, and otherwise a sentence."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from briefd.audit.events import (
    AttemptBegan,
    GaveUp,
    Prompted,
    Replied,
    ReportReady,
    RequestFailed,
    RequestSent,
    SourcesRead,
    Warned,
)
from briefd.config.schedule import parse_time_of_day
from briefd.core.clock import parse_duration
from briefd.core.gaps import ToolFailed
from briefd.core.outcomes import Cause, CostLimit, Status, WarningCode
from briefd.core.secrets import is_sealed
from briefd.delivery.outbox import Purpose
from briefd.models.ending import State
from briefd.models.errors import RefusalKind
from briefd.review.changes import Change, Part, task_value
from briefd.review.event_words import budget_of
from briefd.review.why.case import Case
from briefd.review.why.earlier_changes import ChangeGroup
from briefd.review.why.fix import Fix
from briefd.review.why.later_edits import LaterEdits, Notes
from briefd.review.why.source_fixes import SourceAdviser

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
_CHECKS = ("must_contain", "min_chars", "check_links", "check_facts", "allow_scripts")
# For each cause, the fields of a card whose change may have brought it about.
_SUSPECTS = {
    Cause.AUTH: ("api_key_env", "headers"),
    Cause.UNKNOWN_MODEL: ("id", "base_url"),
    Cause.UNREACHABLE: ("base_url",),
    Cause.PROVIDER_ERROR: ("api_type", "base_url"),
}


@dataclass(frozen=True)
class Adviser:
    case: Case
    changes: list[ChangeGroup]
    edits: LaterEdits
    # The home, if a command would not find it by itself.
    home: Path | None

    def for_the_run(self) -> list[Fix]:
        cause = self.case.run.cause
        if cause:
            found = [*self._undo_edits(*_SUSPECTS.get(cause, ())), *self._for_cause(cause)]
        else:
            found = list(self._for_a_good_run())
        if WarningCode.UNSUPPORTED_FACT in self.case.troubles:
            found = [*self._for_the_facts(), *found]
        if cause in _THE_MODELS and not self._task_value("fallback_models"):
            text = f"Name another model in fallback_models in {self._task_file}."
            found.append(Fix(text, followed=self.edits.changed("fallback_models")))
        return found

    def for_a_standalone_run(self) -> list[Fix]:
        """It has no task file to edit."""
        run = self.case.run
        match run.cause:
            case None if WarningCode.UNSUPPORTED_FACT in self.case.troubles:
                return [self.command("evidence", run.id)]
            case None | Cause.INTERRUPTED:
                return []
            case Cause.AUTH | Cause.QUOTA | Cause.UNKNOWN_MODEL | Cause.UNREACHABLE | Cause.PROVIDER_ERROR:
                return list(self._for_the_provider(run.cause))
            case Cause.CONFIG | Cause.STORAGE | Cause.INTERNAL:
                return list(self._for_the_home(run.cause))
            case Cause.COST_LIMIT if self._has_reached_the_daily_limit:
                return [self._raise_the_cost_limit()]
            case Cause.COST_LIMIT:
                return [Fix("Try again with a higher --max-cost, or with a cheaper --model.")]
        return [self.command("transcript", run.id), Fix("Try again, or with another --model.")]

    def for_deliveries(self) -> list[Fix]:
        failed = [each for each in self.case.undelivered if not each.dismissed_at]
        found = [self.command("check", "--send")] if failed else []
        if any(delivery.kind is Purpose.REPORT for delivery in failed):
            found.append(self.command("resend", self.case.run.id, "--missing"))
        return found

    def command(self, *words: str) -> Fix:
        home = ["--home", str(self.home)] if self.home else []
        return Fix(shlex.join(["briefd", *words, *home]), is_command=True)

    @property
    def _sources(self) -> SourceAdviser:
        return SourceAdviser(self.case, self.edits, self._task_file, self.command)

    def _for_cause(self, cause: Cause) -> Iterator[Fix]:
        yield from self._for_the_reply(cause)
        yield from self._for_the_provider(cause)
        yield from self._for_the_home(cause)

    def _for_the_reply(self, cause: Cause) -> Iterator[Fix]:
        run, edits, file = self.case.run, self.edits, self._task_file
        match cause:
            case Cause.OUTPUT_TRUNCATED | Cause.CONTEXT_OVERFLOW:
                yield from self._for_the_budget(too_much_input=cause is Cause.CONTEXT_OVERFLOW)
            case Cause.MALFORMED_ARGUMENTS | Cause.MISSING_PARAMS:
                yield self.command("audit", run.id)
            case Cause.CONTENT_FILTERED:
                text = f"Keep out the item that trips the filter, with exclude on its source in {file}."
                yield Fix(text, followed=edits.changed("exclude", "include", "sources"))
                yield self.command("transcript", run.id)
            case Cause.STREAM_INTERRUPTED:
                yield from self._for_a_broken_stream()
            case Cause.NO_REPORT | Cause.REPORT_INVALID:
                yield self.command("transcript", run.id)
                text = f"Say in the instruction in {file} what the report lacked, or loosen its checks."
                yield Fix(text, followed=edits.changed("instruction", "each", *_CHECKS))
            case Cause.STEP_LIMIT:
                yield self._raise("max_steps")
                yield self.command("transcript", run.id)
            case Cause.TIMEOUT:
                yield from self._for_more_time()
            case Cause.COST_LIMIT:
                yield self._raise_the_cost_limit()
                yield self.command("costs", "--since", "7d")

    def _for_the_provider(self, cause: Cause) -> Iterator[Fix]:
        key, card, edits = self._key, self.case.card, self.edits
        match cause:
            case Cause.AUTH:
                followed = edits.changed("api_key_env", "headers") or edits.new_key
                yield _of_the_card(Fix(self._mend_the_key()), followed)
                yield self.command("check", "--online")
            case Cause.QUOTA:
                text = f'Add credit to the account behind "{key}", or wait for its quota to renew.'
                yield _of_the_card(Fix(text), edits.changed("api_key_env"))
            case Cause.RATE_LIMIT if any("tpm_limit" in each for each in self._refusals):
                yield self._give_less_input()
            case Cause.RATE_LIMIT:
                text = f"Lower max_concurrent_runs in config/briefd.toml, or raise retry_delay in {self._task_file}."
                yield Fix(text, followed=edits.raised("retry_delay"))
            case Cause.UNKNOWN_MODEL:
                text = f'Correct the id of "{key}" in config/custom_models.toml: {card.get("id")}.'
                yield _of_the_card(Fix(text), edits.changed("id", "base_url"))
                yield self.command("check", "--online")
            case Cause.UNREACHABLE:
                text = f'See that the server of "{key}" is up: {card.get("base_url") or "it is local"}.'
                yield _of_the_card(Fix(text), edits.changed("base_url"))
                yield self.command("check", "--online")
            case Cause.PROVIDER_ERROR if any(
                each.get("kind") == RefusalKind.TOOL_SCHEMA for each in self._refusals
            ):
                text = f"Leave the tool that is named above out of tools in {self._task_file}, or use another model."
                yield Fix(text, followed=edits.changed("tools") or edits.new_model)
            case Cause.PROVIDER_ERROR:
                yield self.command("check", "--online")

    @property
    def _refusals(self) -> list[dict[str, Any]]:
        return [request.refusal for request in self.case.all(RequestFailed)]

    def _for_the_home(self, cause: Cause) -> Iterator[Fix]:
        run, edits, file = self.case.run, self.edits, self._task_file
        match cause:
            case Cause.SOURCES_FAILED:
                yield from self._sources.for_what_is_lacking()
            case Cause.CONFIG:
                yield self.command("check")
            case Cause.INTERRUPTED if run.status is Status.MISSED:
                pass  # Its owner turned the task off.
            case Cause.INTERRUPTED | Cause.TOO_LATE:
                text = f"Keep `briefd serve` running (see `briefd service`), or raise catch_up in {file}."
                yield Fix(text, followed=edits.changed("catch_up"))
                yield self.command("status")
            case Cause.OVERLAP:
                yield self.command("runs", run.task)
                if run.scheduled_for:
                    text = f"Give the schedule in {file} a longer interval than a run takes."
                    yield Fix(text, followed=edits.changed("schedule"))
            case Cause.STORAGE if run.status is Status.MISSED:
                pass  # It was recorded once storage worked again.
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
            yield from self._sources.for_what_is_lacking()
        ready = self.case.last(ReportReady)
        if ready and any(isinstance(gap, ToolFailed) for gap in ready.gaps):
            yield self.command("audit", self.case.run.id)
            yield from self._sources.for_failed_searches()
        if (prompted and prompted.gaps) or WarningCode.PROMPT_DROPPED in codes:
            yield from self._for_the_budget(too_much_input=True)
        if WarningCode.ITEM_FAILED in codes:
            yield self.command("transcript", self.case.run.id)
        if self.case.run.status is Status.QUIET and any(source.left_out for source in coverage):
            yield from self._sources.for_what_was_left_out()

    def _for_the_facts(self) -> Iterator[Fix]:
        yield self.command("evidence", self.case.run.id)
        yield Fix(
            f"If the model is meant to estimate, score or add what it knows, set check_facts = false in "
            f"{self._task_file}. If not, try a better model.",
            followed=self.edits.changed("check_facts") or self.edits.new_model,
        )

    def _for_the_budget(self, *, too_much_input: bool = False) -> Iterator[Fix]:
        is_squeezed = too_much_input or any(budget_of(each).squeezed for each in self.case.all(RequestSent))
        # Only the limit that bound is worth raising.
        limit = "context_window" if is_squeezed else "max_tokens"
        former = self._higher_limit(limit)
        raised = self.edits.raised_to(limit, former) if former else self.edits.raised(limit)
        is_in_doubt = self.case.troubles & {WarningCode.LIMIT_ASSUMED, WarningCode.CARD_CORRECTED}
        measured = self.edits.changed("max_tokens", "context_window") if is_in_doubt else raised
        yield _of_the_card(self.command("models", "probe", self._key, "--write"), measured)
        if former:
            yield _of_the_card(self.command("models", "set", self._key, limit, str(former)), raised)
        if is_squeezed:
            yield self._give_less_input(or_else=raised)

    def _give_less_input(self, or_else: Notes = ()) -> Fix:
        less = self.edits.lowered("max_age", "top") + self.edits.changed(
            "sources", "each", "include", "exclude"
        )
        text = f"Give the task less input (max_items, max_age or each in {self._task_file})."
        return Fix(text, followed=less or or_else)

    def _for_a_broken_stream(self) -> Iterator[Fix]:
        replies, key = self.case.all(Replied), self._key
        if self.case.card.get("stream"):
            yield _of_the_card(
                self.command("models", "set", key, "stream", "false"), self.edits.changed("stream")
            )
        if replies and all(reply.ending == State.ABSENT for reply in replies):
            text = f'If its server never sends a finish reason, set omits_finish_reason on "{key}".'
            yield _of_the_card(Fix(text), self.edits.changed("omits_finish_reason"))

    def _for_more_time(self) -> Iterator[Fix]:
        """Each of the two limits, where it can have been the one that bound."""
        run, deliver_by = self.case.run, self._task_value("deliver_by")
        if not (deliver_by and run.scheduled_for):
            yield self._raise("timeout")
            return
        allowed = next(parse_time_of_day(str(deliver_by)).fires(run.slot, self.case.zone)) - run.slot
        timeout = parse_duration(str(self._task_value("timeout")))
        if allowed > timeout:
            yield self._raise("timeout")
        if allowed < timeout * (run.attempt + 1):
            text = f"Set an earlier schedule, or a deliver_by after {deliver_by}, in {self._task_file}."
            yield Fix(text, followed=self.edits.changed("schedule", "deliver_by"))

    def _raise(self, limit: str) -> Fix:
        text = f"Raise {limit} above {self._task_value(limit)} in {self._task_file}."
        return Fix(text, followed=self.edits.raised(limit))

    @property
    def _has_reached_the_daily_limit(self) -> bool:
        reached = [ended.limit for ended in self.case.all(GaveUp)]
        reached += [request.lowered_by for request in self.case.all(RequestSent)]
        return CostLimit.DAY in reached

    def _raise_the_cost_limit(self) -> Fix:
        if self._has_reached_the_daily_limit:
            return Fix("Raise daily_cost_limit in config/briefd.toml.")
        return self._raise("max_cost")

    def _mend_the_key(self) -> str:
        headers = ", ".join(self.case.card.get("headers", ()))
        check_headers = (
            f'Check the headers of the card "{self._key}", and their variables in .env: {headers}.'
        )
        if variable := self.case.card.get("api_key_env"):
            put_a_key = f"Put a valid key in .env, as {variable}=..."
            return f"{put_a_key} {check_headers}" if headers else put_a_key
        if headers:
            return check_headers
        return f'The card "{self._key}" sends no key. Set its api_key_env, and put that variable in .env.'

    def _undo_edits(self, *fields: str) -> Iterator[Fix]:
        """An edit after which the model has answered is not to blame."""
        untried = [change for group in self.changes if not group.has_answered for change in group.changes]
        oldest = {change.field: change.before for change in untried if change.card == self._key}
        for name in fields:
            before = oldest.get(name)
            if before and before != self.case.card.get(name) and not is_sealed(str(before)):
                undo = self.command("models", "set", self._key, name, str(before))
                yield _of_the_card(undo, self.edits.changed(name))

    def _higher_limit(self, name: str) -> int | None:
        """The most that the card has allowed for this model. Another model's limit is no guide."""
        former: list[int] = []
        for group in self.changes:
            if any(map(self._is_another_model, group.changes)):
                break
            of_the_limit = [each for each in group.changes if (each.card, each.field) == (self._key, name)]
            former += [change.before for change in of_the_limit if change.before]
        highest = max(former, default=0)
        return highest if highest > (self.case.card.get(name) or 0) else None

    def _is_another_model(self, change: Change) -> bool:
        return change.part is Part.MODEL or (change.card, change.field) == (self._key, "id")

    def _task_value(self, name: str) -> object:
        return task_value(self.case.last(AttemptBegan), name)

    @property
    def _key(self) -> str:
        return self.case.model or "KEY"

    @property
    def _task_file(self) -> str:
        return f"tasks/{self.case.run.task}.toml"


def _of_the_card(fix: Fix, followed: Notes) -> Fix:
    return replace(fix, followed=followed, is_about_the_card=True)
