import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.sources.parsing.dates import read_dates


def read_all(*texts: str, zone: str = "Asia/Shanghai") -> list[str | None]:
    moments = read_dates(texts, ZoneInfo(zone))
    assert all(moment.tzinfo is UTC for moment in moments if moment)
    return [moment and f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00") for moment in moments]


def read(text: str, zone: str = "Asia/Shanghai") -> str | None:
    return read_all(text, zone=zone)[0]


def lines(block: str) -> list[str]:
    return [line.strip() for line in block.strip().splitlines()]


WITH_A_ZONE = """
    Thu, 24 Dec 2026 13:30:00 GMT
    Thu, 24 Dec 2026 21:30:00 +0800
    Monday,24 December 2026 21:30 +08:00
    Thurs, 24 Dec 26 13:30 UT
    Thursday, 24-Dec-26 13:30:00 Z
    Xyz., 24 Dec 2026 13:30 GMT
    jeu., 24 Dec 2026 14:30:00 +0100
    Thu, Dec 24 2026 06:30:00 -700
    Thu, 24 Dec 2026 06:30:00 --0700
    Thu, 24 Dec 2026 06:30:00 MST-07:00
    Thu, 24 Dec 2026 06:30:00 -0700 GMT
    Thu, 24 Dec 2026 13:30:00 0000
    Thu, 24 Dec 2026 13:30:00 Etc/GMT
    Thu, 24 Dec 2026 08:30:00 Etc/GMT+5
    Thu, 24 Dec 2026 19 +0530
    Thu, 24 Dec 2026 19:00 GMT+5:30
    Thu, 24 Dec 2026 20:30:00 GMT + 7
    Thu, 24 Dec 2026 08:30:00 UTC−5
    Thu, 24 Dec 2026 09:30:00 AT
    Thu, 24 Dec 2026 15:30:00 CEST
    Fri, 25 Dec 2026 00:30:00 AEDT
    Thu, 24 Dec 2026 14:30:00 Europe/Berlin
    Thu, 24 Dec 2026 05:30:00 America/Los_Angeles
    Thu Dec 24 2026 21:30:00 GMT+0800 (China Standard Time)
    Thu Dec 24 2026 21:30:00 GMT+0800 (中国标准时间)
    Thu Dec 24 22:30:00 JST 2026
    Thu Dec 24 13:30:00 +0000 2026
    December 24th, 2026 at 8:30 a.m. Eastern Standard Time
    8:30 AM ET, Thu December 24, 2026
    Fri, 25 Dec 2026 12:30am AEDT
    2026-12-24T13:30:00.000Z
    2026-12-24T14:30+01
    2026-12-24T14:30:00+01:00[Europe/Berlin]
    2026-12-24T06:30:00-07:00:00
    2026-12-24T06:30:00-07:00Z
    2026-358T13:30Z
    2026-W52-4T13:30Z
    2026-12-24T08:30-05:00
    2026-12-24T06:30:00:-0700
    26-12-24T13:30:00Z
    20261224T133000Z
    2026-12-24 13:30:00.5 +0000 UTC m=+0.01
    2026-12-24 20:30:00 +0700 +07
    Thu, 2026/12/24 08:30:00 EST
    14:30 24.12.2026 +0100
    1798119000
    1798119000123
    美东时间2026年12月24日 08:30
    2026年12月24日(木) 午後10時30分 (日本時間)
    mar, 24 dic 2026 14:30:00 +0100
    Do., 24 Dez. 2026 14:30:00 MEZ
    Чт, 24 дек 2026 16:30:00 МСК
    Πεμ, 24 Δεκ 2026 08:30:00 EST
    星期四, 24 十二月 2026 21:30:00 +0800
    2026-december-24T8:30-05:00
    Thứ năm, 24/12/2026, 20:30 (GMT+7)
"""
WITHOUT_A_ZONE = """
    2026-12-24 21:30:00
    2026.12.24 21:30
    20261224213000
    Thu Dec 24 21:30:00 2026
    12/24/2026 9:30:00 PM
    12/24/26 21:30 PM
    Thu, 24/12/2026 - 21:30
    Dec. 24, 2026, 9.30 p.m.
    Published: 24 Dec 2026 21:30
    ２０２６年１２月２４日　２１：３０
    2026年12月24日星期四 晚上9点30分
    2026/12/24 下午 09:30:00
    2026년 12월 24일 목요일 오후 9시 30분
    2026. 12. 24. 오후 9:30
    jeudi 24 décembre 2026 à 21h30
    le 24 decembre 2026 21 h 30
    Donnerstag, den 24. Dezember 2026 um 21.30 Uhr
    jueves, 24 de diciembre de 2026 a las 9:30 p. m.
    quinta-feira, 24 de dezembro de 2026 às 21:30
    24 декабря 2026 г. в 21:30
    24.12.2026 klo 21.30
    24 Aralık 2026 Perşembe 21:30
    ngày 24 tháng 12 năm 2026 21:30
    ٢٤ ديسمبر ٢٠٢٦ ٩:٣٠ م
    24 दिसंबर 2026 21:30
"""
NOT_SURE = """
    03/04/2026
    24/12/26
    31/02/26
    Thu, 24 Dec 2026 09:00:00 IST
    Thu, 24 Dec 2026 09:00:00 BST
    Thu, 24 Dec 2026 09:00:00 XYZ
    Thu, 24 Dec 2026 09:00:00 A
    Thu, 24 Dec 2026 09:00:00 0800
    Thu, 24 Dec 2026 09:00:00 +2500
    Thu, 24 Dec 2026 09:00:00 EST+5
    Thu, 24 Dec 2026 09:00:00 GMT+5.5
    Thu, 24 Dec 2026 09:00:00 EST PST
    Thu, 24 Dec 2026 09:00:00 +0800 PM
    Thu, 24 Dec 2026 09:00:00 Mars/Olympus
    Thu Dec 24 09:00:00 MART 2026
    Thu, 24 Dec 2026 15:00 AM
    Thu, 24 Dec 2026 25:00:00 GMT
    Thu, 24 Dec 09:00:00 GMT
    December 2026
    2026-12
    2026
    Dec 24-26
    24 Dec 2026 09:00-10:00
    Dec 24 2026 12:00 midnight
    12/24 10
    12月24日 09:00
    26年12月24日
    平成30年12月24日
    24 ธันวาคม 2569
    24 listopada 2026
    09:00
    yesterday
    3 hours ago
    il y a 3 jours
    昨天 09:00
    30 Feb 2026
    2026-02-29T09:00:00Z
    2026-366
    2026122409
    0000-00-00 00:00:00
    0001-01-01T00:00:00Z
    Thu, 01 Jan 1970 00:00:00 +0000
    Wed, 31 Dec 1969 19:00:00 -0500
    Mon, 30 Nov -0001 00:00:00 +0000
    9999-12-31T23:59:59-12:00
    0
"""


@pytest.mark.parametrize("text", lines(WITH_A_ZONE))
def test_a_date_is_read_in_the_zone_that_it_names(text):
    assert read(text, "Pacific/Honolulu") == "2026-12-24 13:30"


@pytest.mark.parametrize("text", lines(WITHOUT_A_ZONE))
def test_no_zone_means_the_tasks(text):
    assert read(text) == "2026-12-24 13:30"


@pytest.mark.parametrize("text", [*lines(NOT_SURE), "", "24 Dec 2026" + " at" * 100])
def test_what_cannot_be_read_surely_is_no_date(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tue, 07 Jan 2020 09:00:00 GMT+7", "2020-01-07 02:00"),
        ("2026-12-24 09:00:00", "2026-12-24 01:00"),
        ("Thu, 24 Dec 2026 8:30 PM EST", "2026-12-25 01:30"),
        ("2026/12/24 09:00:00 +0800", "2026-12-24 01:00"),
        ("2026/12/25 09:00:00", "2026-12-25 01:00"),
        ("\n  24 Dec 2026\n", "2026-12-23 16:00"),
        ("2026-12-24+02:00", "2026-12-23 22:00"),
        ("24 Dec 2026 GMT", "2026-12-24 00:00"),
        ("03.04.2026", "2026-04-02 16:00"),
        ("04/04/2026", "2026-04-03 16:00"),
        ("Dec. 24, 2026, noon", "2026-12-24 04:00"),
        ("12:30 am 24. Dezember 2026", "2026-12-24 04:30"),
        ("2026年12月24日 中午1点", "2026-12-24 05:00"),
        ("2026-12-24T24:00:00Z", "2026-12-25 00:00"),
        ("2016-12-31T23:59:60Z", "2016-12-31 23:59:59"),
        ("2004-július-13T9:15-05:00", "2004-07-13 14:15"),
        ("Κυρ, 11 Ιολ 2004 12:00:00 EST", "2004-07-11 17:00"),
        ("۲۴ اکتبر ۲۰۲۶", "2026-10-23 16:00"),
        ("1 Jul 99 9:00 ET", "1999-07-01 13:00"),
        ("wtorek, 24 listopada 2026", "2026-11-23 16:00"),
    ],
)
def test_a_date_gives_its_moment(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "others", "expected"),
    [
        ("03/04/2026", ["25/03/2026"], "2026-04-03 00:00"),
        ("03/04/2026", ["", "03/25/2026 9:00"], "2026-03-04 00:00"),
        ("03/04/2026", ["25/03/2026", "03/25/2026"], None),
        ("03/04/2026", ["2026/03/25", "25.03.2026", "25 Mar 2026"], None),
        ("03.04.2026", ["03.25.2026"], "2026-03-04 00:00"),
        ("03/04/26", ["03/25/26"], "2026-03-04 00:00"),
        ("2 listopada 2026", ["30 października 2026"], "2026-11-02 00:00"),
        ("2 listopada 2026", ["30 rujna 2026"], "2026-10-02 00:00"),
        ("2 Nov 2026 09:00 CST", ["30 Oct 2026 09:00 CDT"], "2026-11-02 15:00"),
    ],
)
def test_a_feeds_other_dates_settle_what_one_leaves_open(text, others, expected):
    assert read_all(text, *others, zone="UTC")[0] == expected


