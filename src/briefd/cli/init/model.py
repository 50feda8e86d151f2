"""The questions on the model and its key."""

from briefd.cli.init.questions import Questions
from briefd.cli.output import remark
from briefd.config.home import Home
from briefd.control import first_model
from briefd.control.first_model import ModelChoice
from briefd.core.errors import ConfigError
from briefd.core.outcomes import Cause

_OTHER = "other"


def choose_model(questions: Questions, home: Home, model: str | None, base_url: str | None) -> ModelChoice:
    """With `base_url`, `model` is what that server calls it."""
    if base_url is not None:
        return _own_model(questions, home, base_url, model)
    if model is not None:
        return first_model.usable_model(home, model)
    return _from_the_list(questions, home) or _own_model(questions, home, None, None)


def has_a_key(questions: Questions, home: Home, variable: str) -> bool:
    """One that is missing is asked for."""
    if not first_model.key_of(variable):
        _ask_for_a_first_key(questions, home, variable, "Enter to add it later")
    return bool(first_model.key_of(variable))


def is_kept(questions: Questions, home: Home, chosen: ModelChoice) -> bool:
    """Tries the model. A key that is refused is asked for again, and replaced only by one that is not."""
    remark(f"Trying {chosen.card}…")
    failure = first_model.failure_of(home, chosen.card)
    while failure:
        if not questions.can_ask:
            raise ConfigError(f"{failure.message} No task was made. To go on untried, add --no-test.")
        remark(failure.message)
        variable = chosen.variable if failure.cause is Cause.AUTH else None
        key = variable and _pasted_key(questions, variable, "Enter to leave it")
        if not (variable and key):
            return questions.agrees(None, "Keep this model all the same?", default=failure.passing)
        failure = first_model.failure_with_key(home, chosen.card, variable, key)
        if not failure or failure.cause is not Cause.AUTH:
            _save_key(home, variable, key)
    remark("It answers.")
    return True


def _from_the_list(questions: Questions, home: Home) -> ModelChoice | None:
    """None for a model that has no card yet."""
    choices = first_model.model_choices(home)
    names = [*(choice.card for choice in choices), _OTHER]
    needs = [*map(_needs, choices), "any server with OpenAI's API, such as Ollama or LM Studio"]
    remark("\nWhich model shall write? `briefd models` lists more, with prices.")
    for number, (name, need) in enumerate(zip(names, needs, strict=True), 1):
        remark(f"{number:4}  {name:18} {need}")
    by_number = {str(number): name for number, name in enumerate(names, 1)}

    def take(typed: str, _: str) -> ModelChoice | None:
        name = by_number.get(typed, typed)
        if name.lower() == "ollama" and name not in names:
            raise ConfigError(f'Start Ollama, choose "{_OTHER}", and give http://localhost:11434/v1.')
        return None if name == _OTHER else first_model.usable_model(home, name)

    return questions.ask("Number or name", first_model.suggested_model(home), take)


def _needs(choice: ModelChoice) -> str:
    if choice.is_embedded and first_model.lacks_the_runtime():
        return 'needs the extra "local", which is not installed'
    if not choice.variable:
        return "needs no key, but is good only for a try" if choice.is_weak else "needs no key"
    return f"{choice.variable} is set" if first_model.key_of(choice.variable) else f"needs {choice.variable}"


def _own_model(questions: Questions, home: Home, base_url: str | None, model: str | None) -> ModelChoice:
    question = "The server's address, such as http://localhost:8080/v1"
    address = questions.answer("--base-url", base_url, question, "", _an_address)
    model_id = questions.answer("--model", model, "What that server calls the model", "", _an_id)
    own = first_model.own_model(home, address, model_id)
    if first_model.key_of(own.variable):
        questions.explain(f"Its key is the one in {own.variable}.")
    else:
        _ask_for_a_first_key(questions, home, own.variable, "Enter if it needs none")
    for note in first_model.add_own_model(home, own):
        remark(note)
    return first_model.usable_model(home, own.card)


def _an_address(typed: str, place: str) -> str:
    first_model.check_base_url(typed, place)
    return typed


def _an_id(typed: str, place: str) -> str:
    if not typed:
        raise ConfigError(f"{place}: give the name by which the server knows the model.")
    return typed


def _ask_for_a_first_key(questions: Questions, home: Home, variable: str, otherwise: str) -> None:
    if questions.can_ask and (key := _pasted_key(questions, variable, otherwise)):
        _save_key(home, variable, key)


def _pasted_key(questions: Questions, variable: str, otherwise: str) -> str:
    def take(key: str, _: str) -> str:
        first_model.check_key(variable, key)
        return key

    return questions.ask(f"Paste {variable} (not shown; {otherwise})", "", take, hidden=True)


def _save_key(home: Home, variable: str, key: str) -> None:
    first_model.save_key(home, variable, key)
    if first_model.override_shell(variable, key):
        remark(f"This shell has another {variable}, which wins over .env. Run: unset {variable}")
