from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.sources.parsing.office.number_formats import show_number

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SCALED = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (12.0, "General", "12"),
        (0.1 + 0.2, "General", "0.3"),
        (-0.00001, "General", "-0.00001"),
        (4006381333931.0, "@", "4006381333931"),
        (1e300, "", "1E+300"),
        (0.125, "0.0%", "12.5%"),
        (-0.125, "0%", "-13%"),
        (12.5, '0.0"%"', "12.5%"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.##", "0.5"),
        (501, "00000", "00501"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (-1240.5, '"$"#,##0.00', "-$1,240.50"),
        (1240.5, "#,##0.00\\ [$€-407]", "1,240.50 €"),
        (1240.5, "[$CHF] #,##0", "CHF 1,241"),
        (3, "0 days", "3 days"),
        (3, 'General" kg"', "3 kg"),
        (1240.5, ACCOUNTING, "$1,240.50"),
        (-1240.5, ACCOUNTING, "$(1,240.50)"),
        (0, ACCOUNTING, "$-"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (-5, "0.0_);[Red]0.0", "-5.0"),
        (-5, "+0;[Red]0", "-5"),
        (-5, '"$"0.00;[Red]0', "-5"),
        (-5, '0;"▲"0', "▲5"),
        (-5, "0;@", "-5"),
        (7, ";;;", "7"),
        (1, '"yes";"yes";"no"', "yes"),
        (2_500_000, SCALED, "2.5M"),
        (2500, SCALED, "2.5K"),
        (-25, SCALED, "-25"),
        (12345, "0.00E+00", "1.23E+04"),
        (0.00099999, "0.0E+0", "1.0E-3"),
        (123456789, "##0.0E+0", "123.5E+6"),
        (-0.5, '0.0,"K"', "0.0K"),
        (1.5, "# ?/?", "1 1/2"),
        (0.375, "# ?/8", "3/8"),
        (4, '0"/5"', "4/5"),
        (4, "0.0/5", "4.0/5"),
        (46357, "mm/dd/yy", "2026-12-01"),
        (46357.75, '[$-804]yyyy"年"m"月"d"日";@', "2026-12-01"),
        (46357, "mmm-yy", "2026-12"),
        (46357.75, "d/m/yyyy h:mm AM/PM", "2026-12-01 18:00"),
        (46357.9999999, "yyyy-mm-dd hh:mm:ss", "2026-12-02 00:00:00"),
        (0.6041666666666666, "h:mm", "14:30"),
        (83.45 / 86400, "mm:ss.00", "00:01:23.45"),
        (1.5, "[h]:mm", "36:00"),
        (59, "yyyy-mm-dd", "1900-02-28"),
        (-1, "yyyy-mm-dd", "-1"),
        (20261201, "yyyy-mm-dd", "20261201"),
    ],
)
def test_a_number_is_shown_as_its_format_says(value, code, shown):
    assert show_number(value, code) == shown


@settings(derandomize=True)
@given(st.floats(), st.text('0#?.,%/;"\\[]$<=-+Eeymdhs_*@ 1', max_size=20))
def test_any_format_shows_something(value, code):
    assert show_number(value, code)


@settings(derandomize=True)
@given(st.integers(-(10**14), 10**14))
def test_an_amount_keeps_its_value(cents):
    assert Decimal(show_number(cents / 100, "#,##0.00").replace(",", "")) == Decimal(cents) / 100
