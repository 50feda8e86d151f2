from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Australia/Sydney", "America/Santiago"]
# Each line beside what it means, written out independently. Sunday is 6 for Python.
LINES = {
    "30 2 * * *": lambda t: (t.minute, t.hour) == (30, 2),
    "30 1 * * *": lambda t: (t.minute, t.hour) == (30, 1),
    "@daily": lambda t: (t.minute, t.hour) == (0, 0),
    "30 23 * * 6": lambda t: (t.minute, t.hour, t.weekday()) == (30, 23, 5),
    "0 9 * * 0": lambda t: (t.minute, t.hour, t.weekday()) == (0, 9, 6),
    "0 9 * * 7": lambda t: (t.minute, t.hour, t.weekday()) == (0, 9, 6),
    "0 8 13 * fri": lambda t: (t.minute, t.hour) == (0, 8) and (t.day == 13 or t.weekday() == 4),
    "30 * * * *": lambda t: t.minute == 30,
}
START, STEP = datetime(2027, 1, 1, tzinfo=UTC), timedelta(minutes=30)


def cron_year(matches, zone, follows_the_clock):
    """What cron does: skipped times run after the gap, and repeated ones once, unless the hour is `*`."""
    reached = START.astimezone(zone).replace(tzinfo=None)
    for moment in (START + STEP * number for number in range(1, 365 * 48)):
        wall = moment.astimezone(zone).replace(tzinfo=None)
        newly_reached = [reached + STEP * number for number in range(1, (wall - reached) // STEP + 1)]
        if any(map(matches, [wall] if follows_the_clock else newly_reached)):
            yield moment
        reached = max(reached, wall)


def fires(home, schedule, after, count, zone="Europe/Berlin"):
    home.task(schedule=schedule, timezone=zone)
    return home.json("tasks", "next", "brief", "--after", after, "--count", count)


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("line", LINES)
def test_a_year_has_the_fires_that_cron_would_give(home, line, zone):
    expected = list(cron_year(LINES[line], ZoneInfo(zone), follows_the_clock=line == "30 * * * *"))
    found = fires(home, line, START.isoformat(), len(expected), zone)
    assert [datetime.fromisoformat(fire) for fire in found] == expected


@pytest.mark.parametrize(
    ("schedule", "after", "expected"),
    [
        ("30 2 * * *", "2027-10-31T02:10+01:00", ["2027-11-01T02:30:00+01:00", "2027-11-02T02:30:00+01:00"]),
        ("*/20 0 7 * * *", "2027-01-05 07:00", ["2027-01-05T07:00:20+01:00", "2027-01-05T07:00:40+01:00"]),
        ("every 30m", "2027-01-05 07:10", ["2027-01-05T07:30:00+01:00", "2027-01-05T08:00:00+01:00"]),
        ("2027-01-05 09:00", "2027-01-01", ["2027-01-05T09:00:00+01:00"]),
        ("2027-03-28 02:30", "2027-01-01", ["2027-03-28T03:00:00+02:00"]),
        ("2027-01-05 09:00", "2027-02-01", []),
    ],
)
def test_every_form_of_schedule(home, schedule, after, expected):
    assert fires(home, schedule, after, 2) == expected


@pytest.mark.parametrize(
    ("schedule", "advice"),
    [
        ("61 7 * * *", "bad minute"),
        ("@dayly", '"@daily"'),
        ("every day", "no time of day"),
        ("every 1M", "minutes or months"),
        ("2027-13-01 09:00", "month"),
    ],
)
def test_a_wrong_schedule_is_named(home, schedule, advice):
    home.task(schedule=schedule)
    outcome = home.cli("tasks", "next", "brief")
    assert outcome.code == 2
    assert all(part in outcome.err for part in ("brief.toml", schedule, advice))


def test_a_new_task_is_listed_in_words_and_can_be_paused(home):
    made = home.cli(
        "tasks", "new", "blog", "--schedule", "4 7 * * *", "--each", 'Say "hi".', "--source", "in/*.txt"
    )
    assert made.code == 0
    (task,) = home.json("tasks")
    assert (task["in_words"], task["state"], task["next_fire"][11:]) == (
        "At 07:04 every day",
        "active",
        "07:04:00+00:00",
    )
    written = (home.root / "tasks/blog.toml").read_bytes()
    home.cli("tasks", "pause", "blog")
    assert [(task["state"], task["next_fire"]) for task in home.json("tasks", "list")] == [("paused", None)]
    assert (home.root / "tasks/blog.toml").read_bytes() == written


@pytest.mark.parametrize("flags", [("--tool", "file_wirte"), ("--model", "nope"), ("--schedule", "soon")])
def test_a_task_that_would_not_run_is_not_written(home, flags):
    assert home.cli("tasks", "new", "blog", "--instruction", "Write.", *flags).code == 2
    assert not (home.root / "tasks/blog.toml").exists()
