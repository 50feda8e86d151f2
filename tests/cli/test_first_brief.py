"""`init` with answers, from a terminal or from flags."""

import os
import shlex
import stat
import subprocess
import sys
import tomllib

import pytest

from briefd.config.env import read_env
from briefd.core.clock import now
from tests.support.home import cli, wait_for
from tests.support.provider import error, say
from tests.support.serving import ended
from tests.support.site import opml, rss
from tests.support.terminal import Terminal

KEY = "sk-typed-4f9a0c77e1b2"
LEFT = "\x1b[D"


@pytest.fixture
def root(tmp_path):
    os.environ["TZ"] = "UTC"
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path / "config")
    return tmp_path / "my briefs"


@pytest.fixture
def feed(site, provider):
    provider.respond = lambda seen: say("1" if "<headlines>" in seen.messages[0]["text"] else "It opened.")
    entry = {"title": "Harbour bridge opens", "link": f"{site.url}/a", "description": "It opened."}
    return site.serve("/feed.xml", rss([entry | {"published": now()}]))


@pytest.fixture
def export(tmp_path, feed):
    file = tmp_path / "my feeds (1).opml"
    file.write_text(opml({"Harbour": feed}))
    return file


@pytest.fixture
def systemctl(tmp_path):
    """Stands in for systemd. Gives the file of its calls; a file `refuse` beside it makes it fail."""
    program = tmp_path / "bin" / "systemctl"
    program.parent.mkdir()
    program.write_text(
        '#!/bin/sh\ncd "$(dirname "$0")"; echo "$@" >>calls\n'
        "if [ -e refuse ]; then echo 'Failed to connect to bus' >&2; exit 1; fi\n"
    )
    program.chmod(0o755)
    os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    return program.with_name("calls")


def read(root, name):
    return tomllib.loads((root / name).read_text())


def init(root, provider, *flags):
    return cli("init", "--home", root, "--base-url", provider.url, "--model", "scripted", *flags)


def test_a_newcomer_answers_the_questions_and_the_brief_arrives(root, provider, export, hook, systemctl):
    with Terminal("init", "--home", root) as terminal:
        terminal.answer("Number or name", "other")
        terminal.answer("server's address", provider.url)
        terminal.answer("calls the model", "scripted")
        terminal.answer("MY_MODEL_API_KEY", KEY)
        terminal.answer("File or addresses", shlex.quote(str(export)) + " ")
        terminal.answer("Interests", f"Bridges. sport.{LEFT * 6}No ")
        terminal.answer("Language", "English")
        terminal.answer("time zone", "Asia/Tokyo")
        terminal.answer("When?", "6")
        terminal.answer("Address", hook.channel)
        terminal.answer("first brief")
        terminal.answer("service")
        assert terminal.wait() == 0, terminal.screen
        screen = terminal.screen

    assert hook.titles[0] == "A test from briefd" and "Harbour bridge opens" in hook.titles[1]
    task = read(root, "tasks/my-brief.toml")
    assert (task["schedule"], task["language"]) == ("daily 6", "English")
    assert read(root, "config/briefd.toml")["timezone"] == "Asia/Tokyo"
    assert (task["interests"], task["notify"]) == ("Bridges. No sport.", ["${NOTIFY_URL}"])
    assert task["sources"] == [{"opml": "subscriptions.opml"}]
    assert read_env(root / ".env") == {"MY_MODEL_API_KEY": KEY, "NOTIFY_URL": hook.channel}
    assert stat.S_IMODE((root / ".env").stat().st_mode) == 0o600
    assert read(root, "config/briefd.toml")["alert"] == ["${NOTIFY_URL}"]
    assert read(root, "tasks/daily-news.toml")["enabled"] is False
    assert "--user enable --now briefd-" in systemctl.read_text()
    assert KEY not in screen + (root / "state/logs/briefd.log").read_text()
    assert screen.count("has no prices") == 1
    assert "Sources read: 0 of 1" in screen and "[1/1] Harbour bridge opens" in screen


