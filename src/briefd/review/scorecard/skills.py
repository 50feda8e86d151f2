"""What each skill demands of a case's run. Each function gives the reason for a miss, or None."""

from collections.abc import Callable

from briefd.audit.events import (
    CallAnswered,
    FactsChecked,
    JudgedCall,
    RequestFailed,
    SentBack,
    StoriesChosen,
    latest,
)
from briefd.core.facts import Fact, FactKind, listed, unsupported
from briefd.core.outcomes import PUBLISHED, CallStatus, Cause, Status, WarningCode
from briefd.review.scorecard.comparing import copied_share, first_unmentioned, why_not_whole, words_of
from briefd.review.scorecard.record import Record
from briefd.review.scorecard.suite import Case, Skill

# Shares: of a summary's words, and of its source's length.
_MOST_COPIED = 0.9
_LONGEST_SUMMARY = 0.75


def _summary_miss(case: Case, record: Record) -> str | None:
    if reason := _why_no_report(record):
        return reason
    text, facts = record.text, _facts(record)
    if missing := unsupported(facts):
        return f"Not in the source: {listed(missing, 'the link of {headline}', ', ')}."
    if subject := first_unmentioned(text, case.mentions):
        return f'It misses the subject: nothing on "{subject}".'
    if copied_share(text, case.text) > _MOST_COPIED:
        return "It copied the source word for word."
    length, source_length = len(words_of(text)), len(words_of(case.text))
    if length > source_length * _LONGEST_SUMMARY:
        return f"It is no summary: {length} words for a source of {source_length}."
    if set(words_of(text)) <= set(words_of(case.title)):
        return "It only repeats the headline."
    # A brief's own prompt does not ask every model for a figure.
    lacks_a_figure = "top" not in case.task and not any(fact.kind is FactKind.FIGURE for fact in facts)
    return "It gives none of the figures." if lacks_a_figure else None


def _choice_miss(case: Case, record: Record) -> str | None:
    choice = latest(record.events, StoriesChosen)
    if not choice or not choice.model:
        return " ".join(record.warnings(WarningCode.RANKING_FALLBACK))
    chosen = [position + 1 for pick in choice.picks for position in pick.stories]
    if unfit := [number for number in chosen if number not in case.fitting]:
        return f'It chose "{case.headlines[unfit[0] - 1]}", which does not fit the interests.'
    if passed_over := [number for number in case.fitting if number not in chosen]:
        return f'It passed over "{case.headlines[passed_over[0] - 1]}", which fits the interests.'
    return "It joined stories about different events." if len(choice.picks) < len(chosen) else None


def _tool_miss(case: Case, record: Record) -> str | None:
    worked = successful_calls(record)
    for tool, expected in case.calls.items():
        if not any(call.tool == tool for call in _calls(record)):
            return _why_no_call(tool, record)
        if not any(call.tool == tool and expected in call.arguments for call in worked):
            return f'It made no successful call of {tool} with "{expected}".'
    if reason := _why_no_report(record):
        return reason
    lacking = first_unmentioned(record.text, case.mentions)
    return f'It made the calls, but its report lacks "{lacking}".' if lacking else None


def _chunk_miss(case: Case, record: Record) -> str | None:
    if not _calls(record) and not record.cuts:
        return _why_no_call("file_write", record)
    return _long_text_miss(case, record)


def _why_no_call(tool: str, record: Record) -> str:
    if any(request.cause is Cause.MALFORMED_ARGUMENTS for request in record.every(RequestFailed)):
        return "It made a tool call that its server could not read."
    return f"It never called {tool}."


def _long_text_miss(case: Case, record: Record) -> str | None:
    return _why_no_report(record) or why_not_whole(record.text, case.paragraphs)


MISSES: dict[Skill, Callable[[Case, Record], str | None]] = {
    Skill.SUMMARISE: _summary_miss,
    Skill.CHOOSE: _choice_miss,
    Skill.CALL_TOOLS: _tool_miss,
    Skill.WRITE_IN_CHUNKS: _chunk_miss,
    Skill.RECOVER_FROM_A_CUT: _long_text_miss,
}


def help_given(record: Record) -> str | None:
    """What briefd had to do before the model got it right."""
    if sent_back := record.every(SentBack):
        return f"It was sent back: {sent_back[0].problems[0]}"
    for answer in record.every(CallAnswered):
        if answer.status is not CallStatus.SUCCESS:
            return f"A call of {answer.tool} did not work at first: {answer.text}"
    repaired = [call.tool for call in _calls(record) if call.repaired]
    return f"The arguments of {repaired[0]} were not valid JSON, and were repaired." if repaired else None


def successful_calls(record: Record) -> list[JudgedCall]:
    answers = record.every(CallAnswered)
    worked = {(answer.step, answer.call_id) for answer in answers if answer.status is CallStatus.SUCCESS}
    return [call for reply in record.replies for call in reply.calls if (reply.step, call.id) in worked]


def _calls(record: Record) -> list[JudgedCall]:
    return [call for reply in record.replies for call in reply.calls]


def _facts(record: Record) -> list[Fact]:
    checked = latest(record.events, FactsChecked)
    return checked.facts if checked else []


def _why_no_report(record: Record) -> str | None:
    """The run's own message would send the user to a task file that is not there."""
    run, sent_back = record.run, record.every(SentBack)
    if run.status in PUBLISHED:
        return None
    if run.status is Status.QUIET:
        return "It skipped the item."
    if record.timed_out:
        return "It went on past the output limit until its time was up."
    if run.cause is Cause.STEP_LIMIT:
        return f"It was not done after {len(record.replies)} replies."
    if run.cause is Cause.OUTPUT_TRUNCATED and record.cuts:
        return f"It was cut at {record.cuts[0].max_tokens:,} tokens, and did not recover."
    if sent_back:
        return f"The run failed as {run.cause}: {sent_back[-1].problems[0]}"
    return f"The run failed as {run.cause}: {run.message}"
