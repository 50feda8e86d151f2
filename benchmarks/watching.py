"""Time and memory for finding what changed in large documents. Run: python -m benchmarks.watching"""

import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from briefd.net.document import Document
from briefd.sources.parsing.changes.comparing import compare
from briefd.sources.parsing.changes.snapshot import WatchedLabel
from briefd.sources.parsing.documents import parse_document


def table(rows: int) -> str:
    return "id,name,price,state\n" + "".join(f"{n},Item {n},{n % 997}.50,open\n" for n in range(rows))


def records(count: int) -> str:
    return json.dumps([{"id": n, "name": f"Item {n}", "state": "open"} for n in range(count)])


def page(cards: int) -> str:
    body = "".join(f"<div class=card><h3>Item {n}</h3><p>open</p></div>" for n in range(cards))
    return f"<!doctype html><html><body>{body}</body></html>"


# What is measured: how to make it, its size, its suffix, and how many of its values change.
CASES = {
    "a page of 10,000 cards, one changed": (page, 10_000, ".html", 1),
    "JSON with 300,000 records, one changed": (records, 300_000, ".json", 1),
    "CSV with 600,000 rows, one changed": (table, 600_000, ".csv", 1),
    "CSV with 600,000 rows, all changed": (table, 600_000, ".csv", 600_000),
}


def measure(name: str) -> str:
    """As in a run: the new version is parsed, and compared with the one that was kept."""
    make, size, suffix, changes = CASES[name]
    label, text = WatchedLabel("source", "place", "title"), make(size)
    [old] = parse_document(Document(text.encode(), suffix=suffix), label).documents
    changed = Document(text.replace("open", "shut", changes).encode(), suffix=suffix)
    start = time.process_time()
    [new] = parse_document(changed, label).documents
    assert "shut" in compare(old.snapshot, new.snapshot, label).text
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{name}: {len(text) / 1e6:.1f} MB, {seconds:.1f} s of CPU, {peak / 1000:.0f} MB at most"


if __name__ == "__main__":
    for case in CASES:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(process.submit(measure, case).result())
