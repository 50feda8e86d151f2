"""What `init` does, step by step, and what it says of it."""

import asyncio
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from briefd.cli.editing import say_lookups
from briefd.cli.init.brief import BriefFlags, ask_about_the_brief
from briefd.cli.init.model import choose_model, has_a_key, is_kept
from briefd.cli.init.questions import Questions
from briefd.cli.init.variables import offer_to_save
from briefd.cli.output import exit_code, print_json, remark, say, timing_line
from briefd.cli.running import tell_of_run
from briefd.config.home import Home
from briefd.control.first_brief import NAME, create_first_brief
from briefd.control.first_model import ModelChoice, default_model, lacks_the_runtime, save_setting
from briefd.control.installing import init_home, key_advice, set_up_service
from briefd.control.opening import open_home
from briefd.control.timing import timing_of
from briefd.core.progress import is_a_terminal, show_progress
from briefd.core.text import printable

if TYPE_CHECKING:
    from briefd.control.installing import Started


class Setup:
    def __init__(self, given: Path | None, *, at_a_keyboard: bool, as_json: bool) -> None:
        self._given, self._at_a_keyboard, self._as_json = given, at_a_keyboard, as_json
        self._home = Home.find(given)
        # The fields that the JSON gains.
        self._done: dict[str, object] = {}
        self._exit_code = 0
        self._has_its_key = True
        self._is_served = False
        self._run_had_trouble = False
        self._started: Started
        self._questions = Questions(at_a_keyboard and is_a_terminal(sys.stderr) and not as_json)

    def make_the_home(self, flags: BriefFlags, *, has_a_model: bool) -> None:
        """A wrong flag is refused here, before a question is asked or a working home is changed."""
        started = self._started = init_home(self._given, None if has_a_model else self._accept_ollama)
        if flags.are_given:
            ask_about_the_brief(Questions(can_ask=False), open_home(self._given), flags, tests=False)
        self._questions.explain(f"Home: {started.home}")
        if self._questions.can_ask and not started.settings:
            question = "This home was made before. Go through the questions?"
            self._questions = Questions(
                self._questions.agrees(None, question, default=not self._has_the_task)
            )

    def choose_model(
        self, model: str | None, base_url: str | None, *, save_key: bool | None, tests: bool, will_run: bool
    ) -> None:
        """It becomes the default once it has passed its test, or is kept all the same."""
        is_given = model is not None or base_url is not None
        started = self._started
        if not (is_given or self._questions.can_ask or save_key):
            started.notes += key_advice(self._home, started)
            if started.settings.get("default_model") == "local-tiny" and lacks_the_runtime():
                started.notes.append('local-tiny needs the extra "local", which is not installed.')
            return
        open_home(self._given)
        if is_given or (self._questions.can_ask and not started.ollama):
            chosen = choose_model(self._questions, self._home, model, base_url)
        else:
            chosen = default_model(self._home)
        tests = tests and (self._questions.can_ask or will_run)
        while not self._settle_on(chosen, save_key, tests=tests):
            chosen = choose_model(self._questions, self._home, None, None)
        if is_given or self._questions.can_ask:
            save_setting(self._home, "default_model", chosen.card)
            started.settings["default_model"], started.key = chosen.card, None

    def make_the_task(
        self, flags: BriefFlags, *, is_wanted: bool, save_key: bool | None, tests: bool
    ) -> None:
        if not (self._questions.can_ask or flags.are_given or is_wanted):
            return
        if self._has_the_task:
            if flags.are_given or self._questions.can_ask:
                change = self._command(f"tasks set {NAME} KEY VALUE")
                self._started.notes.append(
                    f"{NAME} was there already, and is unchanged. To change it: {change}"
                )
            return
        open_home(self._given)
        answers = ask_about_the_brief(self._questions, self._home, flags, tests=tests)
        self._started.notes += offer_to_save(self._questions, self._home, answers.variables, save_key)
        made = create_first_brief(self._home, answers)
        self._done["task"] = NAME
        self._started.created.append(made.file.relative_to(self._home.root).as_posix())
        self._started.notes += made.notes
        self._started.settings |= made.settings
        self._questions.explain(f"\nSaved {made.file}")
        # The test has named those with a problem.
        say_lookups([lookup for lookup in made.lookups if lookup.feed or not tests])
        if timing := timing_of(self._home, NAME):
            remark(timing_line(NAME, timing))

    def offer_the_first_brief(self, given: bool | None) -> None:
        self._say_notes()
        if not (given or self._has_its_key) or not self._questions.agrees(
            given, "\nMake the first brief now?"
        ):
            return
        from briefd.control.running import open_to_run, run_task

        show_progress()
        summary = asyncio.run(
            run_task(open_to_run(self._given, NAME, dry_run=False), NAME, None, dry_run=False)
        )
        self._done["run"], self._exit_code = summary.to_json(), exit_code(summary.run)
        self._run_had_trouble = summary.run.cause is not None
        if not self._as_json:
            tell_of_run(summary)

    def offer_the_service(self, given: bool | None) -> None:
        if given is None and sys.platform not in ("linux", "darwin"):
            return
        if not self._questions.agrees(given, "\nKeep it on schedule, as a service of your user?"):
            return
        service = set_up_service(self._given, None, None, install=False)
        # One that is there may have been given a dashboard, or been edited.
        if is_new := not service.file.exists():
            service.install()
        written = f"{'Wrote' if is_new else 'Kept'} {service.file}"
        complaint = service.launch()
        self._is_served = complaint is None
        self._done["service"] = {"file": service.file, "started": self._is_served}
        if complaint:
            remark(f"{written}, but it did not start: {complaint}\nTo try again: {service.start}")
            self._exit_code = self._exit_code or 1
        else:
            remark(f"{written}, and started it.")
        for warning in service.warnings:
            remark(f"Warning: {warning}")

    def finish(self) -> int:
        if self._as_json:
            print_json(asdict(self._started) | self._done)
            return self._exit_code
        if not self._questions.can_ask:
            _say_what_was_made(self._started)
        steps = {self._command(command): purpose for command, purpose in self._next_steps().items()}
        say("\nNext:")
        for command, purpose in steps.items():
            say(f"  {command:{max(map(len, steps)) + 2}} # {purpose}")
        return self._exit_code

    def say_it_was_stopped(self) -> None:
        remark(f"\nStopped. Keys and files stay. To start the questions again: {self._command('init')}")

    @property
    def _has_the_task(self) -> bool:
        return self._home.task_file(NAME).exists()

    def _settle_on(self, chosen: ModelChoice, save_key: bool | None, *, tests: bool) -> bool:
        """False if it does not work, and the user would choose another."""
        variable = chosen.variable
        self._has_its_key = not variable or has_a_key(self._questions, self._home, variable)
        can_be_tried = tests and self._has_its_key and not chosen.is_embedded
        if can_be_tried and not is_kept(self._questions, self._home, chosen):
            return False
        if not self._has_its_key:
            self._started.notes.append(
                f"The model has no key yet. Add {variable}=... to {self._home.env_file}."
            )
        self._started.notes += offer_to_save(self._questions, self._home, chosen.variables, save_key)
        return True

    def _accept_ollama(self, model: str) -> bool:
        question = printable(f'No key is set, but Ollama is running with "{model}". Use it?')
        return not self._at_a_keyboard or typer.confirm(question, default=True, err=True)

    def _say_notes(self) -> None:
        """At a terminal they belong before the questions that follow."""
        for note in self._started.notes:
            self._questions.explain(note)

    def _next_steps(self) -> dict[str, str]:
        if not self._has_the_task:
            return {
                "run sample-brief": "make a first report",
                "tasks": "see the starter tasks",
                "serve": "run them on schedule",
            }
        steps = {} if "run" in self._done else {f"run {NAME}": "make a brief now"}
        if self._run_had_trouble:
            steps = {
                f"why {NAME}": "see what went wrong, and how to mend it",
                "check --online": "then try it",
            }
        steps |= {"status": "see that it is running"} if self._is_served else {"serve": "run it on schedule"}
        return steps | {f'tell {NAME} "less crypto"': "tune it"}

    def _command(self, words: str) -> str:
        flag = "" if self._home.is_default else f" --home {shlex.quote(str(self._home.root))}"
        return f"briefd {words}{flag}"


def _say_what_was_made(started: "Started") -> None:
    say(f"Home: {started.home}")
    for verb, names in (("created", started.created), ("kept", started.kept)):
        for name in names:
            say(f"  {verb:8}{name}")
    for key, value in started.settings.items():
        say(f'Set {key} = "{value}"{_why_that_model(started) if key == "default_model" else ""}.')
    for note in started.notes:
        say(note)


def _why_that_model(started: "Started") -> str:
    if started.key:
        return f", since {started.key.name} is set"
    return f', since Ollama is running with "{started.ollama}"' if started.ollama else ""
