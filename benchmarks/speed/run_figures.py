"""The figures of a run and of the command line."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.processes import megabytes
from benchmarks.speed.work import INSTRUCTION, Loop, Work

PEERS = {"bare loop": "bare_loop", "pydantic-ai": "pydantic_loop"}
LOOPS = {**PEERS, "briefd": "briefd_loop"}
FILE_TOOLS = ["file_write", "file_edit", "file_read", "file_list"]


def turn(bench: Bench) -> Iterator[Figure]:
    for stream, mode, most in ((True, "streamed", 1.2), (False, "not streamed", 1.4)):
        works = {name: bench.work(steps=20, characters=500, stream=stream) for name in LOOPS}
        times = asyncio.run(_race(works, rounds=15))
        for name, (wall, cpu) in times.items():
            yield Figure(f"{name}, {mode}", wall * 1000, "ms", remark=f"CPU {cpu * 1000:.2f} ms")
        wall, cpu = (ours / bare for ours, bare in zip(times["briefd"], times["bare loop"], strict=True))
        yield Figure(f"briefd / bare loop, {mode}", wall, "×", most=most, remark=f"CPU {cpu:.2f}×")
        yield from _parts_of_a_run(bench, stream, mode)


def _parts_of_a_run(bench: Bench, stream: bool, mode: str) -> Iterator[Figure]:
    """What is paid once a run, and what at each turn."""
    works = {
        f"{name}/{steps}": bench.work(steps, characters=500, stream=stream)
        for name in ("bare loop", "briefd")
        for steps in (1, 20)
    }
    times = asyncio.run(_race(works, rounds=15, loop_of=lambda key: key.partition("/")[0]))
    whole = {key: wall * works[key].steps for key, (wall, _) in times.items()}
    bare, ours = (whole[f"{name}/20"] - whole[f"{name}/1"] for name in ("bare loop", "briefd"))
    yield Figure(
        f"  a run of one turn, less the bare loop's, {mode}",
        (whole["briefd/1"] - whole["bare loop/1"]) * 1000,
        "ms",
    )
    yield Figure(f"  each further turn / the bare loop's, {mode}", ours / bare, "×")


def help_time(_: Bench) -> Iterator[Figure]:
    commands = {
        "import openai": [sys.executable, "-c", "import openai"],
        "import pydantic_ai": [sys.executable, "-c", "import pydantic_ai"],
        "briefd --help": [str(Path(sys.executable).with_name("briefd")), "--help"],
    }
    rounds = [{name: _seconds(command) for name, command in commands.items()} for _ in range(6)][1:]
    times = {name: median(each[name] for each in rounds) for name in commands}
    yield from (Figure(name, seconds * 1000, "ms") for name, seconds in times.items())
    yield Figure("briefd --help / import openai", times["briefd --help"] / times["import openai"], "×", 0.35)


def peer_memory(bench: Bench) -> Iterator[Figure]:
    with ProcessPoolExecutor(len(PEERS), get_context("spawn"), max_tasks_per_child=1) as fresh:
        works = [bench.work(steps=1, characters=100) for _ in PEERS]
        for name, size in zip(PEERS, fresh.map(_memory_after_many, PEERS, works), strict=True):
            yield Figure(f"{name} after 1,000 runs", size, "MB")


def prompt(bench: Bench) -> Iterator[Figure]:
    work = bench.work(steps=1, characters=100)
    asyncio.run(_repeat(_loop("briefd", work, tools=FILE_TOOLS), work, 1))
    with build_opener(ProxyHandler({})).open(bench.url) as first_request:
        size = len(first_request.read()) - len(INSTRUCTION)
    yield Figure("first request with four file tools, less the instruction", size, "bytes", most=3000)


def ledger(bench: Bench) -> Iterator[Figure]:
    small = _ledger_growth(bench.work(steps=10, characters=500))
    yield Figure("a run of 10 steps of 500 characters", small / 1000, "kB")
    yield Figure("ten times the steps", _ledger_growth(bench.work(100, 500)) / small, "×", most=10)
    yield Figure("ten times the report", _ledger_growth(bench.work(10, 5000)) / small, "×", most=10)


def archive(bench: Bench) -> Iterator[Figure]:
    """Each publication rewrites the task's index, which lists every report in the folder."""
    works = {f"{earlier:,}": bench.work(steps=1, characters=100) for earlier in (0, 1000)}
    (folder := works["1,000"].folder / "reports" / "brief").mkdir(parents=True)
    for number in range(1000):
        (folder / f"{number}.md").touch()
    times = asyncio.run(_race(works, rounds=31, loop_of=lambda _: "briefd"))
    for earlier, (_, cpu) in times.items():
        yield Figure(f"CPU a run, with {earlier} earlier reports", cpu * 1000, "ms")
    yield Figure("the one / the other", times["1,000"][1] / times["0"][1], "×", most=1.2)


def _loop(name: str, work: Work, **keys: object) -> Loop:
    """Imported late, so that the memory of one never holds another's libraries."""
    loop: Loop = import_module(f"{__package__}.{LOOPS[name]}").loop_for(work, **keys)
    return loop


async def _race(
    works: dict[str, Work], rounds: int, loop_of: Callable[[str], str] = str
) -> dict[str, tuple[float, float]]:
    """Median wall and CPU seconds a turn. The loops take turns, so that a busy moment slows them alike."""
    loops = {name: _loop(loop_of(name), work) for name, work in works.items()}
    times = [{name: await _time(loops[name], works[name]) for name in works} for _ in range(rounds + 1)][1:]
    return {
        name: (median(each[name][0] for each in times), median(each[name][1] for each in times))
        for name in works
    }


async def _time(loop: Loop, work: Work) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    report = await loop()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    work.verify(report)
    return wall / work.steps, cpu / work.steps


async def _repeat(loop: Loop, work: Work, times: int) -> None:
    for _ in range(times):
        work.verify(await loop())


def _seconds(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def _memory_after_many(name: str, work: Work) -> float:
    asyncio.run(_repeat(_loop(name, work), work, 1000))
    return megabytes(os.getpid())


def _ledger_growth(work: Work, runs: int = 5) -> float:
    """The bytes that one run adds to the database, indexes included."""
    loop = _loop("briefd", work)
    before = _bytes_in_use(work)
    asyncio.run(_repeat(loop, work, runs))
    return (_bytes_in_use(work) - before) / runs


def _bytes_in_use(work: Work) -> int:
    with closing(sqlite3.connect(work.folder / "state" / "briefd.db")) as db:
        return int(db.execute("SELECT sum(pgsize - unused) FROM dbstat").fetchone()[0])
