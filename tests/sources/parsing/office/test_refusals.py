import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.net.document import Unreadable
from briefd.sources.parsing.office import is_word_document, is_workbook, read_word_document, read_workbook
from tests.support.office import compound_file, ods, relations, word, xlsx, zipped

ONE = "<row><c><v>1</v></c></row>"
HELLO = "<w:p><w:r><w:t>Hello</w:t></w:r></w:p>"
SAMPLES = [xlsx(ONE), word(HELLO), ods(""), compound_file("Workbook")]


def read(body: bytes) -> str:
    assert is_workbook(body) != is_word_document(body)
    return read_workbook(body) if is_workbook(body) else read_word_document(body)


def repeated(rows: int, columns: int) -> bytes:
    return ods(
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}"><text:p>x</text:p></table:table-cell>'
        "</table:table-row>"
    )


def stating_size(body: bytes, part: str, size: int) -> bytes:
    at = body.rindex(part.encode()) - 22
    return body[:at] + size.to_bytes(4, "little") + body[at + 4 :]


def locked_xls() -> bytes:
    # The record that follows the first becomes the one that announces a password.
    return compound_file("Workbook").replace(b"\xe1\x00\x02\x00", b"\x2f\x00\x02\x00", 1)


def with_main_part(name: str, content: str, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    return zipped({"_rels/.rels": relations(officeDocument=name), name: content}, method)


REFUSED = {
    "locked xlsx": (lambda: compound_file("EncryptedPackage"), "protected by a password"),
    "locked xls": (locked_xls, "protected by a password"),
    "locked ods": (lambda: ods("", manifest="<entry><encryption-data/></entry>"), "protected by a password"),
    "doc": (lambda: compound_file("WordDocument"), r"old \.doc format\. Save it as \.docx"),
    "xlsb": (lambda: with_main_part("xl/workbook.bin", ""), r"\.xlsb"),
    "empty workbook": (lambda: xlsx(""), "no values"),
    "empty document": (lambda: word("<w:p/>"), "no text"),
    "cut off": (lambda: xlsx(ONE)[:-100], "damaged or cut off"),
    "bad address": (lambda: xlsx('<row><c r="7"/></row>'), '"7" is not the address'),
    "missing text": (lambda: xlsx('<row><c t="s"><v>-1</v></c></row>', "<si/>"), "text number -1 is missing"),
    "word for a number": (lambda: xlsx("<row><c><v>x</v></c></row>"), "damaged.*'x'"),
    "empty count": (lambda: repeated("", 1), "damaged"),
    "entities": (lambda: with_main_part("word/d.xml", '<!DOCTYPE d [<!ENTITY e "x">]><d>&e;</d>'), "DOCTYPE"),
    "bzip2": (lambda: with_main_part("word/d.xml", "<d/>", zipfile.ZIP_BZIP2), "unusual method"),
    "many parts": (lambda: zipped({f"xl/{number}": "" for number in range(10_001)}), "10,000 parts"),
    "sheet bomb": (lambda: stating_size(xlsx(ONE), "xl/s.xml", 10**9), "limit of 200 MB"),
    "document bomb": (lambda: word(" " * 30_000_000), "limit of 30 MB"),
    "false size": (lambda: stating_size(xlsx(ONE * 1000), "xl/s.xml", 100), "damaged"),
    "far cell": (lambda: xlsx('<row><c r="XFD1048576"><v>1</v></c></row>'), "5,000,000 cells.*XFD1048576"),
    "repeated rows": (lambda: repeated(10**6, 10), "5,000,000 cells.*J1000000"),
    "repeated string": (
        lambda: xlsx('<row><c t="s"><v>0</v></c></row>' * 30, f"<si><t>{'x' * 10**6}</t></si>"),
        "text is larger than the limit of 20 MB",
    ),
    "wide cell": (
        lambda: word(
            '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="999999999"/></w:tcPr></w:tc></w:tr></w:tbl>'
        ),
        "limit of 20 MB",
    ),
}


@pytest.mark.parametrize(("build", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(build, cause):
    with pytest.raises(Unreadable, match=cause):
        read(build())


def test_other_files_are_neither():
    slides = zipped({"ppt/embeddings/a.xlsx": xlsx(ONE)}, zipfile.ZIP_STORED)
    book = zipped({"mimetype": "application/epub+zip"})
    for body in (b"", b"PK\x03\x04", b"a,b\n", zipped({"a.txt": "xl/"}), slides, book, compound_file("Mail")):
        assert not is_workbook(body) and not is_word_document(body)


def test_an_embedded_workbook_does_not_make_a_document_one():
    assert not is_workbook(zipped({"word/embeddings/a.xlsx": xlsx(ONE)}, zipfile.ZIP_STORED))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 2000), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_ends_in_text_or_a_named_cause(sample, at, damage):
    body = sample[:at] + damage + sample[at + len(damage) :]
    try:
        assert read_workbook(body) if is_workbook(body) else read_word_document(body)
    except Unreadable as error:
        assert str(error).startswith("it")


def test_importing_loads_no_parser():
    check = "import sys, briefd.sources.parsing.office; sys.exit(bool({'lxml', 'xlrd'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", check], check=True)