@pytest.mark.parametrize(
    ("text", "zone", "expected"),
    [
        ("24 Dec 2026 09:00:00 CST", "Asia/Shanghai", "2026-12-24 01:00"),
        ("24 Dec 2026 09:00:00 CST", "America/New_York", "2026-12-24 15:00"),
        ("24 Dec 2026 09:00:00 CST", "Europe/Berlin", None),
        ("24 Dec 2026 09:00:00 IST", "Asia/Kolkata", "2026-12-24 03:30"),
        ("24 Dec 2026 09:00:00 IST", "Europe/Dublin", None),
        ("24 Jul 2026 09:00:00 BST", "Europe/London", "2026-07-24 08:00"),
        ("24 Dec 2026 09:00:00 PST", "Asia/Manila", None),
    ],
)
def test_the_tasks_zone_may_settle_an_abbreviation(text, zone, expected):
    assert read(text, zone) == expected


def test_a_time_that_came_twice_or_never_is_no_date():
    assert read_all("2026-10-25 02:30", "2026-03-29 02:30", zone="Europe/Berlin") == [None, None]


def test_a_day_without_a_midnight_still_has_a_start():
    assert read("2026-09-06", "America/Santiago") == "2026-09-06 04:00"


def test_junk_does_not_cost_a_feed_its_foreign_dates():
    junk = [f"note {number} of 2026" for number in range(2000)]
    french = [f"24 décembre 2026 à {minutes // 60}h{minutes % 60:02}" for minutes in range(500)]
    start = datetime(2026, 12, 24, tzinfo=UTC)
    assert read_dates(junk + french, UTC) == [None] * 2000 + [
        start + timedelta(minutes=n) for n in range(500)
    ]


