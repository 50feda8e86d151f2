"""Putting the cases to a model, one after the other, within limits of time, tokens and money."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from briefd.audit.events import Replied
from briefd.config.home import Home
from briefd.core.clock import spell_duration
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, WarningCode
from briefd.models.budget import Budget
from briefd.models.card import Card
from briefd.models.prices import prices
from briefd.models.probe.requests import ASSUMED_PRICES, Consent
from briefd.models.registry import Registry
from briefd.review.scorecard.allowance import Allowance
from briefd.review.scorecard.judging import OUT_OF_MONEY, judge
from briefd.review.scorecard.record import Record
from briefd.review.scorecard.results import CaseResult, Judgement, Outcome
from briefd.review.scorecard.scorecard import Scorecard
from briefd.review.scorecard.scratch import Terms, run_case, scratch_database
from briefd.review.scorecard.suite import LONG_TEXT_SKILLS, Case, Skill, load_cases
from briefd.review.scorecard.thinking import thinking_tokens
from briefd.run.preflight import usable_card
from briefd.store.database import Database

# Told after each case: the scorecard so far, and how many cases there are.
Progress = Callable[[Scorecard, int], None]

# Room for thinking, and an end to rambling.
_LONGEST_REPLY = 4096
# Each long text has more tokens than this.
_SHORT_REPLY = 224
_MOST_SILENT_CASES = 2
_NO_TOOLS = Judgement(Outcome.NOT_JUDGED, "The card has supports_function_calling = false.")


def try_model(
    home: Home, cards: Registry, key: str, timeout: timedelta, consent: Consent, progress: Progress
) -> Scorecard:
    card, cases = usable_card(home, key, cards), load_cases()
    results: list[CaseResult] = []
    with scratch_database() as db:
        runner = _CaseRunner(db, cards, card, timeout, consent)
        for position, case in enumerate(cases):
            try:
                results.append(runner.try_case(case, cases[position + 1 :]))
            except Failure as failure:
                # A bug's traceback has gone to the user's log, not to the scratch home's.
                failure.message = failure.message.replace(str(db.home.log_file), str(home.log_file))
                raise
            progress(Scorecard(card, list(results), []), len(cases))
    return Scorecard(card, results, runner.notes())


class _CaseRunner:
    def __init__(
        self, db: Database, cards: Registry, card: Card, timeout: timedelta, consent: Consent
    ) -> None:
        self._db = db
        self._cards = cards
        self._card = card
        self._timeout = timeout
        self._assumed_prices = {} if prices(card) else ASSUMED_PRICES
        self._allowance = Allowance(card.model_copy(update=self._assumed_prices), consent)
        self._records: list[Record] = []
        # Those to the short cases, where nothing hinders thinking.
        self._free_replies: list[Replied] = []

    def try_case(self, case: Case, later: list[Case]) -> CaseResult:
        if case.needs_tools and not self._card.supports_function_calling:
            return CaseResult(case.skill, case.name, _NO_TOOLS)
        if not (self._allowance.covers(case) or self._allowance.extend_for([case, *later])):
            return CaseResult(case.skill, case.name, OUT_OF_MONEY)
        max_tokens = self._max_tokens(case)
        record = self._run(case, max_tokens)
        if record.ran_out_of_money and self._allowance.extend_for([case, *later]):
            record = self._run(case, max_tokens).with_effort_of(record)
        self._refuse_silence()
        is_lowered = max_tokens < Budget.of(self._card).max_tokens
        may_think = thinking_tokens(self._free_replies) != 0 or record.was_cut_while_thinking
        judgement = judge(case, record, thinking_may_be_cut=is_lowered and may_think)
        invented = bool(record.warnings(WarningCode.UNSUPPORTED_FACT))
        return CaseResult(
            case.skill, case.name, judgement, record.text, record.seconds, record.cost, invented
        )

    def notes(self) -> list[str]:
        codes = (WarningCode.CARD_CORRECTED, WarningCode.PROMPT_DROPPED)
        notes = list(dict.fromkeys(note for record in self._records for note in record.warnings(*codes)))
        if self._allowance.was_refused:
            notes.append(
                f"Going on could cost more than ${self._allowance.allowed:.2f}. Pass --yes to allow it."
            )
        if self._assumed_prices:
            notes.append(
                f"The card has no prices. At assumed ones, this cost ${self._allowance.spent:.4f}. "
                "Set its cost_input and cost_output (both 0 for a free server)."
            )
        return notes

    def _max_tokens(self, case: Case) -> int:
        wanted = _LONGEST_REPLY + self._card.thinking_budget
        if case.skill in LONG_TEXT_SKILLS:
            wanted = _SHORT_REPLY + max(thinking_tokens(self._free_replies) or 0, self._card.thinking_budget)
        return min(wanted, Budget.of(self._card).max_tokens)

    def _run(self, case: Case, max_tokens: int) -> Record:
        card = self._card
        # The id may be a folder in the user's home, spelled out in full by now.
        fields = self._cards.own(card.key) | self._assumed_prices | {"id": card.id, "max_tokens": max_tokens}
        if case.skill is Skill.CHOOSE:
            fields["tags"] = []  # or a weak model would not be asked
        cards = replace(self._cards, custom={card.key: fields})
        record = run_case(self._db, case, Terms(cards, card.key, self._allowance.left, self._timeout))
        self._allowance.spent += record.cost.priced_total
        self._records.append(record)
        if case.skill not in LONG_TEXT_SKILLS:
            self._free_replies += record.replies
        return record

    def _refuse_silence(self) -> None:
        recent = self._records[-_MOST_SILENT_CASES:]
        if sum(record.timed_out and not record.replies for record in recent) == _MOST_SILENT_CASES:
            raise Failure(
                Cause.TIMEOUT,
                f'The model "{self._card.key}" finished no reply in {spell_duration(self._timeout)}, twice in '
                "a row. Try again when its server is idle, or raise --timeout.",
            )
