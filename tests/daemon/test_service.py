import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from briefd.core.errors import ConfigError
from briefd.daemon.service import native_manager
from tests.support.home import cli

AWKWARD = 'my "100%" $briefs & more'


@pytest.fixture(autouse=True)
def user(tmp_path):
    """The folder of a user who has never logged in."""
    os.environ.pop("XDG_CONFIG_HOME", None)
    os.environ.update(HOME=str(tmp_path), LOGNAME="newcomer")
    return tmp_path.resolve()


def service(root, *flags):
    (root / "tasks").mkdir(parents=True, exist_ok=True)
    return cli("service", "--home", root, *flags)


def test_the_unit_quotes_its_paths_and_printing_installs_nothing(user):
    os.environ["PATH"] = "/opt/my tools:.:/usr/bin"

    unit = service(user / AWKWARD, "--format", "systemd", "--web", 8765).out

    home = rf'"{user}/my \"100%%\" $$briefs & more"'
    assert f'ExecStart="{sys.executable}" "-P" "-m" "briefd" "serve" "--home" {home} "--web" "8765"\n' in unit
    assert 'Environment="PATH=/opt/my tools:/usr/bin"\n' in unit
    assert not (user / ".config").exists()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_installed_unit(user):
    planned = service(user / AWKWARD, "--format", "systemd", "--install", "--json").json

    verdict = subprocess.run(["systemd-analyze", "verify", planned["file"]], capture_output=True, text=True)

    assert verdict.returncode == 0 and "briefd" not in verdict.stderr


def test_install_names_the_command_that_starts_the_unit_and_warns_of_no_lingering(user):
    outcome = service(user / ".briefd", "--format", "systemd", "--install")

    assert "WantedBy=default.target" in (user / ".config/systemd/user/briefd.service").read_text()
    assert "systemctl --user enable --now briefd\n" in outcome.out
    assert "loginctl enable-linger newcomer" in outcome.err


def test_each_home_gets_its_own_launchd_agent(user):
    service(user / "other", "--format", "launchd", "--install")
    told = service(user / AWKWARD, "--format", "launchd", "--install").out

    agent = plistlib.loads(Path(shlex.split(told)[-1]).read_bytes())
    assert agent["ProgramArguments"][-3:] == ["serve", "--home", str(user / AWKWARD)]
    assert len(list(user.glob("Library/LaunchAgents/briefd-*.plist"))) == 2


def test_variables_that_only_the_shell_has_are_named_without_their_values(home):
    home.card(api_key_env="MY_KEY")
    home.task(notify=["${CHAT_URL}", "${SAVED_URL}", "${UNSET_URL}", "${OLD_URL}"])
    home.write(".env", "SAVED_URL=hidden-value\nOLD_URL=json://127.0.0.1/old\n")
    os.environ.update(
        dict.fromkeys(("MY_KEY", "CHAT_URL", "SAVED_URL", "OLD_URL", "UNRELATED"), "hidden-value")
    )

    outcome = home.cli("service", "--format", "launchd")

    named = {line.split()[1] for line in outcome.err.splitlines()}
    assert {name for name in named if "proxy" not in name.lower()} == {"CHAT_URL", "MY_KEY", "OLD_URL"}
    assert "hidden-value" not in outcome.out + outcome.err


def test_a_folder_that_is_no_home_gets_no_service(user):
    outcome = cli("service", "--install", "--format", "systemd", "--home", user / "typo")

    assert outcome.code == 2 and "briefd init" in outcome.err


def test_windows_is_pointed_to_task_scheduler():
    assert (native_manager("linux"), native_manager("darwin")) == ("systemd", "launchd")
    with pytest.raises(ConfigError, match="Task Scheduler"):
        native_manager("win32")
