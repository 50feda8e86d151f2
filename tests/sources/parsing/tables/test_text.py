import pytest

BOTH = {"North": "1300.50", "South": "200.25"}
ROWS = "North,1200.50\nSouth,200.25\nNorth,100\n"
WIDE = "Date,Customer,Region,Sales\n1 Dec,Ada,North,1200.50\n2 Dec,Bo,South,200.25\n3 Dec,Cy,North,100\n"


@pytest.mark.parametrize(
    "content",
    [
        f"Region,Sales\n{ROWS}",
        f"Sales\nWeek 52, final\n\nRegion,Sales\n{ROWS}\nSource: ERP\n* net, excluding VAT",
        "sep=;\r\nRegion;Sales\r\nNorth;1.200,50\r\nSouth;200,25\r\nNorth;100\r\n",
        "REGION \t sales\nNorth\t€1,200.50\nSouth\t200.25\n north \tEUR 100",
        ",,,\n,Region,,Sales (€)\n,,,\n,North,,1200.50\n,South,,200.25\n,,,\n,NORTH,,100\n",
        "Region,Sales\nNorth,1200.50\nRegion,Sales\nSouth,200.25\nSales,Region\n100,North\n",
        "Region,Sales,Note\nNorth,1200.50\nSouth,200.25,late,checked\nNorth,100",
        'Region,Sales,Note\nNorth,"1,200.50","two\nlines"\n"South" , 200.25 ,5" disk\nNorth,100,\n',
        "Region,2026\n,Sales\n,EUR\n" + ROWS,
        "| Region | Sales |\n|---|---|\n| North | 1300.50 |\n| South | 200.25 |\n",
        " region | sales\n--------+------\n North | 1300.50\n South | 200.25\n(2 rows)\n",
        f"Region,Sales\r{ROWS}".replace("\n", "\r"),
        f"Region,Sales\n{ROWS}".encode("utf-16"),
        f"Region,Sales\n{ROWS}".encode("utf-8-sig"),
        "Date,Région,Units,Sales\n,,-,$\n1 Dec,North,1,1300.50\n2 Dec,South,1,200.25\n",
        "Region,Sales\nNorth,1200.50\n\x1b[31mSouth\x1b[0m,\x1b[1m200.25\x1b[0m\nNorth.,100\n",
        "Region,Product,Sales\nNorth,,\n,Tea,1200.50\n,Mug,100\nSouth,,\n,Tea,200.25\n",
        f"Region,Sales\n{ROWS}\nMax,1200.50\nCount,3\n",
        f"Region,Sales\nAll regions,1500.75\n{ROWS}",
        f"Region,Sales\n{ROWS}Net,1500.75\nVAT,300.15\nGross,1800.90\n",
        f"Region,Sales\n{ROWS}Nettobetrag,1500.75\nzzgl. 20% MwSt.,300.15\nBruttobetrag,1800.90\n",
        f"{WIDE}Total HT,,,1500.75\nTVA 20 %,,,300.15\nTotal TTC,,,1800.90\n",
        f"Region,Sales\n{ROWS}Subtotal,1500.75\nTax,300.15\nTotal,1800.90\n",
        f"Region,Sales\n{ROWS}Total,1500.75\nAverage,500.25\nLast week,1400\nTarget,1600\n",
        "Region,Sales\nNorth,1200.50\nSouth,200.25\nÜbertrag,1400.75\nÜbertrag,1400.75\nNorth,100\n",
        f"{WIDE}Week 52,,,1500.75\n",
        f"{WIDE}\nPrepared by:,,,Anna\nTarget:,,,9000\n",
        f"{WIDE}Note: net, without tax, and, as ever, provisional\n",
    ],
)
def test_as_people_save_it(totals, content):
    assert totals(content) == BOTH


