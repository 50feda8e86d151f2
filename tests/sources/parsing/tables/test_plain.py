import sys

import pytest

from briefd.core.tables import Column


@pytest.fixture
def plain(item):
    return lambda content: item(content, sum=[], group_by=[])


def test_a_daily_series(plain):
    content = (
        "Shop, December\nDay;Sales;Weight;Zip;Visits\n1 Dec;1.200,50 €;1;01067;5\n2 Dec;;n/a;10115;1.000\n"
        "3 Dec;-3 €;2;80331;7\nTotal;1.197,50 €;;;1.012\n\nSource: till\n"
    )
    made = plain(content)
    assert made.text == content
    assert made.tables[0].columns == [
        Column("Day", ["1 Dec", "2 Dec", "3 Dec"]),
        Column("Sales", ["1200.50", "", "-3"], is_number=True, unit="€"),
        Column("Weight", ["1", "n/a", "2"]),
        Column("Zip", ["01067", "10115", "80331"]),
        Column("Visits", ["5", "1000", "7"], is_number=True),
    ]


def test_an_ambiguous_column_is_no_number(plain):
    columns = plain("Day,A,B\nMon,1.234,1\nTue,5,2\n").tables[0].columns
    assert [column.is_number for column in columns] == [False, False, True]


@pytest.mark.parametrize(
    "content",
    [
        'Day,A\n"Mon,1\nTue,2\n',
        "Hello, world\nSo long, and thanks\n",
        "1,2\n3,4\n",
        "Day,A\n" + "Mon,1\n" * 501,
    ],
    ids=["broken", "prose", "no header", "long"],
)
def test_what_is_no_small_table_is_still_read(plain, content):
    made = plain(content)
    assert (made.text, made.tables) == (content, [])


def test_a_command_and_an_address(read, site):
    command = [sys.executable, "-c", r"print('year\tn\n2025\t4\n2026\t5')"]
    url = site.serve("/a.csv", "year,n\n2025,4\n2026,5\n")
    items = read({"command": command}, url).items
    assert [item.tables[0].columns[1].cells for item in items] == [["4", "5"]] * 2
