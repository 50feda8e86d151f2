"""The alert for a run that will miss its `deliver_by`, because it could not start in time."""

from datetime import datetime, timedelta

from briefd.audit.runs import open_runs
from briefd.core.clock import now
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.alerts import AlertKind, Subject, raise_alert
from briefd.delivery.announce import late_title
from briefd.run.delivery_time import delivery_time
from briefd.store.database import Database

_WORTH_TELLING_FOR = timedelta(minutes=1)
_NO_PLACE = (
    "It still waits for its turn. Raise max_concurrent_runs in config/briefd.toml, or schedule it earlier."
)
_LATE_START = "It began too late for that, and has not ended."


def report_late_runs(db: Database, config: LiveConfig) -> datetime | None:
    """Gives the next time at which a run may become late."""
    coming = []
    for run in open_runs(db):
        task = config.tasks.get(run.task)
        time = task and delivery_time(task, run, config.settings)
        # A slot that is made up for after its time has nothing left to warn of.
        if not (task and time and run.created_at < time.stop_at):
            continue
        # One that is at work may be ending just now.
        late_at = time.late_at if run.started_at else time.stop_at
        if now() < late_at:
            coming.append(late_at)
        elif now() < time.due + _WORTH_TELLING_FOR:
            reason = _LATE_START if run.started_at else _NO_PLACE
            body = f"Its report will not be ready by {task.deliver_by}. {reason} The report will follow."
            subject = Subject(AlertKind.TASK, run.task)
            raise_alert(
                db,
                subject,
                late_title(run),
                body,
                task,
                config.settings,
                run_id=run.id,
                is_news=lambda _: True,
            )
    return min(coming, default=None)
