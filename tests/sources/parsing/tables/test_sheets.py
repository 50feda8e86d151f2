from datetime import date

import openpyxl
import xlwt

from tests.support.office import ods, saved, xlsx

HEADER = ["Region", "Sales"]


def workbook(formats=None, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for place, code in (formats or {}).items():
        sheet[place].number_format = code
    for area in merged:
        sheet.merge_cells(area)
    return saved(book)


def test_real_values_are_added_without_noise(item):
    rows = [
        ["Sales report"],
        [],
        HEADER,
        ["North", 0.1],
        ["North", 0.2],
        ["South", 0.1 + 0.2],
        ["West", 1.234],
    ]
    formats = dict.fromkeys(["B4", "B5", "B6", "B7"], "#,##0 [$€-407]")
    text = item(workbook(formats, Notes=[["By Anna"]], Data=[*rows, [None, "=SUM(B4:B7)"]]), "s.xlsx").text
    assert 's.xlsx (sheet "Data")' in text and "Sales in all: €1.834" in text and "North: €0.300" in text


def test_merged_groups_and_dates(item):
    rows = [["North", date(2026, 12, 1), 1], [None, date(2026, 12, 2), 2], ["North", date(2026, 12, 1), 4]]
    content = workbook(merged=["A2:A3"], S=[["Region", "Day", "Sales"], *rows, [None, date(2026, 12, 1), 8]])
    text = item(content, "s.xlsx", group_by=["Region", "Day"]).text
    assert "- North: 7 " in text and "- (blank): 8 " in text and "- 2026-12-01: 13 " in text


def test_several_sheets_with_the_columns(refusal, totals):
    content = workbook(May=[HEADER, ["North", 1]], June=[HEADER, ["North", 2]])
    assert 'the sheets "May", "June" all have these columns' in refusal(content, "s.xlsx")
    assert totals(content, "s.xlsx", sheet="june") == {"North": "2"}
    assert 'no sheet "July". Set sheet to one of "May", "June"' in refusal(content, "s.xlsx", sheet="July")
    assert 'sheet "May" has no column "Net"' in refusal(content, "s.xlsx", sum="Net")


def test_bad_cells_are_named_by_address(refusal):
    rows = [HEADER, ["North", date(2026, 1, 2)], ["South", "=1+1"], ["West", True], ["East", "#DIV/0!"]]
    said = refusal(workbook(S=rows), "s.xlsx")
    assert 'sheet "S": in column "Sales", cell B2 has "2026-01-02", which is no number; cell B3' in said
    assert 'B4 has "TRUE"' in said and 'B5 has "#DIV/0!"' in said and "calculates its formulas" in said


def test_currencies_in_formats_are_not_mixed(refusal):
    content = workbook({"B2": '"$"0.00', "B3": "0.00 [$€-407]"}, S=[HEADER, ["North", 1], ["South", 2]])
    assert 'cell B2 has "$1.00", cell B3 has "2.00 €"' in refusal(content, "s.xlsx")


def test_a_cut_workbook(refusal):
    assert "damaged or cut off" in refusal(workbook(S=[HEADER, ["North", 1]])[:-300], "s.xlsx")


def test_xls(totals):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for column, name in enumerate(HEADER):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 0, 0, "North")
    sheet.write(3, 0, "Total")
    for row, value in enumerate([0.1, 0.2, 0.1 + 0.2], 1):
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str="0"))
    assert totals(saved(book), "s.xls") == {"North": "0.30"}


def test_ods(item):
    def text(words, more=""):
        return f"<table:table-cell {more}><text:p>{words}</text:p></table:table-cell>"

    def money(value):
        return text("0 €", f'office:value-type="currency" office:currency="EUR" office:value="{value}"')

    rows = [
        f"<table:table-row>{text('Region')}{text('Sales')}</table:table-row>",
        "<table:table-row>"
        + text("North", 'table:number-rows-spanned="2"')
        + f"{money(0.1)}</table:table-row>",
        f"<table:table-row><table:covered-table-cell/>{money(0.2)}</table:table-row>",
        f'<table:table-row table:number-rows-repeated="3">{text("South")}{money(0.25)}</table:table-row>',
        '<table:table-row table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>',
    ]
    said = item(ods("".join(rows)), "s.ods").text
    assert "- South: 0.75 EUR (71.4% of the total, 3 rows)\n- North: 0.30 EUR" in said


def test_a_sheet_without_sum_gives_its_values(item):
    rows = [["Visits"], ["Day", "Rate"], [date(2026, 12, 1), 0.125], [date(2026, 12, 2), 0.5]]
    (table,) = item(workbook({"B3": "0%", "B4": "0%"}, S=rows), "s.xlsx", sum=[], group_by=[]).tables
    days, rates = table.columns
    assert days.cells == ["2026-12-01", "2026-12-02"] and not days.is_number
    assert ([*map(float, rates.cells)], rates.unit) == ([12.5, 50], "%")


def test_rows_of_xlsx_count_however_they_are_spelled(totals):
    def inline(place, text):
        return f'<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>'

    rows = [
        inline("A1", "Region") + inline("C1", "Sales"),
        '<c r="A2" t="s"><v>0</v></c><c r="B2" s="0"/><c r="C2"><v>1</v></c>',
        inline("A3", "R&amp;D") + '<c r="C3"><f t="shared" si="0"/><v>2</v></c>',
        '<c r="A4" t="str"><f>A2</f><v>R_x0026_D</v></c><c r="C4" t="n"><f>2*2</f><v>4</v></c>',
        "<c t='s' r='A5'> <v>0</v> </c><c/><c><v>8</v></c>",
        inline("A6", "R&#38;D") + inline("C6", "16"),
    ]
    markup = "".join(f'<row r="{number}">{cells}</row>' for number, cells in enumerate(rows, 1))
    hidden = '<row r="7"/><!--' + f'<row r="8">{rows[1]}</row>' * 2 + "-->"
    assert totals(xlsx(markup + hidden, "<si><t>R&amp;D</t></si>"), "s.xlsx") == {"R&D": "31"}


def test_a_sheet_of_many_blocks(totals):
    rows = [[f"Région {number % 2}", number / 100] for number in range(15_000)]
    expected = {"Région 0": "562425.00", "Région 1": "562500.00"}
    assert totals(workbook(S=[HEADER, *rows]), "s.xlsx") == expected


def test_long_sheets_of_ods_stay_apart(totals):
    def rows(value):
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
        number = f'<table:table-cell office:value="{value}"><text:p>rounded</text:p></table:table-cell>'
        cells = [text("Region") + "<table:table-cell/>" + text("Sales")]
        cells += [text("North") + "<table:table-cell/>" + number] * 250
        return "".join(f"<table:table-row>{each}</table:table-row>" for each in cells)

    content = ods(rows(0.25), f'<table:table table:name="T">{rows(2)}</table:table>')
    assert [totals(content, "s.ods", sheet=name) for name in "ST"] == [{"North": "62.50"}, {"North": "500"}]
