"""Channels and storage break at random moments around a slot. BRIEFD_CHAOS_ROUNDS repeats each fault."""

import os
import random
import re
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from tests.daemon.test_chaos import SEED
from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import say
from tests.support.serving import serve

ROUNDS = int(os.environ.get("BRIEFD_CHAOS_ROUNDS", "1"))
# The daemon looks at its files every 5 s, and waits as long for a lock.
TIME_TO_NOTICE = timedelta(seconds=30)


class Scene:
    """Each fault lasts for the length of its block."""

    def __init__(self, home, reader):
        self.home, self.reader = home, reader
        self.state = home.root / "state"
        self.daemon = serve(home)

    @contextmanager
    def channel_answers(self, status):
        self.reader.status = status
        yield
        self.reader.status = 200

    def channel_is_down(self):
        return self.channel_answers(503)

    def channel_refuses(self):
        return self.channel_answers(404)

    @contextmanager
    def database_is_locked(self):
        with closing(sqlite3.connect(self.state / "briefd.db", timeout=30)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def state_is_deleted(self):
        before = self.starts
        self.state.rename(self.state.with_name("gone"))
        shutil.rmtree(self.state.with_name("gone"))
        wait_for(lambda: self.starts > before)
        yield

    @contextmanager
    def reports_are_blocked(self):
        reports = self.home.root / "reports"
        shutil.rmtree(reports, ignore_errors=True)
        if reports.exists():  # a run has just made it again
            yield
            return
        reports.touch()
        yield
        if reports.is_file():
            reports.unlink()

    @contextmanager
    def daemon_is_killed(self):
        self.daemon.kill()
        self.daemon.wait()
        yield
        self.daemon = serve(self.home)

    @property
    def starts(self):
        return len(re.findall("Serving", self.home.output))

    @property
    def attention(self):
        return self.home.json("status")["attention"]

    def has_arrived(self, task):
        return any(message.json["title"] == task for message in self.reader.accepted)

    def needs_attention(self, task):
        return any(each["task"] == task for each in self.attention)

    def is_at_rest(self, task):
        status = self.home.json("status")
        sends = [delivery["status"] for run in self.home.runs(task) for delivery in run["deliveries"]]
        is_busy = status["running"] or status["queued"] or {"pending", "sending"} & set(sends)
        return self.home.runs(task) and not is_busy

    def is_told_of(self, task, slot):
        """Fails if the report is overdue, and `status` shows neither work on it nor any trouble."""
        status = self.home.json("status")
        sends = [delivery["status"] for run in self.home.runs(task) for delivery in run["deliveries"]]
        is_at_work = status["alive"] and (status["running"] or status["queued"] or sends)
        has_ended = self.has_arrived(task) or any(each["task"] in (task, None) for each in self.attention)
        assert has_ended or is_at_work or datetime.now(UTC) < slot + TIME_TO_NOTICE
        return has_ended


FAULTS = [
    Scene.channel_is_down,
    Scene.channel_refuses,
    Scene.database_is_locked,
    Scene.state_is_deleted,
    Scene.reports_are_blocked,
    Scene.daemon_is_killed,
]


def test_whenever_a_due_report_has_not_arrived_something_needs_attention(home, provider):
    chance = random.Random(SEED)
    provider.respond = lambda seen: say("News.", delay=0.5)
    outcomes = Counter()
    with Webhook() as reader, Webhook() as owner:
        home.settings(alert=[owner.channel])
        scene = Scene(home, reader)
        for number, fault in enumerate(chance.sample(FAULTS * ROUNDS, len(FAULTS) * ROUNDS)):
            task, before = f"brief-{number}", scene.starts
            slot = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=3)
            home.task(task, schedule=slot.isoformat(" "), notify=[reader.channel])
            wait_for(lambda: scene.starts > before)  # noqa: B023
            time.sleep(max(0, slot.timestamp() + chance.uniform(-0.5, 0.9) - time.time()))

            outcomes[break_and_mend(scene, fault, task, slot)] += 1

            (home.root / f"tasks/{task}.toml").unlink()
            wait_for(lambda: "Serving 0 tasks" in home.output.rpartition("Serving 1 task")[2])
    assert "Traceback" not in home.output
    print(dict(outcomes))


def break_and_mend(scene, fault, task, slot):
    with fault(scene):
        wait_for(lambda: scene.is_told_of(task, slot), 90)
    if fault is Scene.state_is_deleted and scene.has_arrived(task):
        return "arrived"  # The new database need know nothing of it.
    wait_for(lambda: scene.is_at_rest(task), 90)
    assert scene.has_arrived(task) != scene.needs_attention(task), fault.__name__
    return "arrived" if scene.has_arrived(task) else "needs attention"
