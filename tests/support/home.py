"""A home to test in, driven as a user would: by its files and the command line."""

import contextlib
import io
import json
import subprocess
import sys
import time
from dataclasses import dataclass

import tomli_w
from loguru import logger

from briefd.cli import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def cli(*arguments):
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    code = 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
    logger.remove()
    return Outcome(code, out.getvalue(), err.getvalue())


def wait_for(condition, seconds=40):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class UserHome:
    def __init__(self, root, provider_url):
        self.root = root
        self._provider_url = provider_url
        self._cards = {}
        self._processes = []
        (root / "tasks").mkdir(parents=True)
        self.settings()
        self.card()

    def write(self, path, text):
        """Save a file in one step, as a daemon may be watching."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.root.with_name(f"{self.root.name}.draft")
        draft.write_bytes(text.encode() if isinstance(text, str) else text)
        return draft.replace(file)

    def settings(self, **keys):
        self.write(
            "config/briefd.toml", tomli_w.dumps({"default_model": "scripted", "timezone": "UTC", **keys})
        )

    def card(self, key="scripted", **fields):
        """Add or replace a card. A field given as None is left out."""
        card = {"id": key, "base_url": self._provider_url, "context_window": 128_000, "max_tokens": 8192}
        card |= {"cost_input": 0, "cost_output": 0, **fields}
        self._cards[key] = {name: value for name, value in card.items() if value is not None}
        self.write("config/custom_models.toml", tomli_w.dumps({"models": self._cards}))

    def task(self, name="brief", **keys):
        """Write a task. A key given as None is left out."""
        keys = {"instruction": "Write the brief.", **keys}
        self.write(
            f"tasks/{name}.toml",
            tomli_w.dumps({key: value for key, value in keys.items() if value is not None}),
        )

    def cli(self, *arguments):
        return cli(*arguments, "--home", self.root)

    def json(self, *arguments):
        return self.cli(*arguments, "--json").json

    def run(self, task="brief", *flags):
        return self.json("run", task, *flags)

    def runs(self, *arguments):
        return self.json("runs", *arguments, "--limit", 10_000)

    def reports(self, task="brief"):
        return sorted(file for file in (self.root / "reports" / task).glob("*") if file.name != "index.html")

    def start(self, *arguments, **options):
        """Run a command in a process of its own. Its output goes to `output`."""
        command = [sys.executable, "-m", "briefd", *map(str, arguments), "--home", str(self.root)]
        with self._output_file.open("ab") as output:
            self._processes.append(subprocess.Popen(command, stdout=output, stderr=output, **options))
        return self._processes[-1]

    @property
    def output(self):
        return self._output_file.read_text()

    @property
    def has_started(self):
        return bool(self._processes)

    @property
    def log(self):
        return (self.root / "state/logs/briefd.log").read_text()

    def stop_processes(self):
        for process in self._processes:
            process.kill()
            process.wait()

    @property
    def _output_file(self):
        return self.root.with_name(f"{self.root.name}.output")
