"""The daemon is killed at random moments. BRIEFD_CHAOS_KILLS and BRIEFD_CHAOS_SEED set how often and when."""

import os
import random
import time
from datetime import datetime, timedelta

from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import say, write
from tests.support.serving import CHUNKS, ended, serve

KILLS = int(os.environ.get("BRIEFD_CHAOS_KILLS", "6"))
SEED = int(os.environ.get("BRIEFD_CHAOS_SEED", "1"))


def write_own_page(seen):
    """A model that writes the page to whichever file it is told."""
    name = seen.system.split("The report is the file ")[1].split(". ")[0]
    done = len(seen.results)
    time.sleep(0.02)
    return write(name, CHUNKS[done], append=True) if done < len(CHUNKS) else say("Done.")


def test_kills_lose_no_slot_no_report_and_no_message(home, provider):
    chance = random.Random(SEED)
    provider.respond = write_own_page
    with Webhook() as hook, Webhook() as alerts:
        task = {
            "tools": ["file_write"],
            "catch_up": "1h",
            "notify": [hook.channel],
            "alert": [alerts.channel],
        }
        home.task(schedule="every 1s", **task)
        for _ in range(KILLS):
            asked = len(provider.requests)
            daemon = home.start("serve")
            wait_for(lambda: len(provider.requests) > asked)  # noqa: B023
            time.sleep(chance.uniform(0, chance.choice([0.25, 0.25, 1.5])))
            daemon.kill()
            daemon.wait()
        home.cli("tasks", "pause", "brief")
        serve(home)
        wait_for(lambda: len(ended(home)) == len(home.runs()))
        wait_for(
            lambda: (
                not any(
                    d["status"] in ("pending", "sending") for run in home.runs() for d in run["deliveries"]
                )
            ),
            90,
        )

    runs = home.runs()
    slots = sorted(
        datetime.fromisoformat(run["scheduled_for"]) + timedelta(seconds=n)
        for run in runs
        for n in range(run["slots"])
    )
    assert slots == [slots[0] + timedelta(seconds=n) for n in range(len(slots))]
    made = [run for run in runs if run["status"] != "missed"]
    assert {run["status"] for run in made} == {"succeeded"}
    assert sorted(run["report"] for run in made) == sorted(map(str, home.reports()))
    assert {file.read_text() for file in home.reports()} == {"".join(CHUNKS)}
    assert [call["status"] for call in home.json("audit", "--limit", 10**6)] == ["success"] * len(
        CHUNKS
    ) * len(made)
    assert len(provider.requests) <= (len(CHUNKS) + 1) * len(made) + KILLS
    assert provider.rejected == []
    assert [run["deliveries"][-1]["status"] for run in made] == ["sent"] * len(made)
    unknown = sum(delivery["status"] == "unknown" for run in made for delivery in run["deliveries"])
    assert len(made) <= len(hook.received) <= len(made) + unknown
    print(
        f"{KILLS} kills, {len(slots)} slots, {len(made)} reports, {len(hook.received)} messages, {unknown} unknown"
    )
