from datetime import date, datetime, time

import openpyxl
import pytest
import xlwt

from briefd.sources.parsing.office import is_word_document, is_workbook, read_workbook
from tests.support.office import ods, saved, xlsx

VALUES = [
    (date(2026, 12, 1), "mm-dd-yy", "2026-12-01"),
    (datetime.combine(date(2026, 12, 1), time(9, 30)), "m/d/yy h:mm", "2026-12-01 09:30"),
    (time(14, 5), "h:mm AM/PM", "14:05"),
    (0.125, "0.0%", "12.5%"),
    (1240.5, '"$"#,##0.00', '"$1,240.50"'),
    (12.0, "General", "12"),
    (0.1 + 0.2, "General", "0.3"),
    (501, "00000", "00501"),
    (True, "General", "TRUE"),
    ('水壶, "blue"\nlarge', "General", '"水壶, ""blue""\nlarge"'),
]
SHOWN = ",".join(shown for _, _, shown in VALUES)
LAYOUT = "## Sheet: S\nYear,(merged left),\n,,\nNorth,,#DIV/0!\n(merged up),2,\n\n## Sheet: Old (hidden)\nx\n"


def table(body: bytes) -> str:
    assert is_workbook(body) and not is_word_document(body)
    return read_workbook(body).removeprefix("## Sheet: S\n").removesuffix("\n")


def row(*cells: str, times: int = 1) -> str:
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def cell(text: str = "", attributes: str = "") -> str:
    return f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def test_sales_are_a_table_under_the_name_of_their_sheet():
    book = openpyxl.Workbook()
    book.active.append(["date", "product", "units", "revenue"])
    book.active.append([date(2026, 12, 1), "Blue kettle", 12, 1240.5])
    book.create_sheet("Notes")
    assert read_workbook(saved(book)) == (
        "## Sheet: Sheet\ndate,product,units,revenue\n2026-12-01,Blue kettle,12,1240.5\n\n"
        "## Sheet: Notes\n(no values)\n"
    )


@pytest.mark.parametrize("from_1904", [False, True])
def test_xlsx_values_are_as_shown(from_1904):
    book = openpyxl.Workbook()
    book.active.title = "S"
    if from_1904:
        book.epoch = openpyxl.utils.datetime.MAC_EPOCH
    for column, (value, code, _) in enumerate(VALUES, 1):
        book.active.cell(1, column, value).number_format = code
    assert table(saved(book)) == SHOWN


@pytest.mark.parametrize("from_1904", [False, True])
def test_xls_values_are_as_shown(from_1904):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    sheet = book.add_sheet("S")
    for column, (value, code, _) in enumerate(VALUES):
        sheet.write(0, column, value, xlwt.easyxf(num_format_str=code))
    assert table(saved(book)) == SHOWN


def test_ods_values_are_as_shown_or_else_as_stored():
    cells = row(
        cell("01/12/26", 'office:value-type="date" office:date-value="2026-12-01"'),
        cell("12.5%", 'office:value-type="percentage" office:value="0.125"'),
        cell("", 'office:value-type="percentage" office:value="0.07"'),
        cell("###", 'office:value-type="currency" office:currency="EUR" office:value="12.0"'),
        cell("", 'office:value-type="boolean" office:boolean-value="true"'),
        cell("", 'office:value-type="time" office:time-value="PT9H30M00S"'),
        cell("a<text:s/><text:span>b</text:span>c"),
        "<table:table-cell><office:annotation><text:p>why?</text:p></office:annotation></table:table-cell>",
    )
    assert table(ods(cells)) == "2026-12-01,12.5%,7%,12 EUR,TRUE,09:30:00,a bc"


def test_xlsx_keeps_its_layout():
    book = openpyxl.Workbook()
    sheet, old = book.active, book.create_sheet("Old")
    sheet.title, old.sheet_state, old["A1"] = "S", "hidden", "x"
    sheet["A1"], sheet["A3"], sheet["C3"], sheet["B4"] = "Year", "North", "#DIV/0!", 2
    sheet.merge_cells("A1:B1")
    sheet.merge_cells("A3:A4")
    sheet["XFD1048576"].number_format = "0%"
    assert read_workbook(saved(book)) == LAYOUT


