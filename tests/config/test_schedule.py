from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.config.schedule import Cron, Every, parse_schedule

START = datetime(2027, 1, 1, tzinfo=UTC)
BERLIN = ZoneInfo("Europe/Berlin")
# What people type, under the cron lines that it means.
MEANINGS = {
    "0 7 * * *": "daily at 7|every day at 07:00|7am daily|Everyday 7 A.M.|07:00|every morning at 7|daily 0700"
    "|each day at seven o'clock|once a day at 7:00:00|at 7 in the morning|每天早上7点|每天七点整|每日０７：００",
    "30 18 * * *": "daily at 6.30pm|every evening at half past six|每晚六点半|每天下午6:30"
    "|每天18点30分|每天十八时三十分",
    "5 7 * * *": "每天七点零五分|每天7点05|每天 7 点 5 分",
    "0 12 * * *": "daily at noon|12pm every day|12 noon|每天中午|每天中午十二点",
    "0 13 * * *": "每天中午1点|daily 1pm",
    "0 0 * * *": "daily at midnight|every day at 12am|daily 24:00|每天零点|每天晚上12点",
    "0 23 * * *": "nightly at 11|11 at night",
    "0 8 * * 1-5": "every weekday at 8am|weekdays 08:00|Mon-Fri 8:00|from Monday to Friday at 8|Mon–Fri @ 8"
    "|8am on business days|daily at 8 except weekends|工作日 08:00|每个工作日早上八点|周一至周五8点|周一到五8点"
    "|每周1-5 8点"
    "|0 8 * * Monday-Friday|0 0 8 ? * MON-FRI|０ ８ ＊ ＊ １-５",
    "30 9 * * 1": "Mondays 9:30|weekly on Monday at 9:30|every week at 9:30am on Mon|once a week, Mon 9:30"
    "|每周一上午9点半|星期一九点三十分|每週一9點半|每周1 9:30",
    "0 3 * * 1": "周一三点",
    "0 10 * * 2": "周二十点",
    "30 18 * * 1,3,5": "mon, wed and fri at 6.30pm|Mon/Wed/Fri 18:30|每周一三五晚上6点半|每周一、三、五 18:30"
    "|30 18 * * mon, wed, fri",
    "0 8 * * 2,4": "Tues & Thurs 8am|twice a week on Tuesday and Thursday at 8",
    "0 8 * * 0,6": "weekends at 8|Sat-Sun 8:00|周末8点|周六和周日8点|0 8 * * SAT-SUN|0 8 * * 6-0|0 8 * * 6-7",
    "0 8 * * 0,1,5,6": "Fri-Mon 08:00|0 8 * * FRI-MON|0 8 * * 5-1",
    "0 8 * * 0,5,6": "0 8 * * 5-7",
    "0 8 * * 0,1,2": "0 8 * * 7-2",
    "0 8 1 1,2,11,12 *": "0 8 1 NOV-FEB *",
    "0 8 1 * *": "first of the month 08:00|monthly on the 1st at 8|first day of every month at 8am"
    "|every month on day 1 at 8|每月1号8点|每个月一日上午八点|每月第一天8点",
    "0 8 1,15 * *": "1st and 15th of each month at 8|twice a month, 1st and 15th, 8am|每月1、15号8点|每月1号和15号8点",
    "0 18 L * *": "last day of the month 18:00|end of the month at 6pm|每月最后一天18点|月底18:00",
    "0 18 LW * *": "last weekday of the month at 6pm|每月最后一个工作日18点",
    "0 9 * * 1#1,1#3": "first and third Monday of the month at 9",
    "0 9 * * 2#2": "second Tuesday of every month 9am|每月第二个周二9点",
    "0 9 * * 5L": "last Friday of the month 09:00|每月最后一个星期五9点",
    "0 8,20 * * *": "twice a day at 8am and 8pm|daily at 8 and 20|两次每天8点和20点|每天早上8点和晚上8点|每天8点 20点",
    "0 7 * * *;30 18 * * *": "daily at 07:00 and 18:30",
    "0 7 * * 1-5;0 9 * * 0,6": "weekdays 7:00, weekends 9:00|7am on weekdays and 9am on weekends|工作日7点，周末9点",
    "0 * * * *": "hourly|every hour|once an hour|every hour on the hour|每小时|每小时执行一次",
    "15 * * * *": "hourly at :15",
    "*/15 * * * 1-5": "every 15 minutes on weekdays",
    "0 9-17 * * 1-5": "hourly from 9am to 5pm on weekdays|weekdays 9-17 every hour|工作日9点到17点每小时",
    "0,30 9-16 * * *;0 17 * * *": "every 30m between 09:00 and 17:00",
}
INTERVALS = {
    15: "every 15 minutes|every 15 mins|every 15min|EVERY 15M|每15分钟|每隔十五分钟",
    30: "every half hour|every 30M|每30分钟|每半小时|每３０分钟一次",
    90: "every 1.5 hours|every 1 hour and 30 minutes|every 1H30M",
    120: "every 2 hours|every two hours|every 2 hrs|每两小时|每2个小时",
}
# What is refused, under words of the advice.
REFUSALS = {
    "no time of day": "daily|every day|weekdays|every morning|twice a day|first of the month|每天|每天早上|",
    "no day of the week": "weekly at 9|每周9点",
    "which day of each month": "monthly at 8|every second Monday at 9|every 2nd day at 8|每月8点",
    "to skip": "biweekly|every other week|every 2 weeks|every 3 days at 8|every 2 Mondays at 9|隔周一9点"
    "|每隔一天8点|每隔周一8点|每两周一9点|every 3 months",
    "minutes or months": "every 1M|every 6M|every 3M on weekdays",
    "start that day or end it": "Friday at midnight|Mondays 12am|周五晚上12点",
    "am or pm": "daily at 7 and 9pm|daily at 9 and 5|hourly from 1 to 5pm|每天下午2点和5点",
    "no sure time": "daily at 25|daily 13am|daily at 7:5|daily 7:60|每天上午12点|每天晚上1点|every morning at 7pm",
    "key of its own": "daily at 7 UTC|8am EST|daily 7:00 Europe/Berlin|北京时间每天7点|0 8 * * * UTC|7am London time",
    "not every month": "31st of the month 08:00|每月30号8点|5th Monday of the month 9am",
    "mixes": "Friday the 13th of the month at 9|first weekday of the month 9am",
    "its own time": "Mon at 7 and Fri|at 7 on Mon and Fri at 9|daily at 7 except Sunday at 9",
    "as many times": "twice a day at 8|once at 8am",
    "no single time": "every 2 hours at 7|hourly at 15",
    "both": "every 2 hours from 9am|daily at 7 from Monday|between Mon and Fri at 8",
    "divide a day": "every 7 minutes on weekdays",
    "how often": "weekdays 9:00-17:00",
    "same day": "hourly from 22:00 to 02:00",
    "cannot tell": "tomorrow at 7|next Monday 9am|daily at 7 or 8|weekdays 7:00 sharpish|明天7点|7|daily at 7 and"
    "|in an hour|every M|every 1mo|每两三小时|每一两小时|每天两三点|每周五天 8:00",
    "some months only": "yearly|quarterly at 8",
    "Quartz": "0 0 8 ? * 2-6",
    "every 90m": "*/90 * * * *",
    "bad hour": "0 9-5 * * *",
    "number of fields": "0 8 * *",
    "cannot read": "*/2/3 * * * *|0 8 * * 1#2/2|0 8 * * 5L/2",
    "at most 1,000": "daily at " + "7" * 1000,
}


