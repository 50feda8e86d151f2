"""`briefd why`: a run's story, from the ledger alone."""

from dataclasses import dataclass
from pathlib import Path

from briefd.audit.runs import Run
from briefd.core.outcomes import Cause, Status
from briefd.review.changes import Change, changes_between
from briefd.review.why.case import Case, open_case
from briefd.review.why.chain import ChainLink, chain_of
from briefd.review.why.fixes import Adviser, Fix
from briefd.store.database import Database


@dataclass(frozen=True)
class Explanation:
    run: str
    task: str
    status: Status
    cause: Cause | None
    chain: list[ChainLink]
    # Since the run `compared_with`, the task's last good one.
    changes: list[Change]
    compared_with: str | None
    fixes: list[Fix]

    def to_json(self) -> dict[str, object]:
        changes = [
            {"what": change.what, "before": change.before, "after": change.after, "edited": change.edited}
            for change in self.changes
        ]
        return vars(self) | {"changes": changes, "fixes": [fix.text for fix in self.fixes]}


def explain(db: Database, run: Run) -> Explanation:
    return diagnose(open_case(db, run), None if db.home.is_default else db.home.root)


def diagnose(case: Case, home: Path | None) -> Explanation:
    """`home` is added to the commands, if given."""
    run, changes = case.run, changes_between(case.baseline_events, case.events)
    compared_with = case.baseline.id if case.baseline and run.started_at else None
    fixes = Adviser(case, changes, home).fixes()
    return Explanation(run.id, run.task, run.status, run.cause, chain_of(case), changes, compared_with, fixes)
