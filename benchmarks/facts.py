"""How well and how fast figures and quotations are checked. Run: python -m benchmarks.facts

The labelled data is read from ../shared/labelled, or from a folder given as the argument.
"""

import random
import re
import sys
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

from benchmarks.stories import LABELLED, rows_of
from briefd.core.facts import Fact, FactKind, SourceText
from briefd.core.links import KnownLinks, find_links
from briefd.facts.evidence import Evidence
from briefd.reports.answers.no_report import why_no_report
from briefd.reports.answers.unwrapping import unwrapped
from briefd.reports.link_check import unknown_links
from briefd.reports.prose import prose_of

ANSWER = "answer.md"
DRAWS = 5
SOURCE_BYTES = 5_000_000
REPORT_BYTES = 50_000
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def prepared(summary: str) -> str:
    """What a run checks of a model's answer."""
    return prose_of(unwrapped(summary, ANSWER), ANSWER).text


def other_faults(summary: str, source: str) -> set[str]:
    """What else would send the answer back."""
    answer = unwrapped(summary, ANSWER)
    faults = {
        "being no report": why_no_report(answer, ANSWER, read=[source]),
        "a link": unknown_links(answer, ANSWER, KnownLinks(find_links(source)), markdown=True),
    }
    return {name for name, fault in faults.items() if fault}


def missing(evidence: Evidence, text: str) -> list[Fact]:
    return [fact for fact in evidence.check(text) if not fact.is_found]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}, {sum(outcomes) / len(outcomes):.1%}"


def with_changed_digit(text: str, chance: random.Random) -> str | None:
    """One digit of one number becomes another. List numbers are left alone, and no number gains a leading 0."""
    list_numbers = {found.start(1) for found in re.finditer(r"(?m)^ *(\d+)[.)] ", text)}
    numbers = [found for found in NUMBER.finditer(text) if found.start() not in list_numbers]
    if not numbers:
        return None
    number = chance.choice(numbers)
    place = chance.choice([place for place in range(*number.span()) if text[place].isdigit()])
    digits = "123456789" if place == number.start() else "0123456789"
    return text[:place] + chance.choice(digits.replace(text[place], "")) + text[place + 1 :]


def changes_caught(evidence: Evidence, text: str, chance: random.Random) -> Iterator[bool]:
    before = {fact.text for fact in missing(evidence, text)}
    for _ in range(DRAWS):
        if changed := with_changed_digit(text, chance):
            yield any(fact.text not in before for fact in missing(evidence, changed))


def print_summaries(rows: list[dict]) -> None:
    chance = random.Random(0)
    everything = Evidence(SourceText("news", row["source"]) for row in rows)
    alarms, alarms_among_all, changes, changes_among_all, errors = [], [], [], [], []
    for row in rows:
        evidence = Evidence([SourceText("news", row["source"])])
        for summary in row["summaries"]:
            text = prepared(summary["text"])
            facts = missing(evidence, text)
            spans = [span["text"] for span in summary["spans"] if NUMBER.search(span["text"])]
            errors += [any(fact.text in span for fact in facts) for span in spans]
            if not summary["spans"]:
                alarms.append(
                    {f"a {fact.kind}" for fact in facts} | other_faults(summary["text"], row["source"])
                )
                alarms_among_all.append(bool(missing(everything, text)))
                changes += changes_caught(evidence, text, chance)
                changes_among_all += changes_caught(everything, text, chance)
    print(f"Faithful summaries sent back: {share([bool(kinds) for kinds in alarms])}")
    for kind in ("a figure", "a quotation", "a link", "being no report"):
        print(f"  for {kind}: {share([kind in kinds for kinds in alarms])}")
    print(f"  with all {len(rows)} articles as the sources: {share(alarms_among_all)}")
    print(f"One changed digit caught: {share(changes)}")
    print(f"  with all {len(rows)} articles as the sources: {share(changes_among_all)}")
    print(f"Labelled errors with a digit caught: {share(errors)}")


