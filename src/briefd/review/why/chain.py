"""The chain from a run's first trouble to its outcome, with its numbers."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from briefd.audit.ledger import Event, Kind
from briefd.core.clock import local_time
from briefd.core.outcomes import BAD, CallStatus, Cause, Status
from briefd.core.text import counted, one_line, safe_name
from briefd.delivery.outbox import DeliveryStatus
from briefd.models.budget import Budget
from briefd.review.why.case import Case
from briefd.review.wording import budget_of, coverage_line, problem_in

# The events behind these warnings are links already.
_TOLD_OTHERWISE = {*Cause, "danger_zone", "call_refused", "call_failed"}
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
    model = case.model
    for event in case.events:
        model = event.data["model"] if event.kind is Kind.SESSION else model
        for kind, link in _links(event, case):
            key = (link.stage, kind, None if link.stage == "sources" else model)
            first.setdefault(key, link)
            times[key] += link.stage != "budget"
    links = [
        ChainLink(link.stage, f"{link.message} ({times[key]} times in all)") if times[key] > 1 else link
        for key, link in first.items()
    ]
    return [*links, ChainLink("outcome", _outcome(case, bool(links))), *_aftermath(case)]


def _links(event: Event, case: Case) -> Iterator[_Told]:
    data = event.data
    match event.kind:
        case Kind.GATHERED:
            yield from _sources(data, case.run.status is Status.QUIET)
        case Kind.REQUEST:
            yield from _budget(data, case, is_of_item="." in (event.session or ""))
        case Kind.ERROR:
            yield data["cause"], ChainLink("provider", _refusal(data))
        case Kind.REPLY if data["cause"]:
            yield data["cause"], ChainLink("reply", _incomplete(data))
        case Kind.RESULT if data["status"] != CallStatus.SUCCESS:
            yield (data["tool"], data["status"], data["cause"]), ChainLink("call", _call(data))
        case Kind.CHECK:
            problems = one_line(" ".join(data["problems"]), 300)
            yield None, ChainLink("check", f"The report went back to the model: {problems}")
        case Kind.WARNING if data["code"] not in _TOLD_OTHERWISE:
            yield data["code"], ChainLink("warning", data["message"])
        case Kind.GAVE_UP if data["message"] != case.run.message and case.run.status is not Status.FAILED:
            if not case.is_waiting_to_retry:
                yield (
                    None,
                    ChainLink("model", f'"{data["model"]}" gave up ({data["cause"]}): {data["message"]}'),
                )
        case Kind.RESUMED:
            how = "died" if data["crashed"] else "was stopped"
            yield (
                how,
                ChainLink("process", f"briefd {how} during the run, as noted at {local_time(event.at)}."),
            )
        case Kind.ATTEMPT if data["number"] > 1:
            cause = case.all(Kind.FAILED)[0]["cause"]
            yield (
                None,
                ChainLink("retry", f"The first attempt failed ({cause}), and the run was tried again."),
            )


def _sources(data: dict[str, Any], is_quiet: bool) -> Iterator[_Told]:
    for position, source in enumerate(data["coverage"]):
        if is_quiet or source["error"] or source["gaps"]:
            yield position, ChainLink("sources", coverage_line(source))


def _budget(request: dict[str, Any], case: Case, *, is_of_item: bool) -> Iterator[_Told]:
    budget, sent = budget_of(request), request["budget"]
    if limit := request["lowered_by"]:
        if any(reply["cause"] == Cause.COST_LIMIT for reply in case.all(Kind.REPLY)):
            yield (
                limit,
                ChainLink("budget", f"What was left of {limit} paid for only {sent} tokens of output."),
            )
    elif budget.squeezed:
        yield "squeezed", ChainLink("budget", _squeeze(budget, sent))
    elif budget.in_danger and not is_of_item:
        yield "small", ChainLink("budget", f"The card's max_tokens allows a reply only {sent} tokens.")


def _squeeze(budget: Budget, sent: int) -> str:
    return (
        f"About {budget.input_estimate:,} tokens of input in a window of {budget.context_window:,} "
        f"left an output budget of {sent} (max_tokens = {budget.max_tokens})."
    )


def _refusal(error: dict[str, Any]) -> str:
    refusal = error["refusal"]
    status = f", HTTP {refusal['status']}" if "status" in refusal else ""
    said = one_line(refusal.get("said") or error["message"], 200)
    return f"The request at step {error['step']} failed ({error['cause']}{status}): {said}"


def _incomplete(reply: dict[str, Any]) -> str:
    return (
        f"The reply at step {reply['step']} {_INCOMPLETE.get(reply['cause'], 'broke off')}, after "
        f"{reply['usage']['output_tokens']} of {reply['max_tokens']} tokens (finish reason: {reply['finish']})."
    )


def _call(result: dict[str, Any]) -> str:
    named = f"{safe_name(result['tool'])} at step {result['step']}"
    cause = f" ({result['cause']})" if result["cause"] else ""
    if result["status"] == CallStatus.REFUSED:
        return f"{named} was refused{cause}, and was not run."
    verb = "failed" if result["status"] == CallStatus.ERROR else "has an unknown outcome"
    return f"{named} {verb}{cause}: {one_line(problem_in(result['text']), 200)}"


def _outcome(case: Case, had_trouble: bool) -> str:
    run, message = case.run, case.run.message or ""
    made = f"{'published' if run.is_real else 'wrote'} {run.report}"
    if case.is_waiting_to_retry:
        when = f" at {local_time(run.not_before)}" if run.not_before else ""
        return f"Attempt {run.attempt - 1} failed: {message} `briefd serve` tries again{when}."
    return {
        Status.QUEUED: message or "The run is waiting for its turn.",
        Status.RUNNING: "The run is still going.",
        Status.SUCCEEDED: f"The run {'came through, and ' if had_trouble else ''}{made}.",
        Status.DEGRADED: f"The run {made}, but it is incomplete. {message}",
        Status.QUIET: f"Nothing was published or sent. {message}",
        Status.FAILED: f"{message} Nothing was published.",
        Status.MISSED: f"{counted(run.slots, 'slot')} did not run. {message}",
    }[run.status]


def _aftermath(case: Case) -> Iterator[ChainLink]:
    for each in case.undelivered:
        state = "is to be tried again" if each.status is DeliveryStatus.PENDING else f"ended as {each.status}"
        tries = counted(each.attempts, "attempt")
        yield ChainLink("delivery", f"The {each.kind} for {each.channel} {state} after {tries}: {each.error}")
    if case.sequel and case.run.status in BAD:
        good = case.sequel
        yield ChainLink("since", f"Run {good.id} of {local_time(good.slot)} has ended as {good.status}.")
