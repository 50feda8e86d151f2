import tomllib

from freezegun import freeze_time

from briefd.config.home import Home
from briefd.control.new_tasks import create_task


def test_false_and_zero_are_kept_and_what_was_not_given_is_left_out(home):
    opened = Home(home.root)
    opened.prepare()
    given = {"instruction": "Write.", "enabled": False, "retries": 0, "max_cost": 0.0}

    file = create_task(opened, "blog", given | {"schedule": None, "model": "", "tools": []}, []).file

    assert tomllib.loads(file.read_text()) == given


def test_a_task_that_exists_is_left_as_it_is_even_if_it_is_broken(home):
    file = home.write("tasks/blog.toml", "instruction = ")

    outcome = home.cli("tasks", "new", "blog", "--instruction", "Write.")

    assert (outcome.code, "exists already" in outcome.err, file.read_text()) == (2, True, "instruction = ")


def test_an_instruction_from_a_windows_file_is_kept(home):
    assert home.cli("tasks", "new", "blog", "--instruction", "One.\r\nTwo.").code == 0
    assert tomllib.loads((home.root / "tasks/blog.toml").read_text()) == {"instruction": "One.\r\nTwo."}


def test_a_schedule_is_said_back_with_its_next_fire(home):
    flags = ("--instruction", "Write.", "--schedule", "工作日 07:00", "--timezone", "Asia/Shanghai")
    home.cli("tasks", "list")  # so that no library is first loaded under the frozen clock
    with freeze_time("2027-01-02 12:00"):
        made, as_json = home.cli("tasks", "new", "blog", *flags), home.json("tasks", "new", "other", *flags)
        checked, listed = home.cli("check"), home.cli("tasks", "list")

    said = "blog: At 07:00 on Monday through Friday (Asia/Shanghai). Next: Mon 2027-01-04 07:00:00."
    assert made.out == f"{home.root / 'tasks/blog.toml'}\n"
    assert said in made.err
    assert said in checked.err
    assert "At 07:00 on Monday through Friday  2027-01-04 07:00:00 Asia/Shanghai" in listed.out
    assert as_json["next_fire"] == "2027-01-04T07:00:00+08:00"