@pytest.mark.parametrize(
    "foot",
    [
        *(
            f"{label},1500.75"
            for label in ("Total", "TOTAL:", "Grand Total", "Summe", "Total général", "Итого")
        ),
        *(
            f"{label},1500.75"
            for label in ("合计", "合 计", "Total sales 2026", "Total (EUR)", "", "Total ventes nettes")
        ),
        "\n,1500.75\nSource: ERP",
        "Total,1500.75\nAverage,500.25",
        "Total,",
        "All regions,1500.75",
        "Σ,1500.75",
        "Total North,1300.50\nTotal South,200.25\nTotal,1500.75",
    ],
)
def test_a_totals_row_is_left_out(item, foot):
    text = item(f"Region,Sales\n{ROWS}{foot}\n").text
    assert "Rows: 3\n- Sales in all: 1,500.75" in text and "Tell the reader" not in text


@pytest.mark.parametrize(
    "label",
    [
        "North,Total",
        "North Total,",
        "Subtotal,",
        ",Zwischensumme",
        ",",
        "Total North,",
        "North小计,",
        "North,",
        "North,All",
    ],
)
def test_subtotals_are_left_out(item, label):
    south = label.replace("North", "South")
    rows = f"North,Tea,1\nNorth,Mug,2\n{label},3\nSouth,Tea,10\n{south},10\nTotal,,13\n"
    text = item(f"Region,Product,Sales\n{rows}").text
    assert "Rows: 3\n- Sales in all: 13\n" in text and "Left out: 3 rows" in text and "Tell" not in text


def test_a_total_on_top(totals):
    assert totals(f"Region,Sales\nTotal,1500.75\n{ROWS}") == BOTH


@pytest.mark.parametrize(
    "row",
    [
        "4 Dec,Total Energies,West,1500.75",
        "4 Dec,Total,West,70",
        "4 Dec,Total Sales,West,70",
        "4 Dec,Dee,West,1500.75",
        ",Total Energies,West,70",
        "4 Dec,Average,West,70",
    ],
)
def test_data_that_looks_like_a_total(totals, row):
    assert totals(f"{WIDE}{row}\n").keys() == {"North", "South", "West"}


def test_a_name_beside_the_very_sum_is_data_and_is_pointed_out(item):
    text = item("Customer,Sales\nShell,10\nBP,20\nTotal Energies,30\n", group_by="Customer").text
    assert "Sales in all: 60" in text and 'could be a total: line 4 ("Total Energies")' in text


def test_a_customer_called_total_among_others(totals):
    assert totals("Region,Sales\nShell,10\nTotal,25\nBP,20\n") == {"Total": "25", "BP": "20", "Shell": "10"}


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("Nord,1200\nOise,800\nSomme,310", "2,310"),
        ("Aldi,10\nLidl,40\nNetto,45\nRewe,7", "102"),
        ("All Saints,10\nBoss,40\nCos,45", "95"),
        ("Rent,1\nPower,2\nSubtotal,3\nTax,5\nSubtotal,5\nFuel,9\nTotal,17", "17"),
    ],
)
def test_a_name_that_may_also_head_a_total_leaves_no_doubt(add, rows, total):
    gathered = add(f"Region,Sales\n{rows}\n")
    assert f"Sales in all: {total}\n" in gathered.items[0].text and not gathered.gaps


@pytest.mark.parametrize("key", ["2027-01-0{}", "{}", "A-10{}"])
def test_a_sale_without_a_group_may_be_the_very_sum(totals, key):
    rows = (f"{key.format(n)},{row}\n" for n, row in enumerate(["N,49", "S,49", ",98", "N,7"]))
    assert totals(f"Sale,Region,Sales\n{''.join(rows)}") == {"N": "56", "S": "49", "(blank)": "98"}


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        (f"Company,1500.75\n{ROWS}", 'could be a total: line 2 ("Company")'),
        (f"{ROWS}Company,1500.75\n", 'could be a total: line 5 ("Company")'),
        (f"{ROWS}Total,1500.75\n\nPrevious week\nRegion,Sales\nNorth,9\nTotal,9\n", "second table begins"),
        (f"{ROWS}Total,1400\n", "is 1,400, which disagrees"),
    ],
)
def test_a_doubt_is_a_gap(add, rows, doubt):
    (gap,) = add(f"Region,Sales\n{rows}").gaps
    assert doubt in gap.reasons[0]


