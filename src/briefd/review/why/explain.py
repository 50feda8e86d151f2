"""`briefd why`: a run's story from the ledger, and the advice that is still to be followed."""

from dataclasses import dataclass
from datetime import tzinfo

from briefd.audit.runs import Run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.outcomes import Cause, Status
from briefd.review.why.advice import advise
from briefd.review.why.case import open_case
from briefd.review.why.chain import ChainLink, chain_of
from briefd.review.why.earlier_changes import ChangeGroup, changes_before
from briefd.review.why.fix import Fix
from briefd.review.why.fixes import Adviser
from briefd.review.why.later_edits import edits_since
from briefd.review.zones import zone_of_task
from briefd.store.database import Database


@dataclass(frozen=True)
class Explanation:
    run: str
    task: str
    status: Status
    cause: Cause | None
    chain: list[ChainLink]
    # Newest first.
    changes: list[ChangeGroup]
    # The task's last good run.
    compared_with: str | None
    fixes: list[Fix]
    # That of the times in its words.
    timezone: tzinfo

    def to_json(self) -> dict[str, object]:
        changes = [
            change.to_json()
            | {"compared_with": group.compared_with, "good_runs_since": group.good_runs_since}
            for group in self.changes
            for change in group.changes
        ]
        return vars(self) | {"changes": changes, "fixes": [fix.text for fix in self.fixes]}


def explain(db: Database, run: Run, task: Task | None, settings: Settings) -> Explanation:
    """`task` is as it is today, or None if its file is gone or does not load."""
    zone = zone_of_task(db, run.task, task, settings)
    case = open_case(db, run, zone)
    changes, edits = changes_before(db, case), edits_since(db.home, case, task, settings)
    advice = advise(db, Adviser(case, changes, edits, None if db.home.is_default else db.home.root), task)
    chain = [*chain_of(case), *(ChainLink("since", note) for note in advice.notes)]
    compared_with = case.baseline.id if case.baseline and run.started_at else None
    return Explanation(
        run.id, run.task, run.status, run.cause, chain, changes, compared_with, advice.fixes, zone
    )