def test_english_and_numeric_dates_do_not_load_dateparser():
    program = (
        "import datetime, sys; from briefd.sources.parsing.dates import read_dates;"
        "read_dates(['Thu, 24 Dec 2026 8:30 PM EST', '2026年12月24日', 'unknown', ''], datetime.UTC);"
        "sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


DAYS = ["%a, %d %b %Y", "%A, %B %d, %Y", "%d-%b-%y", "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%Y年%m月%d日"]
OPEN_DAYS = ["%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%y", "%y-%m-%d"]
TIMES = [" %H:%M:%S", " %H:%M", ", %I:%M %p", " at %I:%M:%S%p", " - %H:%M", " %Hh%M", " %H时%M分", " %H.%M"]
PLACES = ["Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Sydney", "Europe/London"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    minutes=st.lists(st.integers(0, 45 * 365 * 1440), min_size=1, max_size=4),
    day=st.sampled_from(DAYS + OPEN_DAYS),
    time=st.sampled_from(TIMES),
    suffix=st.sampled_from(["", " %z", " GMT%z (Local Time)", " %Z", " %z %Z", " {place}"]),
    place=st.sampled_from(PLACES),
)
def test_a_written_moment_reads_back_as_itself_or_as_no_date(minutes, day, time, suffix, place):
    moments = [datetime(2000, 1, 2, tzinfo=UTC) + timedelta(minutes=each) for each in minutes]
    form = day + time + suffix.format(place=place)
    texts = [moment.astimezone(ZoneInfo(place)).strftime(form) for moment in moments]
    home = timezone(timedelta(hours=-11)) if suffix else ZoneInfo(place)
    for moment, found in zip(moments, read_dates(texts, home), strict=True):
        is_sure = day in DAYS and "%z" in suffix
        assert found == moment or (found is None and not is_sure)


PIECES = sorted({piece for block in (WITH_A_ZONE, WITHOUT_A_ZONE, NOT_SURE) for piece in block.split()})


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join), max_size=4))
def test_any_text_gives_a_moment_or_no_date(texts):
    moments = read_dates(texts, ZoneInfo("Europe/Berlin"))
    assert len(moments) == len(texts)
    assert all(moment is None or moment.tzinfo is UTC for moment in moments)