def test_a_total_of_unrounded_values_is_no_gap(add):
    assert not add(f"Region,Sales\n{ROWS}Total,1500.76\n").gaps


def test_what_stands_above_the_header_is_passed_on(item):
    assert 'says: "Week 52 / in thousands"' in item(f"Week 52\nin thousands\nRegion,Sales\n{ROWS}").text


def test_a_group_called_average(totals):
    assert totals("Region,Sales\nLow,20\nAverage,10\nHigh,30\n") == {
        "Low": "20",
        "Average": "10",
        "High": "30",
    }


def test_a_row_with_a_gap_that_happens_to_be_the_sum(item):
    assert "Sales in all: 4\n" in item("Region,Product,Sales\nNorth,Tea,1\nSouth,Mug,1\n,Pot,2\n").text


def test_rows_below_the_last_total_are_pointed_out(item):
    text = item(f"Region,Sales\n{ROWS}Total,1500.75\nWest,9\n").text
    assert "Sales in all: 1,509.75" in text and 'last total: the rows from line 6 ("West")' in text


def test_a_long_table_with_subtotals_and_a_late_decimal_mark(item):
    parts = (f"{region};7\n" * 3000 + "Subtotal;21000\n" for region in ("North", "Consumer", "Dallas"))
    text = item(f"Region;Sales\nWest;1.000\n{''.join(parts)}West;0,5\n".replace("21000", "22000", 1)).text
    assert "Rows: 9,002\n- Sales in all: 64,000.50" in text and "disagrees" not in text


def test_a_columns_own_mark_overrules_that_of_the_first_rows(item):
    rows = "North;2,5;1.500\n" * 6000
    assert "Sales in all: 9,000.25" in item(f"Region;Price;Sales\n{rows}South;1;0.25\n").text


def test_a_lone_column_has_no_totals_row_without_a_label(item):
    assert "Sales in all: 6\n" in item("Sales\n1,5\n1,5\n3\n", group_by=[]).text + "\n"


@pytest.mark.parametrize("foot", ["Total,,,1400", ",,,1400"])
def test_a_totals_row_that_disagrees(item, foot):
    text = item(f"{WIDE}{foot}\n").text
    assert "Sales in all: 1,500.75" in text
    assert "is 1,400, which disagrees with its rows: they add up to 1,500.75" in text


def test_groups_that_were_merged_cells(item, totals):
    content = "Region,Product,Sales\nNorth,Tea,1\n,Mug,1\n,Pot,2\nSouth,Tea,10\n,Mug,20\n"
    assert totals(content) == {"South": "30", "North": "4"}
    assert "An empty Region cell counts as the Region above it" in item(content).text


def test_a_missing_group_is_not_the_one_above(totals):
    assert totals(f"{WIDE}4 Dec,Dee,,7\n") == BOTH | {"(blank)": "7.00"}


def test_empty_cells_are_counted(item):
    text = item(f"{WIDE}4 Dec,Dee,West,\n5 Dec,Eve,West, - \n").text
    assert "Rows: 5" in text and "Sales is empty in 2 rows" in text


