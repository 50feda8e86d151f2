"""Running `briefd serve` as the user's service, under systemd or launchd."""

import getpass
import hashlib
import os
import plistlib
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from briefd.config.env import VARIABLE, read_env
from briefd.config.home import Home
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import ConfigError
from briefd.core.text import one_line
from briefd.models.registry import load_registry

_SECONDS_TO_RESTART = 10
_SECONDS_TO_STOP = 30
_SECONDS_TO_LAUNCH = 60
_LINGERING_USERS = Path("/var/lib/systemd/linger")
_PROXIES = {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"}
_GIVEN_TO_SERVICES = {"HOME", "USER", "PATH"}

_UNIT = """\
[Unit]
Description=briefd: AI tasks on a schedule

[Service]
ExecStart={command}
Environment={path}
Restart=on-failure
RestartSec={restart}
# SIGTERM goes to the daemon alone, which stops what it started.
KillMode=mixed
TimeoutStopSec={stop}

[Install]
WantedBy=default.target
"""


@dataclass(frozen=True)
class Service:
    file: Path
    text: str
    # The shell line that starts it, now and from now on.
    start: str
    warnings: list[str]

    def install(self) -> None:
        write_whole(self.file, self.text.encode())

    def launch(self) -> str | None:
        """Gives the manager's complaint, if it would not start it."""
        try:
            ended = subprocess.run(
                self.start, shell=True, capture_output=True, timeout=_SECONDS_TO_LAUNCH, check=False
            )
        except subprocess.TimeoutExpired:
            return f"no answer came in {_SECONDS_TO_LAUNCH} s"
        said = one_line((ended.stderr or ended.stdout).decode(errors="replace"), 300)
        return (said or f"exit code {ended.returncode}") if ended.returncode else None


def plan_service(home: Home, manager: str | None, web: int | None) -> Service:
    home.prepare()
    # Not resolved: a virtual environment's python is a link to one that lacks briefd.
    # -P keeps the service's working folder off the import path.
    command = [sys.executable, "-P", "-m", "briefd", "serve", "--home", str(home.root)]
    if web:
        command += ["--web", str(web)]
    plan = _launchd if (manager or native_manager(sys.platform)) == "launchd" else _systemd
    return plan(home, command)


def native_manager(platform: str) -> str:
    if platform not in ("linux", "darwin"):
        raise ConfigError(
            f"There is no systemd or launchd on {platform}. On Windows, have Task Scheduler start "
            "`briefd serve`, as docs/service.md shows."
        )
    return "systemd" if platform == "linux" else "launchd"


def _systemd(home: Home, command: list[str]) -> Service:
    program, *arguments = command
    # systemd expands $ in arguments only.
    words = [program, *(argument.replace("$", "$$") for argument in arguments)]
    unit = _UNIT.format(
        command=" ".join(map(_quoted, words)),
        path=_quoted(f"PATH={_search_path()}"),
        restart=_SECONDS_TO_RESTART,
        stop=_SECONDS_TO_STOP,
    )
    name = _name(home)
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return Service(
        file=config / "systemd" / "user" / f"{name}.service",
        text=unit,
        start=f"systemctl --user daemon-reload && systemctl --user enable --now {name}",
        warnings=[*_no_lingering(), *_only_in_the_shell(home)],
    )


def _launchd(home: Home, command: list[str]) -> Service:
    name = _name(home)
    agent = {
        "Label": name,
        "ProgramArguments": command,
        "EnvironmentVariables": {"PATH": _search_path()},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": _SECONDS_TO_RESTART,
        "ExitTimeOut": _SECONDS_TO_STOP,
        "StandardErrorPath": str(home.log_file.with_name("launchd.log")),
    }
    file = Path.home() / "Library" / "LaunchAgents" / f"{name}.plist"
    return Service(
        file=file,
        text=plistlib.dumps(agent, sort_keys=False).decode(),
        start=f"launchctl bootstrap gui/$(id -u) {shlex.quote(str(file))}",
        warnings=_only_in_the_shell(home),
    )


def _name(home: Home) -> str:
    """Each home has a service of its own."""
    if home.root == (Path.home() / ".briefd").resolve():
        return "briefd"
    return f"briefd-{hashlib.sha256(bytes(home.root)).hexdigest()[:6]}"


def _search_path() -> str:
    """The shell's, so that commands and MCP servers are found as they are in `briefd run`."""
    return os.pathsep.join(
        folder for folder in dict.fromkeys(os.get_exec_path()) if Path(folder).is_absolute()
    )


def _quoted(word: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"}
    return f'"{word.translate(str.maketrans(escapes))}"'


def _no_lingering() -> list[str]:
    user = getpass.getuser()
    if (_LINGERING_USERS / user).exists():
        return []
    return [f"The service will stop when you log out. To keep it running: loginctl enable-linger {user}"]


def _only_in_the_shell(home: Home) -> list[str]:
    saved = read_env(home.env_file)
    return [
        f"{name} has another value in this shell. A service uses the one in {home.env_file}."
        if name in saved
        else f"{name} is set in this shell, which a service does not inherit. Add it to {home.env_file}."
        for name in sorted(_variables_used(home) - _GIVEN_TO_SERVICES)
        if os.environ.get(name, "") not in ("", saved.get(name))
    ]


def _variables_used(home: Home) -> set[str]:
    cards = load_registry(home.cards_file).readable()
    sound = set(cards.keys()) - cards.problems().keys()
    names = _PROXIES | {name for key in sound if (name := cards.card(key).api_key_env)}
    for file in filter(Path.is_file, (home.settings_file, home.cards_file, *home.task_files().values())):
        with using_disk(file):
            names.update(VARIABLE.findall(file.read_text(encoding="utf-8", errors="replace")))
    return names