def test_a_wrong_answer_is_asked_for_again(root, feed, hook, nowhere):
    with Terminal("init", "--home", root, "--no-run", "--no-service", "--timezone", "UTC") as terminal:
        terminal.answer("Number or name", "claud-haiku")
        terminal.answer('Did you mean "claude-haiku"', "2")
        terminal.answer("ANTHROPIC_API_KEY", "two words")
        terminal.answer("That is no key", f"sk-{LEFT}")
        terminal.answer("Arrow keys do not work")
        terminal.answer("File or addresses", "feeds.opml")
        terminal.answer("there is no file feeds.opml", f"http://{nowhere}/feed.xml")
        terminal.answer("all the same")
        terminal.answer("File or addresses", f"“{feed}, {feed}，{feed},{feed}”")
        terminal.answer("Interests")
        terminal.answer("Language", "Germen")
        terminal.answer('Did you mean "German"', "de")
        terminal.answer("When?", "soon")
        terminal.answer("cannot tell", "2020-01-05 09:00")
        terminal.answer("has passed")
        terminal.answer("Address", "my phone")
        terminal.answer("Apprise cannot use", f"json://{nowhere}/")
        terminal.answer("all the same")
        terminal.answer("Give another", hook.channel)
        assert terminal.wait() == 0, terminal.screen
        assert "Add ANTHROPIC_API_KEY=" in terminal.screen

    task = read(root, "tasks/my-brief.toml")
    assert (task["schedule"], task["language"]) == ("daily 07:00", "de")
    assert task["sources"] == [{"url": feed, "optional": True}]
    assert read_env(root / ".env") == {"NOTIFY_URL": hook.channel}


def test_after_a_stop_init_keeps_the_key_and_asks_again(root):
    os.environ["GROQ_API_KEY"] = KEY
    with Terminal("init", "--home", root, "--no-test") as terminal:
        terminal.answer("Number or name [groq-gpt-oss]")
        terminal.answer("Save it in .env?")
        terminal.answer("File or addresses", "\x04")
        assert terminal.wait() == 1 and "questions again" in terminal.screen
    assert read_env(root / ".env") == {"GROQ_API_KEY": KEY}

    with Terminal("init", "--home", root, "--no-test") as terminal:
        terminal.answer("Go through the questions?")
        terminal.answer("Number or name [groq-gpt-oss]")
        terminal.answer("File or addresses", "\x04")
        assert terminal.wait() == 1


@pytest.mark.parametrize("flag", ["--no-input", "--json"])
def test_at_a_terminal_it_can_be_told_to_ask_nothing(root, flag):
    with Terminal("init", "--home", root, flag) as terminal:
        assert terminal.wait() == 0

    assert not (root / "tasks/my-brief.toml").exists()


def test_flags_do_it_all_without_a_terminal(root, provider, export, hook, systemctl):
    os.environ["MY_MODEL_API_KEY"] = KEY
    flags = ["--opml", export, "--interests", "Bridges.", "--language", "zh", "--time", "weekdays 06:30"]

    outcome = init(
        root, provider, *flags, "--notify", hook.channel, "--save-key", "--run", "--service", "--json"
    )

    made = outcome.json
    assert (outcome.code, made["task"], made["run"]["status"]) == (0, "my-brief", "succeeded")
    assert read(root, "tasks/my-brief.toml")["description"] == "我的简报"
    assert made["service"]["started"] and made["settings"]["default_model"] == "my-model"
    assert len(hook.accepted) == 2 and read_env(root / ".env")["MY_MODEL_API_KEY"] == KEY
    assert KEY not in outcome.out + outcome.err and "Sources read" not in outcome.err


def test_without_a_flag_for_it_no_key_is_copied_and_nothing_is_run_or_installed(root, tmp_path):
    os.environ["GROQ_API_KEY"] = KEY

    told = cli("init", "--home", root, "--interests", "Bridges.").out

    assert read(root, "tasks/my-brief.toml")["sources"] == read(root, "tasks/daily-news.toml")["sources"]
    assert "only in this shell" in told and read_env(root / ".env") == {}
    assert not (root / "reports").exists() and not (tmp_path / "config").exists()


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--language", "Klingon"),
        ("--time", "soon"),
        ("--timezone", "Berlin"),
        ("--opml", "none.opml"),
        ("--source", "example"),
        ("--notify", "my phone"),
        ("--notify", "${NOT_SET}"),
        ("--notify", "json://me:hunter2@127.0.0.1:9/${TZ}"),
        ("--notify", "json://127.0.0.1:9/${TZ}?token=hunter2"),
        ("--base-url", "localhost"),
        ("--base-url", "http://me@example.org:hunter2@127.0.0.1:9/v1"),
        ("--base-url", "http://me:hunter2@127.0.0.1:9/v1"),
    ],
)
def test_a_bad_flag_is_named_and_makes_no_task(root, flag, value):
    outcome = cli("init", "--home", root, flag, value)

    assert outcome.code == 2 and flag in outcome.err
    assert not (root / "tasks/my-brief.toml").exists()
    assert "enabled" not in read(root, "tasks/daily-news.toml")


