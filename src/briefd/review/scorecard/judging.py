"""Judging a case. What went wrong may be the model's doing, the case's, or the server's."""

from briefd.audit.events import RequestFailed
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, WarningCode
from briefd.core.text import one_line
from briefd.models.errors import RefusalKind
from briefd.review.scorecard.record import Record
from briefd.review.scorecard.results import Judgement, Outcome
from briefd.review.scorecard.skills import MISSES, help_given, successful_calls
from briefd.review.scorecard.suite import LONG_TEXT_SKILLS, Case, Skill

OUT_OF_MONEY = Judgement(Outcome.NOT_JUDGED, "It could have cost more than was allowed.")
_LONGEST_REASON = 200
# Causes that say nothing of what a model can do.
_ERRORS = {
    *(Cause.AUTH, Cause.QUOTA, Cause.RATE_LIMIT, Cause.UNKNOWN_MODEL, Cause.UNREACHABLE),
    *(Cause.PROVIDER_ERROR, Cause.STREAM_INTERRUPTED, Cause.CONFIG, Cause.STORAGE, Cause.INTERNAL),
}


def judge(case: Case, record: Record, *, thinking_may_be_cut: bool) -> Judgement:
    """Raises what keeps the model from being asked at all.

    `thinking_may_be_cut` says that max_tokens was below the card's, and that the model may be one that thinks.
    """
    if judgement := _refusal_of_the_case(case, record):
        return judgement
    _raise_an_error(record)
    if record.ran_out_of_money:
        return OUT_OF_MONEY
    if reason := _why_not_put(case, record):
        return _judgement(Outcome.NOT_JUDGED, reason)
    if miss := MISSES[case.skill](case, record):
        empty_cuts = [cut for cut in record.cuts if not cut.said.kept]
        if thinking_may_be_cut and empty_cuts:
            limit = f"{empty_cuts[0].max_tokens:,} tokens"
            return _judgement(Outcome.NOT_JUDGED, f"Its thinking may have used up the case's {limit}.")
        return _judgement(Outcome.FAILED, miss)
    if reason := _why_not_forced(case, record):
        return _judgement(Outcome.NOT_JUDGED, reason)
    mend = help_given(record)
    return _judgement(Outcome.MENDED, mend) if mend else Judgement(Outcome.PASSED)


def _refusal_of_the_case(case: Case, record: Record) -> Judgement | None:
    """A server that takes other requests may not take tools, or a max_tokens below its budget for thinking."""
    last = record.last_turn
    if not isinstance(last, RequestFailed):
        return None
    said = last.refusal.get("said")
    if last.refusal.get("parameter") == "tools":
        return _judgement(Outcome.FAILED, f"The server takes no tools for this model: {said}")
    is_a_bad_request = last.refusal.get("kind") == RefusalKind.BAD_REQUEST
    if is_a_bad_request and case.skill is Skill.CALL_TOOLS:
        return _judgement(Outcome.FAILED, f"The server refused a request with tools: {said}")
    if is_a_bad_request and case.skill in LONG_TEXT_SKILLS:
        return _judgement(Outcome.NOT_JUDGED, f"The server refused a request with a low max_tokens: {said}")
    return None


def _raise_an_error(record: Record) -> None:
    run, last = record.run, record.last_turn
    if isinstance(last, RequestFailed) and last.cause in _ERRORS:
        raise Failure(last.cause, last.message)
    if run.cause and run.cause in _ERRORS:
        raise Failure(run.cause, run.message or run.cause)
    if last is None and (never_asked := record.warnings(WarningCode.RANKING_FALLBACK)):
        raise Failure(Cause.PROVIDER_ERROR, never_asked[0])


def _why_not_put(case: Case, record: Record) -> str | None:
    was_rambling = record.cuts and case.skill not in LONG_TEXT_SKILLS
    if record.timed_out and not was_rambling:
        return "Its time was up. If the model is only slow, raise --timeout."
    if record.warnings(WarningCode.PROMPT_DROPPED):
        return "The server dropped a part of the prompt."
    if record.run.cause is Cause.CONTEXT_OVERFLOW and not record.replies:
        return "The case does not fit the model's window."
    return None


def _why_not_forced(case: Case, record: Record) -> str | None:
    if case.skill is Skill.WRITE_IN_CHUNKS and len(successful_calls(record)) < 2:
        return "The whole text fitted one call."
    if case.skill is Skill.RECOVER_FROM_A_CUT and not record.cuts:
        return "The whole text fitted one reply, so nothing was cut."
    return None


def _judgement(outcome: Outcome, reason: str) -> Judgement:
    return Judgement(outcome, one_line(reason, _LONGEST_REASON))
