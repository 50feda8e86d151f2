"""Office files, built for tests."""

import io
import zipfile

import docx
import openpyxl
import xlwt

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{_RELATIONS}" xmlns:m="urn:math" xmlns:mc="urn:compatibility"'
)
_OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)


def saved(file: "openpyxl.Workbook | xlwt.Workbook | docx.document.Document") -> bytes:
    file.save(out := io.BytesIO())
    return out.getvalue()


def zipped(parts: dict[str, str | bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def relations(**targets: str) -> str:
    """Each has its kind as its id."""
    entries = (
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}" '
        f'TargetMode="{"External" if "://" in target else "Internal"}"/>'
        for kind, target in targets.items()
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def xlsx(rows: str, strings: str = "", settings: str = "", styles: str = "", after: str = "") -> bytes:
    """One sheet, in the namespace of the standard's strict edition."""
    space = f'xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main" xmlns:r="{_RELATIONS}"'
    sheets = '<sheets><sheet name="S" r:id="worksheet"/></sheets>'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": relations(
                worksheet="/xl/s.xml", sharedStrings="t.xml", styles="f.xml"
            ),
            "xl/workbook.xml": f"<workbook {space}>{settings}{sheets}</workbook>",
            "xl/s.xml": f"<worksheet {space}><sheetData>{rows}</sheetData>{after}</worksheet>",
            "xl/t.xml": f"<sst {space}>{strings}</sst>",
            "xl/f.xml": f"<styleSheet {space}>{styles}</styleSheet>",
        }
    )


def ods(rows: str, more_sheets: str = "", manifest: str = "") -> bytes:
    content = (
        f'<office:document-content {_OPEN_DOCUMENT}><office:automatic-styles><style:style style:name="hide">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        f'<office:body><office:spreadsheet><table:table table:name="S">{rows}</table:table>{more_sheets}'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": content,
        }
    )


def word(body: str, **parts: str) -> bytes:
    """The parts are named by their kind, such as `footnotes`."""
    targets = {kind: f"{kind}.xml" for kind in parts}
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relations(hyperlink="https://example.org/a", **targets),
            "word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>",
            **{f"word/{kind}.xml": f"<w:{kind} {_WORD}>{xml}</w:{kind}>" for kind, xml in parts.items()},
        }
    )


def compound_file(stream: str) -> bytes:
    """The container of the old formats, with one stream of this name."""
    book = xlwt.Workbook()
    book.add_sheet("S")

    def entry(name: str) -> bytes:
        spelled = f"{name}\0".encode("utf-16-le")
        return spelled.ljust(64, b"\0") + bytes([len(spelled)])

    return saved(book).replace(entry("Workbook"), entry(stream))
