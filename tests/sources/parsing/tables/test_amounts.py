from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefd.sources.parsing.tables.amounts import Fault, read_amount


@pytest.mark.parametrize(
    ("value", "cells"),
    [
        (
            "1234.5",
            ["1234.5", "1,234.50", "1.234,50", "1 234,5", "1\u202f234,50 €", "1'234.50", "CHF 1’234.50"],
        ),
        (
            "1234.5",
            ["$1,234.50", "R$ 1.234,50", "1234,5 zł", "+1234.5", "１，２３４．５元", "1.2345E+3", "'1234.5"],
        ),
        (
            "-1234.5",
            ["(1,234.50)", "($1,234.50)", "$(1,234.50)", "1.234,50-", "−1234.5", "-€1234.5", "€ -1234,5"],
        ),
        ("-1234.5", ["1234,50- EUR", "–1 234,50", "▲1,234.5", "(1.234,50 €)"]),
        ("1234567", ["12,34,567", "₹12,34,567/-", "1.234.567", "1,234,567", "Rs.1234567", '="1234567"']),
        ("1234", ["1.234,-", "Fr. 1'234.–", "$1,234", "1 234"]),
        ("0.125", ["0.125", "0,125", ".125"]),
        ("0.3", ["0.30000000000000004"]),
        ("12345678901234567.89", ["12345678901234567.89", "12,345,678,901,234,567.89"]),
    ],
)
def test_spellings(value, cells):
    assert {cell: read_amount(cell, None).value for cell in cells} == dict.fromkeys(cells, Decimal(value))


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "n/a",
            "12 kg",
            "1.2k",
            "5m",
            "10-20",
            "2026-01-02",
            "1.2.3",
            "12,34,5",
            "1 2",
            "--5",
            "(5",
            "5 CR",
        ),
        *(
            "#DIV/0!",
            "NaN",
            "inf",
            "1_000",
            "10²",
            "<5",
            "1e999",
            "12:30",
            "1.234.5",
            "€",
            "5 € 6",
            "€5 $",
            "9" * 99,
        ),
    ],
)
def test_no_number(cell):
    assert read_amount(cell, None).fault is Fault.NO_NUMBER


@pytest.mark.parametrize("cell", ["1.234", "1,234", "-12.500 €", "$1.234"])
def test_ambiguous(cell):
    assert read_amount(cell, None).fault is Fault.AMBIGUOUS


@given(st.text("0123456789.,' -()+€$%eE/\u00a0٣k", max_size=14), st.sampled_from([None, ".", ","]))
def test_a_cell_with_a_digit_is_never_passed_over(cell, mark):
    amount = read_amount(cell, mark)
    assert amount.fault or amount.value is not None or not any(map(str.isdecimal, cell))


@given(
    st.decimals(-(10**20), 10**20, places=2),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "{} €", "Rs. {}", "{} руб."]),
)
def test_any_amount_keeps_its_value(value, marks, form):
    cell = form.format(f"{value:,.2f}".translate(str.maketrans(",.", marks)))
    assert read_amount(cell, None).value == read_amount(cell, marks[1]).value == value
