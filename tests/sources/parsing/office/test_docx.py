import docx
import pytest

from briefd.sources.parsing.office import is_word_document, is_workbook, read_word_document
from tests.support.office import saved, word

RAISED = '<w:vertAlign w:val="superscript"/>'


def run(text: str, look: str = "") -> str:
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text: str, properties: str = "") -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def field(instruction: str, result: str) -> str:
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{at}"/></w:r>' for at in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def test_headings_lists_and_tables_come_in_order():
    document = docx.Document()
    document.add_heading("Prices", 2)
    for style in ("List Bullet", "List Number", "List Number"):
        document.add_paragraph("Item", style)
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Wide"
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Tall"
    table.cell(0, 2).text, table.cell(1, 1).text = "a|b", "1"
    table.cell(1, 1).add_paragraph("2")
    for cell, text in zip(table.cell(2, 2).add_table(1, 2).rows[0].cells, "34", strict=True):
        cell.text = text
    document.add_paragraph("End")
    document.sections[0].header.paragraphs[0].text = "Draft"
    body = saved(document)
    assert is_word_document(body) and not is_workbook(body)
    assert read_word_document(body) == (
        "## Prices\n\n- Item\n\n1. Item\n\n2. Item\n\n"
        "| Wide | (merged left) | a\\|b |\n| --- | --- | --- |\n| Tall | 1<br>2 |  |\n| (merged up) |  | [3; 4] |\n\n"
        "End\n\n[header]: Draft"
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("10") + run("1", RAISED) + run("2", RAISED), "10^12"),
        (run("2") + run("n+1", RAISED) + run(" on the 1") + run("st", RAISED), "2^(n+1) on the 1st"),
        (
            run("$1", "<w:strike/>") + run("2 ", "<w:dstrike/>") + run("$9", '<w:strike w:val="0"/>'),
            "~~$12~~ $9",
        ),
        (run("new", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"), "new"),
        (run("10", '<w:position w:val="1"/>') + run("6", '<w:position w:val="8"/>'), "10^6"),
        (
            f'<w:hyperlink r:id="hyperlink" w:anchor="b">{run("b")}</w:hyperlink>',
            "[b](https://example.org/a#b)",
        ),
        (run("key", "<w:vanish/>"), "(hidden: key)"),
        (
            f"<w:ins>{run('in')}</w:ins><w:del><w:r><w:delText>out</w:delText><w:br/></w:r></w:del>{run('!')}",
            "in!",
        ),
        (f"<w:moveFrom>{run('old')}</w:moveFrom><w:moveTo>{run('moved')}</w:moveTo>", "moved"),
        (
            f'<w:hyperlink r:id="hyperlink">{run("a ")}{run("b")}</w:hyperlink>',
            "[a b](https://example.org/a)",
        ),
        (f'<w:hyperlink w:anchor="top">{run("up")}</w:hyperlink>', "up"),
        (field(' HYPERLINK "https://example.org/b" ', run("b")) + run("."), "[b](https://example.org/b)."),
        (field('HYPERLINK "https://example.org/b" \\l "c"', run("b")), "[b](https://example.org/b#c)"),
        (field("PAGE", run("7")), "7"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('chosen')}</w:sdtContent></w:sdt>", "chosen"),
        ('<w:r><w:t>1</w:t><w:tab/><w:sym w:font="Symbol" w:char="F0B1"/><w:t>2</w:t></w:r>', "1\t±2"),
        (f"<m:oMath><m:f><m:num>{run('1')}</m:num><m:den>{run('2')}</m:den></m:f></m:oMath>", "(1)/(2)"),
        (
            '<w:r><w:drawing><docPr descr="Sales"/><chart/></w:drawing></w:r>',
            "(picture: Sales)(chart, not read)",
        ),
    ],
)
def test_text_keeps_its_meaning(content, text):
    assert read_word_document(word(f"<w:p>{content}</w:p>")) == text


def test_a_text_box_comes_once_and_a_footnote_comes_last():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    reference = f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="2"/></w:r>'
    control = f"<w:sdt><w:sdtContent>{paragraph('Last')}</w:sdtContent></w:sdt>"
    notes = f'<w:footnote w:id="0"><w:p/></w:footnote><w:footnote w:id="2">{paragraph("Net.")}</w:footnote>'
    body = word(f"<w:p>{run('10')}{reference}<w:r>{both}</w:r></w:p>{control}", footnotes=notes)
    assert read_word_document(body) == "10[footnote 2]\n\n[text box]: Boxed\n\nLast\n\n[footnote 2]: Net."


def test_a_deleted_row_is_left_out_and_a_late_row_keeps_its_column():
    def row(properties: str, *texts: str) -> str:
        cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in texts)
        return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>"

    rows = row("", "a", "b") + row("<w:del/>", "c", "d") + row('<w:gridBefore w:val="1"/>', "e")
    assert read_word_document(word(f"<w:tbl>{rows}</w:tbl>")) == "| a | b |\n| --- | --- |\n|  | e |"


def test_clauses_have_their_numbers():
    numbering = (
        '<w:abstractNum w:abstractNumId="0">'
        '<w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    items = "".join(
        paragraph("x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>')
        for key, depth in [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    lines = read_word_document(word(items, numbering=numbering)).split("\n\n")
    assert lines == ["IV. x", "  IV(a) x", "  IV(b) x", "V. x", "  V(a) x", "I. x", "II. x"]


def test_a_paragraph_inherits_from_its_style_even_in_a_circle():
    styles = (
        '<w:style w:styleId="1"><w:name w:val="heading 3"/><w:basedOn w:val="own"/></w:style>'
        '<w:style w:styleId="own"><w:basedOn w:val="1"/></w:style>'
    )
    assert read_word_document(word(paragraph("x", '<w:pStyle w:val="own"/>'), styles=styles)) == "### x"