@pytest.mark.parametrize(
    ("content", "keys", "north"),
    [
        ("Region;Sales\nNorth;1.234\nSouth;2,5\n", {}, "1234.00"),
        ("Region;Sales\nNorth;1.234\nSouth;2.5\n", {}, "1.234"),
        ("Region;Price;Sales\nNorth;1;1.234\nSouth;2,50;7\n", {}, "1234"),
        ("Region;Sales\nNorth;1.234\n", {"decimal_mark": ","}, "1234"),
        ("Region;Sales\nNorth;1.234\nNorth;1.000\nTotal;2.234\nSouth;0,5\n", {}, "2234.00"),
    ],
)
def test_what_settles_the_decimal_mark(totals, content, keys, north):
    assert totals(content, **keys)["North"] == north


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Region;Sales\nNorth;1.234\nSouth;7\n", 'line 2 has "1.234", whose mark may be for decimals or for'),
        ("Date;Region;Sales\n12.03;North;1.234\n", "Set decimal_mark"),
        ("Region;Sales\nNorth;1.234\nSouth;2,5\nWest;2.5\n", "Set decimal_mark"),
        (
            f"Region,Sales\n{ROWS}West,n/a\n",
            'in column "Sales", line 5 has "n/a", which is no number. Write a',
        ),
        (f"Region,Sales\n{ROWS}Total,1500.75\nWest,n/a\n", 'line 6 has "n/a"'),
        ("Region,Sales\n" + "West,?\n" * 12, "and 7 more cannot be added"),
        ("Region,Sales\nNorth,€5\nSouth,$6\n", 'mixes currencies or units: line 2 has "€5", line 3 has "$6"'),
        (
            "Region,Currency,Sales\nNorth,EUR,5\nSouth,USD,6\n",
            'has "EUR", "USD", which cannot be added together',
        ),
        ("Report\nArea;Sales;Tax\nNorth;1;2\n", 'no column "Region". Its columns are "Area", "Sales", "Tax"'),
        ("Report\nArea;Net;Tax\nNorth;1;2\n", 'Its columns are "Area", "Net", "Tax"'),
        ("Region,Sales,sales\nNorth,1,2\n", '2 columns go by "Sales"'),
        ('Region,Sales\n"North,1\nSouth,2\n"West",3\n', "line 2 opens a quote that is not closed"),
        ('Region,Sales\nNorth,1\nSouth,"2', "line 3 opens a quote"),
        (f"{WIDE}4 Dec,De", "cut off: it ends in line 5 after 2 of 4 cells"),
        (f"{WIDE}4 Dec,Dee,West,1,234.50\n", "line 5 has 5 cells and the header 4"),
        ("Region,Sales,Note\nNorth,5,\nSouth,1,234,\n", "line 3 has 4 cells and the header 3"),
        ("Order,Region,Sales\n#1,North,10\n#2,South,20\n#3,,N/A\n", 'line 4 has "N/A"'),
        (f"Region,Sales\n{ROWS}West\0,1\n", "line 5 has a NUL character"),
        ("Region,Sales\nNorth,3\nTea,1\nMug,2\nSouth,4\nTea,4\nGrand Total,7\n", "as in a pivot table"),
        ("", "it has no values"),
        ('[{"Region": "North"}]', "it is JSON. sum reads CSV"),
        (
            "Region,Sales\n" + "".join(f"r{n},1\n" for n in range(10_001)),
            "the limit of 10,000 different values",
        ),
    ],
    ids=lambda value: value[:50],
)
def test_the_cause_is_named(refusal, content, said):
    assert said in refusal(content)


def test_a_cell_against_the_given_mark(refusal):
    assert 'does not fit decimal_mark = ","' in refusal("Region;Sales\nNorth;2.5\n", decimal_mark=",")


def test_currencies_are_kept_apart(item):
    content = "Region,Currency,Sales\nNorth,EUR,5\nNorth,USD,6\nSouth,eur,1\n"
    made = item(content, group_by=["Region", "Currency"])
    assert (
        "- EUR: 6 (2 rows)" in made.text and "- North / USD: 6 (1 row)" in made.text and "12" not in made.text
    )
    assert [table.name for table in made.tables] == ["Sales by Currency", "Sales by Region and Currency"]


def test_groups_beyond_the_listed_ones_are_added_up(item):
    made = item(
        "Region,Product,Sales\n" + "".join(f"r{n},p,{n}\n" for n in range(1, 151)),
        group_by=["Region", "Product"],
    )
    assert "(150 groups" in made.text and "- (the other 50): 1,275 (11.3% of the total, 50 rows)" in made.text
    assert "over 100 combinations" in made.text and len(made.tables) == 2


def test_chinese_in_its_own_encoding(totals):
    content = "十二月销售报表\n地区,销售额（元）\n华东,1200.5\n华南,300\n华东,100\n合计,1600.5\n制表：李明\n".encode(
        "gbk"
    )
    assert totals(content, sum="销售额", group_by="地区") == {"华东": "1300.50", "华南": "300.00"}