def test_an_address_that_fails_its_test_is_kept_only_if_asked(root, hook):
    hook.status = 404

    refused = cli("init", "--home", root, "--notify", hook.channel)
    assert refused.code == 2 and "404" in refused.err and read_env(root / ".env") == {}

    assert cli("init", "--home", root, "--notify", hook.channel, "--no-test").code == 0
    assert (read_env(root / ".env"), len(hook.received)) == ({"NOTIFY_URL": hook.channel}, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_the_env_file_holds_stays(root, hook, encoding):
    root.mkdir()
    (root / ".env").write_text("# mine\r\nNOTIFY_URL=json://127.0.0.1/old", encoding=encoding)
    address = f"{hook.channel}?:note=it's\\a#b$c"

    cli("init", "--home", root, "--notify", address, "--no-test")

    assert read_env(root / ".env") == {"NOTIFY_URL": "json://127.0.0.1/old", "NOTIFY_URL_2": address}
    assert read(root, "tasks/my-brief.toml")["notify"] == ["${NOTIFY_URL_2}"]


def test_a_second_init_leaves_the_task_and_an_edited_starter_alone(root):
    cli("init", "--home", root)
    edited = (root / "tasks/daily-news.toml").read_text() + "# mine\n"
    (root / "tasks/daily-news.toml").write_text(edited)
    cli("init", "--home", root, "--interests", "Bridges.")

    told = cli("init", "--home", root, "--interests", "Tunnels.").out

    assert "my-brief was there already" in told
    assert read(root, "tasks/my-brief.toml")["interests"] == "Bridges."
    assert (root / "tasks/daily-news.toml").read_text() == edited


def test_a_first_brief_that_fails_says_why(root, provider, feed):
    provider.respond = lambda _: error(401, "Incorrect API key provided")

    outcome = init(root, provider, "--source", feed, "--run", "--no-test")

    assert "auth" in cli("runs", "--home", root).out and "Incorrect API key" in outcome.err
    assert "briefd why my-brief" in outcome.out


def test_a_service_that_does_not_start_is_not_called_started(root, systemctl):
    systemctl.with_name("refuse").touch()

    outcome = cli("init", "--home", root, "--service")

    assert outcome.code == 1 and "did not start: Failed to connect to bus" in outcome.err
    assert "briefd serve" in outcome.out


def test_another_server_is_not_sent_the_key_of_the_first(root, provider, feed, nowhere):
    os.environ["MY_MODEL_API_KEY"] = KEY
    cli("init", "--home", root, "--base-url", f"http://{nowhere}/v1", "--model", "old", "--save-key")

    assert init(root, provider, "--source", feed, "--run").code == 0

    cards = read(root, "config/custom_models.toml")["models"]
    assert (cards["my-model"]["id"], cards["my-model-2"]["id"]) == ("old", "scripted")
    assert provider.requests and KEY not in str([seen.headers for seen in provider.requests])


def test_the_address_that_was_tested_is_the_one_that_a_service_gets(root, hook):
    root.mkdir()
    (root / ".env").write_text("NOTIFY_URL=json://127.0.0.1/old")
    (root / ".env").chmod(0o644)
    os.environ["NOTIFY_URL"] = hook.channel

    cli("init", "--home", root, "--notify", hook.channel)

    assert read(root, "tasks/my-brief.toml")["notify"] == ["${NOTIFY_URL_2}"]
    assert read_env(root / ".env")["NOTIFY_URL_2"] == hook.channel
    assert stat.S_IMODE((root / ".env").stat().st_mode) == 0o600


def test_the_alerts_of_other_tasks_go_where_they_did(root, hook):
    cli("init", "--home", root)
    (root / "tasks/sales.toml").write_text('instruction = "Sum up."\nnotify = ["json://127.0.0.1/team"]')

    assert cli("init", "--home", root, "--notify", hook.channel).code == 0

    assert "alert" not in read(root, "config/briefd.toml")


def test_a_service_that_is_installed_keeps_its_dashboard(root, tmp_path, systemctl):
    cli("init", "--home", root)
    cli("service", "--install", "--web", "8765", "--home", root)

    assert "Kept" in cli("init", "--home", root, "--service").err

    assert "8765" in next(tmp_path.glob("config/systemd/user/*")).read_text()


def test_it_needs_no_standard_input(root):
    command = f"{shlex.join([sys.executable, '-m', 'briefd', 'init', '--home', str(root)])} <&-"

    assert subprocess.run(command, shell=True, capture_output=True).returncode == 0


def test_a_run_outlives_the_terminal_that_showed_its_progress(home, provider):
    provider.script(say("The news."))
    gate = home.root / "gate"
    home.task(sources=[{"command": ["sh", "-c", f"until [ -e '{gate}' ]; do sleep 0.05; done; echo News"]}])

    with Terminal("run", "brief", "--home", home.root) as terminal:
        wait_for(lambda: "Sources read: 0 of 1" in terminal.screen)
        terminal.hang_up()
        gate.touch()
        wait_for(lambda: ended(home))

    assert [run["status"] for run in home.runs()] == ["succeeded"]


def test_a_model_that_does_not_work_is_asked_for_again(root, provider, nowhere):
    provider.respond = lambda seen: say("OK") if KEY in str(seen.headers) else error(401, "Incorrect API key")

    with Terminal("init", "--home", root, "--base-url", f"http://{nowhere}/v1", "--model", "old") as terminal:
        terminal.answer("MY_MODEL_API_KEY")
        terminal.answer("Keep this model all the same? [Y/n]", "n")
        terminal.answer("Number or name", "other")
        terminal.answer("server's address", f'"{provider.url}"')
        terminal.answer("calls the model", "'scripted'")
        terminal.answer("MY_MODEL_2_API_KEY", "sk-mistyped-0123456789")
        terminal.answer("Incorrect API key", f'"{KEY}"')
        terminal.answer("File or addresses", "\x04")
        assert terminal.wait() == 1 and "It answers." in terminal.screen

    assert read_env(root / ".env") == {"MY_MODEL_2_API_KEY": KEY}
    assert "mistyped" not in (root / ".env").read_text() and "# GROQ_API_KEY=" in (root / ".env").read_text()
    assert read(root, "config/briefd.toml")["default_model"] == "my-model-2"


def test_a_script_hears_of_a_bad_key_before_its_stories_are_used_up(root, provider, feed):
    provider.respond = lambda _: error(401, "Incorrect API key provided")

    outcome = init(root, provider, "--source", feed, "--run")

    assert outcome.code == 2 and "Incorrect API key" in outcome.err
    assert not (root / "tasks/my-brief.toml").exists()


@pytest.mark.parametrize("mistake", ["model", "server", "time"])
def test_an_init_that_fails_leaves_a_working_home_its_model(root, provider, feed, nowhere, mistake):
    init(root, provider, "--source", feed)
    card = read(root, "config/custom_models.toml")["models"]["my-model"]
    provider.respond = lambda _: error(404, "The model does not exist")
    flags = {
        "model": ["--base-url", provider.url, "--model", "scriptde", "--run"],
        "server": ["--base-url", f"http://{nowhere}/v1", "--model", "scripted", "--run"],
        "time": ["--model", "claude-haiku", "--time", "soon"],
    }

    assert cli("init", "--home", root, *flags[mistake]).code == 2

    assert read(root, "config/briefd.toml")["default_model"] == "my-model"
    assert read(root, "config/custom_models.toml")["models"]["my-model"] == card


def test_a_second_model_of_a_server_gets_its_key(root, provider):
    os.environ["MY_MODEL_API_KEY"] = KEY
    init(root, provider)

    cli("init", "--home", root, "--base-url", provider.url, "--model", "larger")

    card = read(root, "config/custom_models.toml")["models"]["my-model-2"]
    assert (card["id"], card["api_key_env"]) == ("larger", "MY_MODEL_API_KEY")


def test_an_older_key_in_the_env_file_is_named_and_replaced_if_asked(root):
    root.mkdir()
    (root / ".env").write_text("GROQ_API_KEY=sk-old-0123456789")
    os.environ["GROQ_API_KEY"] = KEY

    assert "differs from the one in .env" in cli("init", "--home", root, "--model", "groq-gpt-oss").out
    assert read_env(root / ".env") == {"GROQ_API_KEY": "sk-old-0123456789"}

    cli("init", "--home", root, "--save-key")
    assert read_env(root / ".env") == {"GROQ_API_KEY": KEY}


def test_an_address_from_the_shell_is_saved_for_the_service(root, feed, hook):
    os.environ["NOTIFY_URL"] = hook.channel
    answers = ["--model", "claude-haiku", "--source", feed, "--interests", "", "--language", "en"]

    with Terminal(
        "init", "--home", root, *answers, "--timezone", "UTC", "--time", "7", "--no-service"
    ) as terminal:
        terminal.answer("ANTHROPIC_API_KEY")
        terminal.answer("Address [${NOTIFY_URL}]")
        terminal.answer("NOTIFY_URL is only in this shell")
        assert terminal.wait() == 0, terminal.screen

    assert read_env(root / ".env") == {"NOTIFY_URL": hook.channel}


def test_a_zone_moves_no_task_that_is_in_use(root):
    cli("init", "--home", root)
    (root / "tasks/sales.toml").write_text('instruction = "Sum up."\nschedule = "daily 08:00"')

    cli("init", "--home", root, "--timezone", "Asia/Tokyo")

    assert read(root, "tasks/my-brief.toml")["timezone"] == "Asia/Tokyo"
    assert read(root, "config/briefd.toml")["timezone"] == "UTC"


def test_a_dead_feed_in_a_flag_is_named_and_kept(root, site):
    outcome = cli("init", "--home", root, "--source", f"{site.url}/gone")

    assert outcome.code == 0 and outcome.err.count("404") == 1


def test_enter_keeps_no_model_at_a_wrong_address(root, site):
    with Terminal("init", "--home", root, "--base-url", site.url, "--model", "any") as terminal:
        terminal.answer("MY_MODEL_API_KEY")
        terminal.answer("Keep this model all the same? [y/N]")
        terminal.answer("Number or name", "\x04")
        assert terminal.wait() == 1

    assert read(root, "config/briefd.toml")["default_model"] == "local-tiny"


def test_a_key_stays_with_its_server_when_the_first_card_is_removed(root, provider, nowhere):
    os.environ["MY_MODEL_API_KEY"] = KEY
    for model in ("mistyped", "meant"):
        cli("init", "--home", root, "--base-url", f"http://{nowhere}/v1", "--model", model)
    assert cli("models", "remove", "my-model", "--home", root).code == 0

    init(root, provider)

    assert "api_key_env" not in read(root, "config/custom_models.toml")["models"]["my-model"]


def test_a_key_that_is_refused_replaces_no_saved_one(root, provider, feed):
    os.environ["MY_MODEL_API_KEY"] = KEY
    init(root, provider, "--save-key")
    provider.respond = lambda seen: say("OK") if KEY in str(seen.headers) else error(401, "Incorrect API key")
    os.environ["MY_MODEL_API_KEY"] = "sk-stale-0123456789"

    assert init(root, provider, "--save-key", "--source", feed, "--run").code == 2
    with Terminal("init", "--home", root, "--model", "my-model") as terminal:
        terminal.answer("Go through the questions?")
        terminal.answer("Incorrect API key", "sk-mistyped-0123456789")
        terminal.answer("Incorrect API key", "\x04")
        assert terminal.wait() == 1

    assert read_env(root / ".env") == {"MY_MODEL_API_KEY": KEY}


def test_the_variables_of_every_address_are_saved(root, provider, feed):
    variables = {"SERVER": provider.url, "FEED": feed}
    os.environ.update(variables)

    cli(
        "init",
        "--home",
        root,
        "--base-url",
        "${SERVER}",
        "--model",
        "any",
        "--source",
        "${FEED}",
        "--save-key",
    )

    assert read_env(root / ".env") == variables