def each(table):
    return [(typed, key) for key, forms in table.items() for typed in forms.split("|")]


def fires(schedule, count=60, after=START):
    return list(islice(schedule.fires(after, BERLIN), count))


@pytest.mark.parametrize(("typed", "lines"), each(MEANINGS))
def test_a_typed_schedule_fires_as_its_cron_lines_do(typed, lines):
    expected = sorted(fire for line in lines.split(";") for fire in fires(Cron(line)))
    assert fires(parse_schedule(typed)) == expected[:60]


@pytest.mark.parametrize(("typed", "minutes"), each(INTERVALS))
def test_an_interval_in_words(typed, minutes):
    assert parse_schedule(typed) == Every(timedelta(minutes=minutes))


@pytest.mark.parametrize(("typed", "advice"), each(REFUSALS), ids=lambda text: text[:40])
def test_what_is_not_sure_is_refused_with_its_cause(typed, advice):
    with pytest.raises(ValueError, match=advice):
        parse_schedule(typed)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("every weekday at 8am", "At 08:00 on Monday through Friday"),
        ("0 8 * * SAT-SUN", "At 08:00 on Saturday and Sunday"),
        ("每月21号8点", "At 08:00 on the 21st day of every month"),
        ("daily at 7am and 6.30pm", "At 07:00 every day, and at 18:30 every day"),
    ],
)
def test_a_schedule_is_said_back(typed, words):
    assert parse_schedule(typed).in_words() == words


def test_two_times_that_a_clock_change_skips_fire_once():
    found = fires(parse_schedule("daily at 02:30 and 03:00"), 2, datetime(2027, 3, 28, tzinfo=UTC))
    assert [f"{fire.astimezone(BERLIN):%d %H:%M}" for fire in found] == ["28 03:00", "29 02:30"]


ACCEPTED = [typed for typed, _ in each(MEANINGS) + each(INTERVALS)]
PIECES = sorted({piece for typed in ACCEPTED for piece in typed.split()})


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(ACCEPTED), st.sampled_from(["not", "until", "roughly", "不", "?"]), st.integers(0, 9))
def test_no_word_is_ignored(typed, word, position):
    pieces = typed.split()
    pieces.insert(position, word)
    if "*" not in typed and "＊" not in typed:
        with pytest.raises(ValueError, match=r"\w"):
            parse_schedule(" ".join(pieces))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join))
def test_any_words_are_refused_or_give_rising_fires(typed):
    try:
        schedule = parse_schedule(typed)
    except ValueError:
        return
    found = fires(schedule, 3)
    assert schedule.in_words()
    assert found == sorted(set(found))
