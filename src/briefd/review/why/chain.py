"""The chain from a run's first trouble to its outcome, with its numbers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from briefd.audit.events import (
    AttemptBegan,
    AttemptFailed,
    CallAnswered,
    Event,
    GaveUp,
    Interrupted,
    Replied,
    ReportReady,
    RequestFailed,
    RequestSent,
    SentBack,
    SessionBegan,
    SourcesRead,
    Warned,
)
from briefd.core.clock import time_in
from briefd.core.gaps import FactsUnsupported
from briefd.core.outcomes import OPEN, CallStatus, Cause, Status, WarningCode
from briefd.core.text import counted, one_line, safe_name
from briefd.delivery.outbox import DeliveryStatus
from briefd.models.budget import Budget
from briefd.review.event_words import budget_of, coverage_line
from briefd.review.subjects import with_subjects
from briefd.review.why.case import Case
from briefd.tools.execute import problem_in

# The events behind these warnings are links already.
_TOLD_OTHERWISE = {
    *Cause,
    WarningCode.DANGER_ZONE,
    WarningCode.CALL_REFUSED,
    WarningCode.CALL_FAILED,
    WarningCode.UNSUPPORTED_FACT,
}
_MOST_SUBJECTS = 3
_INCOMPLETE = {
    Cause.OUTPUT_TRUNCATED: "was cut at the output limit",
    Cause.COST_LIMIT: "was cut at an output limit lowered to keep the cost limit",
    Cause.CONTEXT_OVERFLOW: "was cut because the context window was full",
    Cause.CONTENT_FILTERED: "was stopped by the provider's content filter",
}


@dataclass(frozen=True)
class ChainLink:
    stage: str
    message: str


# A link, and what it has in common with its repeats.
_Told = tuple[Hashable, ChainLink]


def chain_of(case: Case) -> list[ChainLink]:
    first: dict[Hashable, ChainLink] = {}
    times: Counter[Hashable] = Counter()
    subjects: defaultdict[Hashable, list[str]] = defaultdict(list)
    model = case.model
    for event, subject in with_subjects(case.events):
        model = event.payload.model if isinstance(event.payload, SessionBegan) else model
        for kind, link in _links(event, case):
            key = (link.stage, kind, None if link.stage == "sources" else model)
            first.setdefault(key, link)
            times[key] += link.stage != "budget"
            if subject and subject not in subjects[key]:
                subjects[key].append(subject)
    links = [_with_its_repeats(link, times[key], subjects[key]) for key, link in first.items()]
    return [*links, ChainLink("outcome", _outcome(case, bool(links))), *_aftermath(case)]


def _with_its_repeats(link: ChainLink, times: int, subjects: list[str]) -> ChainLink:
    remarks = [f"{times} times in all"] if times > 1 else []
    remarks += subjects[:_MOST_SUBJECTS]
    if unnamed := subjects[_MOST_SUBJECTS:]:
        remarks.append(f"and {len(unnamed):,} more")
    return ChainLink(link.stage, f"{link.message} ({'; '.join(remarks)})") if remarks else link


def _links(event: Event, case: Case) -> Iterator[_Told]:
    match event.payload:
        case SourcesRead(coverage=coverage):
            for position, source in enumerate(coverage):
                if case.run.status is Status.QUIET or not source.is_whole:
                    yield position, ChainLink("sources", coverage_line(source))
        case RequestSent() as request:
            yield from _budget(request, case)
        case RequestFailed() as error:
            yield error.cause, ChainLink("provider", _refusal(error))
        case Replied(cause=Cause() as cause) as reply:
            yield cause, ChainLink("reply", _incomplete(reply, cause))
        case CallAnswered() as result if result.status is not CallStatus.SUCCESS:
            yield (result.tool, result.status, result.cause), ChainLink("call", _call(result))
        case SentBack(problems=problems):
            listed = one_line(" ".join(problems), 300)
            yield None, ChainLink("check", f"The report went back to the model: {listed}")
        case Warned(code=code, message=message) if code not in _TOLD_OTHERWISE:
            yield code, ChainLink("warning", message)
        case GaveUp() as ended if not _outcome_is_a_failure(case):
            yield None, ChainLink("model", f'"{ended.model}" gave up ({ended.cause}): {ended.message}')
        case Interrupted(crashed=crashed):
            how, when = "died" if crashed else "was stopped", time_in(event.at, case.zone)
            yield crashed, ChainLink("process", f"briefd {how} during the run, as noted at {when}.")
        case AttemptBegan(number=number) if number > 1:
            first = case.all(AttemptFailed)[0]
            message = f"The first attempt failed ({first.cause}), and the run was tried again."
            yield None, ChainLink("retry", message)


def _outcome_is_a_failure(case: Case) -> bool:
    """Then the outcome says why the model gave up."""
    return case.run.status is Status.FAILED or case.run.waits_for_retry


def _budget(request: RequestSent, case: Case) -> Iterator[_Told]:
    budget, sent, limit = budget_of(request), request.budget, request.lowered_by
    if limit:
        if any(reply.cause is Cause.COST_LIMIT for reply in case.all(Replied)):
            message = f"What was left of {limit} paid for only {sent} tokens of output."
            yield limit, ChainLink("budget", message)
    elif budget.squeezed:
        yield "squeezed", ChainLink("budget", _squeeze(budget, sent))
    elif budget.in_danger and request.sharers == 1:
        yield "small", ChainLink("budget", f"The card's max_tokens allows a reply only {sent} tokens.")


def _squeeze(budget: Budget, sent: int) -> str:
    return (
        f"About {budget.input_estimate:,} tokens of input in a window of {budget.context_window:,} "
        f"left an output budget of {sent} (max_tokens = {budget.max_tokens})."
    )


def _refusal(error: RequestFailed) -> str:
    status = f", HTTP {error.refusal['status']}" if "status" in error.refusal else ""
    said = one_line(error.refusal.get("said") or error.message, 200)
    return f"The request at step {error.step} failed ({error.cause}{status}): {said}"


def _incomplete(reply: Replied, cause: Cause) -> str:
    return (
        f"The reply at step {reply.step} {_INCOMPLETE.get(cause, 'broke off')}, after "
        f"{reply.usage.output_tokens} of {reply.max_tokens} tokens (finish reason: {reply.finish})."
    )


def _call(result: CallAnswered) -> str:
    named = f"{safe_name(result.tool)} at step {result.step}"
    cause = f" ({result.cause})" if result.cause else ""
    if result.status is CallStatus.REFUSED:
        return f"{named} was refused{cause}, and was not run."
    verb = "failed" if result.status is CallStatus.ERROR else "has an unknown outcome"
    return f"{named} {verb}{cause}: {one_line(problem_in(result.text), 200)}"


def _outcome(case: Case, had_trouble: bool) -> str:
    run, message = case.run, case.run.message or ""
    made = f"{'published' if run.is_real else 'wrote'} {run.report}"
    ready = case.last(ReportReady)
    is_whole = ready is not None and all(isinstance(gap, FactsUnsupported) for gap in ready.gaps)
    if run.is_standalone and run.status not in OPEN:
        return message if run.status is Status.FAILED else f"The model answered. {message}".strip()
    if run.waits_for_retry:
        when = f" at {time_in(run.not_before, case.zone)}" if run.not_before else ""
        return f"Attempt {run.attempt - 1} failed: {message} `briefd serve` tries again{when}."
    # A report that was lost with its database had run.
    not_run = "" if run.cause is Cause.STORAGE else f"{counted(run.slots, 'slot')} did not run. "
    return {
        Status.QUEUED: message or "The run is waiting for its turn.",
        Status.RUNNING: "The run is still going.",
        Status.SUCCEEDED: f"The run {'came through, and ' if had_trouble else ''}{made}.",
        Status.DEGRADED: f"The run {made}{'' if is_whole else ', but it is incomplete'}. {message}",
        Status.QUIET: f"Nothing was published or sent. {message}",
        Status.FAILED: f"{message} Nothing was published.",
        Status.MISSED: f"{not_run}{message}",
    }[run.status]


def _aftermath(case: Case) -> Iterator[ChainLink]:
    for each in case.undelivered:
        state = "is to be tried again" if each.status is DeliveryStatus.PENDING else f"ended as {each.status}"
        tries = counted(each.attempts, "attempt")
        yield ChainLink("delivery", f"The {each.kind} for {each.channel} {state} after {tries}: {each.error}")