def print_translations(rows: list[dict]) -> None:
    for source, report, label in (("en", "zh", "Chinese"), ("zh", "en", "English")):
        chance = random.Random(0)
        facts, changes = [], []
        for row in rows:
            evidence = Evidence([SourceText("news", "\n".join(row[source]))])
            facts += evidence.check("\n".join(row[report]))
            changes += changes_caught(evidence, "\n".join(row[report]), chance)
        flagged = [not fact.is_found for fact in facts if fact.kind is FactKind.FIGURE]
        quotations = sum(fact.kind is FactKind.QUOTATION and not fact.is_found for fact in facts)
        print(f"{label} reports on the other language, figures flagged: {share(flagged)}")
        print(f"  quotations flagged: {quotations}; one changed digit caught: {share(changes)}")


def invented_prose(chance: random.Random, is_chinese: bool) -> Iterator[str]:
    """Sentences of 20 words. Every other one has a figure."""
    letters, length, space, stop = ascii_lowercase, 6, " ", "."
    if is_chinese:
        letters, length, space, stop = "".join(map(chr, range(0x5B00, 0x6700))), 2, "", "。"
    words = ["".join(chance.choices(letters, k=length)) for _ in range(30_000)]
    words[:3] = "的是在" if is_chinese else ["the", "of", "and"]
    frequencies = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        sentence = chance.choices(words, cum_weights=frequencies, k=20)
        if chance.random() < 0.5:
            number = int(10 ** chance.uniform(0, 6))
            forms = [f"{number:,}", f"{number % 1000 / 10}%", f"2026-03-{number % 28 + 1:02}"]
            sentence[10] = chance.choice([*forms, f"{number % 900}{'万' if is_chinese else ' million'}"])
        yield space.join(sentence).capitalize() + stop


def invented_rows(chance: random.Random) -> Iterator[str]:
    while True:
        day, shop = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", chance.randrange(50)
        yield f"{day},Shop {shop},Product {chance.randrange(900)},{chance.randrange(99)},{chance.random() * 9999:.2f}"


def up_to(size: int, lines: Iterator[str]) -> list[str]:
    taken = []
    while size > 0:
        taken.append(next(lines))
        size -= len(taken[-1].encode()) + 1
    return taken


def invented_run(shape: str) -> tuple[list[SourceText], str]:
    """Of the report's lines, a tenth are quotations and a tenth have a changed digit."""
    chance = random.Random(0)
    if shape == "one CSV table":
        lines = up_to(SOURCE_BYTES, invented_rows(chance))
        readings = [SourceText("sales", "\n".join(["day,shop,product,units,revenue", *lines]), is_table=True)]
    else:
        lines = up_to(SOURCE_BYTES, invented_prose(chance, shape == "Chinese prose"))
        readings = [SourceText("news", " ".join(lines[at : at + 20])) for at in range(0, len(lines), 20)]
    report = up_to(
        REPORT_BYTES,
        (line.replace(",", " | ") if readings[0].is_table else line for line in chance.sample(lines, 2000)),
    )
    report[::10] = [f"“{line}”" for line in report[::10]]
    report[5::10] = [with_changed_digit(line, chance) or line for line in report[5::10]]
    return readings, "\n".join(report)


def speed(readings: list[SourceText], report: str) -> str:
    started = time.process_time()
    facts = Evidence(readings).check(report)
    return f"{len(facts):,} facts, {time.process_time() - started:.2f} s of CPU"


def print_speed() -> None:
    for shape in ("English prose", "Chinese prose", "one CSV table"):
        print(f"A 50 KB report against 5 MB of {shape}: {speed(*invented_run(shape))}")
    for label, text in (("digits", "7" * 1_000_000), ("quotation marks", "\"'“«「" * 200_000)):
        print(f"A million {label} as report and source: {speed([SourceText('odd', text)], text)}")
    report = " ".join(f"The count was {10_000_001 + 7 * number}." for number in range(10_000))
    print(f"10,000 figures, none found: {speed([SourceText('news', 'The count was 12.')], report)}")


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else LABELLED
    if folder.is_dir():
        print_summaries(rows_of(folder / "ragtruth.jsonl"))
        print_translations(rows_of(folder / "ntrex_en_zh.jsonl"))
    else:
        print(f"There is no labelled data in {folder}, so only speed is measured.")
    print_speed()


if __name__ == "__main__":
    main()
