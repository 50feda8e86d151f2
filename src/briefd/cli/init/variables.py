"""The question on a variable that the shell has, and a service would not."""

from briefd.cli.init.questions import Questions
from briefd.config.home import Home
from briefd.control.first_model import key_of, save_key, saved_key


def offer_to_save(questions: Questions, home: Home, variables: list[str], save: bool | None) -> list[str]:
    """Gives a note for each whose value `.env` lacks afterwards."""
    notes = (_offer(questions, home, variable, save) for variable in dict.fromkeys(variables))
    return list(filter(None, notes))


def _offer(questions: Questions, home: Home, variable: str, save: bool | None) -> str | None:
    saved = saved_key(home, variable)
    if saved == key_of(variable):
        return None
    if saved:
        fact = f"This shell's {variable} differs from the one in .env, which a service uses."
    else:
        fact = f"{variable} is only in this shell, which a service does not see."
    if not questions.agrees(save, f"{fact} Save it in .env?", default=not saved):
        return f"{fact} For a service, put it in {home.env_file}."
    save_key(home, variable, key_of(variable))
    return None
