"""Measure briefd's speed and memory against their targets. Exits 1 if one is missed."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import brief_figures, daemon_figures, run_figures
from benchmarks.speed.bench import Bench
from benchmarks.speed.provider import provider

MEASUREMENTS = {
    "turn": run_figures.turn,
    "help": run_figures.help_time,
    "prompt": run_figures.prompt,
    "ledger": run_figures.ledger,
    "archive": run_figures.archive,
    "start": daemon_figures.start,
    "burst": daemon_figures.burst,
    "peers": run_figures.peer_memory,
    "idle": daemon_figures.idle,
    "growth": daemon_figures.growth,
    "brief": brief_figures.brief,
    "stall": brief_figures.stall,
}


def cache_bytecode(scratch: Path) -> None:
    """An installed copy does not compile its modules at each start, so no measured process should."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        sys.pycache_prefix = os.environ.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))
        sys.dont_write_bytecode = False


def main() -> bool:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(MEASUREMENTS)}; default: all")
    names = parser.parse_args().names or list(MEASUREMENTS)
    if unknown := [name for name in names if name not in MEASUREMENTS]:
        parser.error(f"there is no figure {unknown[0]}. Choose from {', '.join(MEASUREMENTS)}.")
    has_missed = False
    with tempfile.TemporaryDirectory() as scratch, provider() as url:
        cache_bytecode(Path(scratch))
        for name in names:
            print(name, flush=True)
            for figure in MEASUREMENTS[name](Bench(url, Path(scratch))):
                print(figure, flush=True)
                has_missed |= figure.misses
    return has_missed


if __name__ == "__main__":
    sys.exit(main())
