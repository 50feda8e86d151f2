"""Time and memory for adding up large tables. Run: python -m benchmarks.tables"""

import asyncio
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from multiprocessing import get_context
from pathlib import Path

from benchmarks.gather import children, usage
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.sources.gather import gather
from briefd.store.opening import open_database
from tests.support.office import ods, xlsx

NAMES = ["Region", "Product", "Sales", "North", "South", "East", "West", "Tea", "Mug", "Pot"]
Sale = tuple[int, int, Decimal]


def sales(rows: int) -> Iterator[Sale]:
    """A region and a product, by their places in NAMES, and an amount."""
    chance = random.Random(1)
    for _ in range(rows):
        yield chance.randint(3, 6), chance.randint(7, 9), Decimal(chance.randrange(1, 500_000)).scaleb(-2)


def plain_csv(rows: int) -> bytes:
    lines = (f"{NAMES[region]},{NAMES[product]},{amount}\n" for region, product, amount in sales(rows))
    return f"Region,Product,Sales\n{''.join(lines)}".encode()


def german_csv(rows: int) -> bytes:
    marks = str.maketrans(",.", ".,")
    lines = (f"{NAMES[region]};{NAMES[product]};{amount:,} €\n" for region, product, amount in sales(rows))
    return f"Umsatz\n\nRegion;Product;Sales\n{''.join(lines)}".translate(marks).encode()


def excel(rows: int) -> bytes:
    def row(number: int, region: int, product: int, last: str) -> str:
        texts = f'<c r="A{number}" t="s"><v>{region}</v></c><c r="B{number}" t="s"><v>{product}</v></c>'
        return f'<row r="{number}">{texts}<c r="C{number}"{last}</v></c></row>'

    body = (
        row(n, region, product, f"><v>{amount}") for n, (region, product, amount) in enumerate(sales(rows), 2)
    )
    return xlsx(
        row(1, 0, 1, ' t="s"><v>2') + "".join(body), "".join(f"<si><t>{name}</t></si>" for name in NAMES)
    )


def open_document(rows: int) -> bytes:
    def row(region: int, product: int, last: object, attributes: str = "") -> str:
        cells = [("", NAMES[region]), ("", NAMES[product]), (attributes, last)]
        inside = "".join(
            f"<table:table-cell{more}><text:p>{text}</text:p></table:table-cell>" for more, text in cells
        )
        return f"<table:table-row>{inside}</table:table-row>"

    body = (row(*sale, f' office:value-type="float" office:value="{sale[2]}"') for sale in sales(rows))
    return ods(row(0, 1, "Sales") + "".join(body))


SHAPES: list[tuple[str, Callable[[int], bytes], int]] = [
    ("plain.csv", plain_csv, 1_000_000),
    ("german.csv", german_csv, 900_000),
    ("sales.xlsx", excel, 1_000_000),
    ("sales.ods", open_document, 650_000),
]


def measure(file: Path, total: Decimal) -> str:
    source = {"path": file.name, "sum": "Sales", "group_by": ["Region", "Product"]}
    task = Task.model_validate({"name": "sales", "instruction": "Report.", "sources": [source]})
    home = Home(file.parent)
    home.state.mkdir()
    db = open_database(home)
    start = time.perf_counter()
    gathered = asyncio.run(gather(task, Settings(), db))
    wall = time.perf_counter() - start
    assert gathered.items and f"{total:,}" in gathered.items[0].text, gathered.coverage
    cpu, theirs = map(sum, zip(*map(usage, children()), strict=True))
    own = usage("self")[1]
    return f"{wall:5.1f} s  {cpu:5.1f} s of the parser's CPU  {own:4.0f} + {theirs:3.0f} MB"


def main() -> None:
    for name, make, rows in SHAPES:
        # A fresh process, so that making the file counts in no figure.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as process:
            file = Path(folder, name)
            size = file.write_bytes(make(rows))
            figures = process.submit(measure, file, sum(amount for *_, amount in sales(rows))).result()
            print(f"{name:10} {rows:9,} rows  {size / 1e6:4.1f} MB: {figures}", flush=True)


if __name__ == "__main__":
    main()
