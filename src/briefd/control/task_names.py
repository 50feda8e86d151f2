"""Renaming and removing a task."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from briefd.audit.runs import open_runs
from briefd.config.files import is_there
from briefd.config.task import check_task_name
from briefd.config.toml_editor import TomlEditor, edit_lock
from briefd.control.homes import CommandHome
from briefd.core.clock import now
from briefd.core.disk import write_whole
from briefd.core.errors import ConfigError
from briefd.daemon.live_config import LiveConfig
from briefd.store.indexed_reports import has_reports
from briefd.store.renaming import has_runs, rename_in_tables
from briefd.store.task_state import set_paused


@dataclass(frozen=True)
class Renamed:
    name: str
    file: Path
    # The tasks that read its reports, whose files now have the new name.
    readers: list[str]


def rename_task(opened: CommandHome, old: str, new: str) -> Renamed:
    """With its history, its reports, and all that it has seen and told. If a step fails, the others are undone."""
    home, db = opened.home, opened.db
    check_task_name(new)
    opened.sweep()
    with edit_lock(home, home.tasks), ExitStack() as undo:
        moves = {home.require_task(old): home.task_file(new), home.reports / old: home.reports / new}
        readers = _readers_of(opened, old)
        editors = [_reading_instead(home.task_file(name), old, new) for name in readers]
        with db.write(durable=True):
            db.take_turns("slots")
            _refuse_a_rename(opened, old, new)
            rename_in_tables(db, old, new)
            for editor in editors:
                undo.callback(write_whole, editor.file, editor.file.read_bytes())
                editor.save()
            for source, target in moves.items():
                if is_there(source):
                    source.rename(target)
                    undo.callback(target.rename, source)
        undo.pop_all()
    return Renamed(new, home.task_file(new), [name for name in readers if name != old])


def remove_task(opened: CommandHome, name: str) -> Path:
    """Gives the place where its file is kept. Its reports and its history stay."""
    home = opened.home
    with edit_lock(home, home.tasks):
        file = home.require_task(name)
        if readers := [reader for reader in _readers_of(opened, name) if reader != name]:
            raise ConfigError(
                f"{readers[0]} reads the reports of {name}. "
                f"Run `briefd tasks remove-source {readers[0]} {name}` first, or remove that task."
            )
        kept = home.state / "removed" / f"{name}.{now():%Y%m%d-%H%M%S}.toml"
        write_whole(kept, file.read_bytes())
        file.unlink()
    set_paused(opened.db, name, False)
    return kept


def _refuse_a_rename(opened: CommandHome, old: str, new: str) -> None:
    home = opened.home
    if is_there(home.task_file(new)):
        raise ConfigError(f"{home.task_file(new)} exists already. Choose another name.")
    if has_runs(opened.db, new) or has_reports(opened.db, new) or is_there(home.reports / new):
        raise ConfigError(f'An earlier task called "{new}" has left runs or reports. Choose another name.')
    if any(run.task in (old, new) for run in open_runs(opened.db)):
        raise ConfigError(
            f"{old} is running, or waits to. Rename it when `briefd runs {old}` shows that run ended."
        )


def _readers_of(opened: CommandHome, name: str) -> list[str]:
    tasks = LiveConfig(opened.home, keeps_copies=False).tasks.values()
    return [task.name for task in tasks if any(source.task == name for source in task.sources)]


def _reading_instead(file: Path, old: str, new: str) -> TomlEditor:
    editor = TomlEditor(file)
    for position, source in enumerate(editor.values.get("sources", [])):
        if source.get("task") == old:
            editor.set_in_entry("sources", position, "task", new)
    return editor
