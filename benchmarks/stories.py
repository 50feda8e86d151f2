"""How well and how fast items are grouped, recalled and ranked. Run: python -m benchmarks.stories

The labelled data is read from ../shared/labelled, or from a folder given as the argument.
"""

import json
import random
import resource
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from string import ascii_lowercase

from briefd.core.items import Item
from briefd.core.stories import Told
from briefd.stories.editing import ranked_stories, remembered_texts

LABELLED = Path(__file__).resolve().parents[2] / "shared" / "labelled"
NOW = datetime(2026, 1, 15, tzinfo=UTC)
DRAWS = 20
ITEMS = 10_000
# Fourteen days of ten stories an hour.
TELLINGS = 14 * 24 * 10
SHAPES = ("varied", "small vocabulary", "near-identical", "Chinese")


def rows_of(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def as_items(rows: list[dict]) -> list[Item]:
    return [Item(row["id"], row["text"][:80], row["text"]) for row in rows]


def groups_of(rows: list[dict]) -> list[list[int]]:
    return [story.items for story in ranked_stories(as_items(rows), [], "", NOW)]


def b_cubed(rows: list[dict]) -> float:
    sizes = Counter(row["story"] for row in rows)
    precision = recall = 0.0
    for group in groups_of(rows):
        for story, count in Counter(rows[position]["story"] for position in group).items():
            precision += count * count / len(group) / len(rows)
            recall += count * count / sizes[story] / len(rows)
    return 2 * precision * recall / (precision + recall)


def drawn(rows: list[dict], key: str, count: int, seed: int) -> list[dict]:
    """`count` items of one random story for each value of `key`."""
    chance = random.Random(seed)
    rows_by = defaultdict(list)
    for row in rows:
        rows_by[row[key]].append(row)
    chosen = []
    for alike in rows_by.values():
        story = chance.choice(alike)["story"]
        chosen += chance.sample([row for row in alike if row["story"] == story], count)
    return chosen


def swallowed(rows: list[dict]) -> float:
    """The share of stories that vanish into another, where each has one item."""
    return 1 - len(groups_of(rows)) / len(rows)


def wanted_in_top_tenth(rows: list[dict]) -> float:
    items = [Item("papers", row["title"], row["text"]) for row in rows]
    stories = ranked_stories(items, [], "Systematic literature reviews in software engineering", NOW)
    top = [position for story in stories for position in story.items][: len(rows) // 10]
    return sum(rows[position]["wanted"] for position in top) / sum(row["wanted"] for row in rows)


def print_quality(folder: Path) -> None:
    ecb = rows_of(folder / "ecb.jsonl")
    print(f"ECB+, B-cubed F1: {b_cubed(ecb):.3f}")
    for key, label in (("topic", "one story a topic"), ("story", "with each story's look-alike")):
        three = mean(b_cubed(drawn(ecb, key, 3, seed)) for seed in range(DRAWS))
        lone = mean(swallowed(drawn(ecb, key, 1, seed)) for seed in range(DRAWS))
        print(f"Three items a story, {label}, B-cubed F1: {three:.3f}")
        print(f"Lone stories swallowed, {label}: {lone:.1%}")
    print(f"Wanted papers in the top tenth: {wanted_in_top_tenth(rows_of(folder / 'kitchenham.jsonl')):.1%}")


def invented_items(shape: str, count: int) -> list[Item]:
    """Three items an event, each with half its words from the event and half from the language."""
    chance = random.Random(0)
    letters, length, space = ascii_lowercase, 7, " "
    if shape == "Chinese":
        letters, length, space = "".join(map(chr, range(0x4E00, 0x5A00))), 2, ""
    size = 300 if shape == "small vocabulary" else 30_000
    words = ["".join(chance.choices(letters, k=length)) for _ in range(size)]
    frequencies = list(accumulate(1 / rank for rank in range(1, size + 1)))
    items = []
    for number in range(count):
        if number % 3 == 0:
            event = chance.sample(words, 40)
        text = chance.choices(event, k=100) + chance.choices(words, cum_weights=frequencies, k=100)
        chance.shuffle(text)
        if shape == "near-identical":
            text = words[:195] + text[:5]
            text[20] = chance.choice(words)
        link = f"https://example.org/{number}"
        items.append(Item(f"feed {number % 40}", space.join(text[:9]), space.join(text[9:]), link))
    chance.shuffle(items)
    return items


def speed(shape: str) -> str:
    invented = invented_items(shape, ITEMS + TELLINGS)
    memory = [
        Told(NOW, item.title, item.text[:300], remembered_texts([item]), []) for item in invented[ITEMS:]
    ]
    started, cpu_started = time.perf_counter(), time.process_time()
    stories = ranked_stories(invented[:ITEMS], memory, "Chip design, AI and European energy. No crypto.", NOW)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{len(stories):,} stories, {seconds:.1f} s ({cpu_seconds:.1f} s of CPU), {megabytes:.0f} MB"


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else LABELLED
    if folder.is_dir():
        print_quality(folder)
    else:
        print(f"There is no labelled data in {folder}, so only speed is measured.")
    for shape in SHAPES:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(f"{ITEMS:,} items, {TELLINGS:,} told, {shape}: {process.submit(speed, shape).result()}")


if __name__ == "__main__":
    main()