def test_xls_keeps_its_layout():
    book = xlwt.Workbook()
    sheet, old = book.add_sheet("S"), book.add_sheet("Old")
    old.visibility = 1
    old.write(0, 0, "x")
    sheet.write_merge(0, 0, 0, 1, "Year")
    sheet.write_merge(2, 3, 0, 0, "North")
    sheet.row(2).set_cell_error(2, 7)
    sheet.write(3, 1, 2)
    assert read_workbook(saved(book)) == LAYOUT


def test_ods_keeps_its_layout():
    covered, rest = "<table:covered-table-cell/>", cell("", 'table:number-columns-repeated="16000"')
    rows = [
        row(cell("Year", 'table:number-columns-spanned="2"'), covered, rest),
        row(rest),
        row(cell("North", 'table:number-rows-spanned="2"'), cell(), cell("#DIV/0!")),
        f"<table:table-row-group>{row(covered, cell('2'))}</table:table-row-group>",
        row(rest, times=1_048_000),
    ]
    old = f'<table:table table:name="Old" table:style-name="hide">{row(cell("x"))}</table:table>'
    assert read_workbook(ods("".join(rows), old)) == LAYOUT


def test_ods_repeats_are_spelled_out():
    assert (
        table(ods(row(cell("1", 'table:number-columns-repeated="2"'), cell("2"), times=2))) == "1,1,2\n1,1,2"
    )


@pytest.mark.parametrize(
    ("content", "settings", "shown"),
    [
        ("<c><f>1+1</f><v>2</v></c>", "", "2"),
        ("<c><f>1+1</f><v/></c>", "", "(formula with no saved value: =1+1)"),
        ('<c><f t="shared" si="0"/></c>', "", "(formula with no saved value)"),
        ("<c><f>1-1</f><v>0</v></c>", "", "0"),
        ("<c><f>1+1</f><v>0</v></c>", '<calcPr fullCalcOnLoad="1"/>', "(formula with no saved value: =1+1)"),
        ('<c t="str"><f>""</f><v/></c><c><v>1</v></c>', "", ",1"),
    ],
)
def test_an_xlsx_formula_gives_its_value_or_says_that_it_has_none(content, settings, shown):
    assert table(xlsx(f"<row>{content}</row>", settings=settings)) == shown


def test_xls_and_ods_formulas_without_a_value_are_named():
    book = xlwt.Workbook()
    book.add_sheet("S").write(1, 1, xlwt.Formula("1+1"))
    assert table(saved(book)) == "(empty text, or a formula with no saved value, in B2)"
    assert table(ods(row(cell("", 'table:formula="of:=1+1"')))) == "(formula with no saved value: =1+1)"


def test_xlsx_strings_are_joined_and_unescaped():
    strings = "<si><r><t>東</t></r><r><t>京_x0021__x005F_x0021_</t></r><rPh><t>トウキョウ</t></rPh></si>"
    assert table(xlsx('<row><c t="s"><v>0</v></c></row>', strings)) == "東京!_x0021_"


def test_built_in_chinese_dates_and_iso_dates_are_dates():
    cells = '<row><c s="0"><v>46357</v></c><c t="d"><v>2026-12-01T09:30:00</v></c></row>'
    assert (
        table(xlsx(cells, styles='<cellXfs><xf numFmtId="31"/></cellXfs>')) == "2026-12-01,2026-12-01 09:30"
    )


def test_a_negative_number_that_ods_shows_only_in_red_keeps_its_sign():
    cell = (
        '<table:table-cell office:value-type="float" office:value="-5"><text:p>{}</text:p></table:table-cell>'
    )
    assert table(ods(f"<table:table-row>{cell.format(5)}{cell.format('(5)')}</table:table-row>")) == "-5,(5)"
