from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.core.clock import parse_duration, spell_duration


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("1h30m", 5400), (" 1H 30 m", 5400), ("1.5d", 129_600), ("0s", 0)]
)
def test_durations_are_read(text, seconds):
    assert parse_duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize("text", ["", "90", "-5m", "5w", "1h and 5m", "36501d"])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(ValueError, match="duration"):
        parse_duration(text)


@settings(derandomize=True)
@given(st.integers(0, 100 * 365 * 86400))
def test_a_spelled_duration_reads_back(seconds):
    assert parse_duration(spell_duration(timedelta(seconds=seconds))).total_seconds() == seconds


def test_less_than_a_second_is_not_spelled_as_nothing():
    assert spell_duration(timedelta(milliseconds=200)) == "0.2s"


@pytest.mark.parametrize("text", ["1M", "6 M", "12M", "24M", "1.5M", "1M15D"])
def test_a_capital_m_that_could_be_months_is_refused(text):
    with pytest.raises(ValueError, match="minutes or months"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("text", "minutes"), [("30M", 30), ("1H5M", 65), ("1M30S", 1.5), ("1m", 1), ("0M", 0)]
)
def test_what_can_only_be_minutes_is_minutes(text, minutes):
    assert parse_duration(text) == timedelta(minutes=minutes)
