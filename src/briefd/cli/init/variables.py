"""The question on a variable that the shell has, and a service would not."""

from briefd.cli.init.questions import Questions
from briefd.config.home import Home
from briefd.control.first_model import copy_from_shell, key_of, saved_key


def offer_to_save(questions: Questions, home: Home, variable: str, save: bool | None) -> list[str]:
    """Gives a note if `.env` lacks the shell's value afterwards."""
    saved = saved_key(home, variable)
    if saved == key_of(variable):
        return []
    if saved:
        fact = f"This shell's {variable} differs from the one in .env, which a service uses."
    else:
        fact = f"{variable} is only in this shell, which a service does not see."
    if not questions.agrees(save, f"{fact} Save it in .env?", default=not saved):
        return [f"{fact} To have both alike, put it in {home.env_file}."]
    copy_from_shell(home, variable)
    return []
