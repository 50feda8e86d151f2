"""The questions on the brief: what it reads, for whom, when, and where it goes."""

import os
import re
import secrets
import shlex
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import typer

from briefd.cli.init.questions import TYPED, Questions
from briefd.cli.output import remark
from briefd.config.home import Home
from briefd.control import first_brief
from briefd.control.first_brief import CHANNEL_VARIABLE, Answers
from briefd.core.errors import ConfigError

_NOWHERE = "none"
# A plain comma or semicolon may be a part of an address, unless another one follows it.
_BETWEEN_ADDRESSES = re.compile(r"[\s，、；]+|[,;](?=https?://)")
_CHANNELS = """
Where shall it be sent? Give an Apprise address, such as
  ntfys://ntfy.sh/briefd-{topic}   subscribe to this topic in the ntfy app first
  tgram://BOT_TOKEN/CHAT_ID             Telegram
  mailtos://USER:APP_PASSWORD@gmail.com mail
  none                                  it is only saved as a page"""


@dataclass(frozen=True)
class BriefFlags:
    interests: str | None
    opml: str | None
    sources: list[str] | None
    language: str | None
    time: str | None
    timezone: str | None
    notify: str | None

    @property
    def are_given(self) -> bool:
        return any(value is not None for value in vars(self).values())


def ask_about_the_brief(questions: Questions, home: Home, flags: BriefFlags, *, tests: bool) -> Answers:
    answers = Answers()
    keep = partial(_keep_key, answers)
    _ask_for_feeds(questions, home, flags, answers, tests)
    question = '\nWhat interests you? Such as "Chip design and European energy. No crypto."\nInterests'
    questions.answer("--interests", flags.interests, question, "", partial(keep, "interests"))
    question = "\nLanguage of the brief, such as English or 中文 (Enter to leave it to the model)"
    questions.answer("--language", flags.language, question, "", partial(keep, "language"))
    if flags.timezone is not None or not first_brief.knows_its_zone(home):
        question = "Your time zone, such as Europe/Berlin (Enter for this machine's)"
        questions.answer("--timezone", flags.timezone, question, "", partial(keep, "timezone"))
    question = 'When? Such as "weekdays 06:30"'
    questions.answer("--time", flags.time, question, "daily 07:00", partial(_keep_time, home, answers))
    if questions.can_ask and flags.notify is None:
        # Not as a remark, which would mask the example's password.
        typer.echo(_CHANNELS.format(topic=secrets.token_hex(6)), err=True)
    usual = f"${{{CHANNEL_VARIABLE}}}" if questions.can_ask and os.environ.get(CHANNEL_VARIABLE) else _NOWHERE
    answers.channel = questions.answer(
        "--notify", flags.notify, "Address", usual, partial(_tried_channel, questions, tests)
    )
    return answers


def _ask_for_feeds(
    questions: Questions, home: Home, flags: BriefFlags, answers: Answers, tests: bool
) -> None:
    for address in flags.sources or []:
        first_brief.check_feed(address, "--source")
    if flags.opml:
        first_brief.check_opml(home, flags.opml)
    answers.opml, answers.sources = flags.opml, flags.sources or []
    if tests:
        _try_feeds(home, answers.sources)
    if questions.can_ask and flags.opml is None and not flags.sources:
        remark("\nWhat shall it read? Your feed reader's OPML file, or addresses of feeds and sites.")
        question = "File or addresses (Enter for BBC, NPR and Ars Technica)"
        while True:
            answers.opml, answers.sources = questions.ask(question, "", partial(_typed_feeds, home))
            if not tests or _are_kept(questions, home, answers.sources):
                return


def _are_kept(questions: Questions, home: Home, addresses: list[str]) -> bool:
    return _try_feeds(home, addresses) or questions.agrees(None, "Keep all the same?", default=False)


def _try_feeds(home: Home, addresses: list[str]) -> bool:
    """Names those that give no feed. True if all do."""
    problems = {address: first_brief.problem_with_feed(home, address) for address in addresses}
    for address, problem in problems.items():
        if problem:
            remark(f"{address}: {problem}")
    return not any(problems.values())


def _typed_feeds(home: Home, typed: str, place: str) -> tuple[str | None, list[str]]:
    if typed and "://" not in typed:
        file = _unquoted(typed)
        if not os.path.exists(os.path.expanduser(file)):  # noqa: PTH110, PTH111 (these never raise)
            raise ConfigError(f"{place}: there is no file {file}. Begin an address with https://.")
        first_brief.check_opml(home, file)
        return file, []
    addresses = [word.rstrip(",;") for word in _BETWEEN_ADDRESSES.split(typed) if word.strip(",;")]
    for address in addresses:
        first_brief.check_feed(address, place)
    lists = [address for address in addresses if address.lower().partition("?")[0].endswith(".opml")][:1]
    return next(iter(lists), None), [address for address in addresses if address not in lists]


def _unquoted(path: str) -> str:
    """A file that is dragged into a terminal arrives quoted for a shell."""
    if not os.path.exists(path):  # noqa: PTH110
        with suppress(ValueError):  # Then it is not quoted.
            (path,) = shlex.split(path)
    return path


def _keep_key(answers: Answers, key: str, value: str, place: str) -> None:
    if value:
        first_brief.check_key(key, value, place)
        answers.keys[key] = value


def _keep_time(home: Home, answers: Answers, value: str, place: str) -> None:
    schedule = f"daily {value}" if value.isdecimal() else value
    first_brief.check_schedule(home, {**answers.keys, "schedule": schedule}, place)
    answers.keys["schedule"] = schedule


def _tried_channel(questions: Questions, tests: bool, address: str, place: str) -> str | None:
    if address.lower() in ("", _NOWHERE):
        return None
    if problem := first_brief.problem_with_channel(address):
        raise ConfigError(f"{place}: {problem}")
    if not tests:
        return address
    remark("Sending a test message…")
    if not (problem := first_brief.send_test_message(address)):
        remark("The service took it. Look for “A test from briefd”.")
        return address
    remark(f"The test message was not sent. {problem}")
    if questions.agrees(None, "Keep this address all the same?", default=False):
        return address
    advice = "Give another." if place == TYPED else "No task was made. To keep it untried, add --no-test."
    raise ConfigError(f"{place}: the address did not work. {advice}")
