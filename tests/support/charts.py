"""Tables to draw, and reports that draw them."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from briefd.core.items import Item
from briefd.core.tables import Column, DataTable
from briefd.reports.charts.placing import Charts
from briefd.reports.charts.tables import Tables
from briefd.reports.pages import Heading, render_answer


def table(labels, name="Sales", x="Region", unit="", **series):
    numbers = [Column(key, [str(cell) for cell in cells], True, unit) for key, cells in series.items()]
    return DataTable(name, [Column(x, list(labels)), *numbers])


SALES = table(["North", "South"], unit="€", Revenue=["48250.50", "-1900"], Before=["41000", ""])
CHINESE = table(["华东", "华南"], x="地区", unit="¥", 销售额=[1284000, 963500])


def block(keys="y: Revenue"):
    return f"```chart\n{keys}\n```"


def charts(*tables, name="a.html", is_file=False):
    items = [Item("Shop", f"file{number}.csv", "", tables=[each]) for number, each in enumerate(tables, 1)]
    return Charts(Tables(items), name, is_file, None)


def published(answer, *tables, name="a.html"):
    heading = Heading("Weekly sales", datetime(2027, 1, 4, tzinfo=UTC), None, [])
    return charts(*tables, name=name).placed(answer, lambda text: render_answer(text, name, heading))


def only_fonts(folder, monkeypatch, *files):
    """Make these files the machine's only fonts."""
    folder.mkdir()
    for file in files:
        (folder / file.name).write_bytes(file.read_bytes())
    (folder / "fonts.conf").write_text(f"<fontconfig><dir>{folder}</dir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(folder / "fonts.conf"))


def installed_font(name):
    file = next(Path("/usr/share/fonts").rglob(name), None)
    return file or pytest.skip(f"The font {name} is not installed")
