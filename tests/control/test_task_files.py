import tomllib

from briefd.config.home import Home
from briefd.control.task_files import create_task


def test_false_and_zero_are_kept_and_what_was_not_given_is_left_out(home):
    opened = Home(home.root)
    opened.prepare()
    given = {"instruction": "Write.", "enabled": False, "retries": 0, "max_cost": 0.0}

    file = create_task(opened, "blog", given | {"schedule": None, "model": "", "tools": []}, [])

    assert tomllib.loads(file.read_text()) == given


def test_a_task_that_exists_is_left_as_it_is_even_if_it_is_broken(home):
    file = home.write("tasks/blog.toml", "instruction = ")

    outcome = home.cli("tasks", "new", "blog", "--instruction", "Write.")

    assert (outcome.code, "exists already" in outcome.err, file.read_text()) == (2, True, "instruction = ")


def test_an_instruction_from_a_windows_file_is_kept(home):
    assert home.cli("tasks", "new", "blog", "--instruction", "One.\r\nTwo.").code == 0
    assert tomllib.loads((home.root / "tasks/blog.toml").read_text()) == {"instruction": "One.\r\nTwo."}
