"""The file tools."""

import re
from functools import partial
from pathlib import Path

from briefd.core.links import find_links
from briefd.core.outcomes import Cause
from briefd.models.compaction import OMISSION
from briefd.tools.tool import Arguments, Output, Tool, ToolError, parameters
from briefd.tools.workspace import Workspace

WRITERS = ("file_write", "file_edit")
LARGEST_READ = 20 * 1024 * 1024
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")


def file_tools(workspace: Workspace) -> list[Tool]:
    lines = dict.fromkeys(("start_line", "end_line", "head", "tail"), "integer")
    return [
        Tool(
            "file_write",
            "Write a file. append=true adds to its end; append=false replaces it.",
            parameters({"path": "string", "content": "string"}, {"append": "boolean"}),
            partial(_write, workspace),
        ),
        Tool(
            "file_edit",
            "Replace the one place where old stands in a file with new.",
            parameters({"path": "string", "old": "string", "new": "string"}),
            partial(_edit, workspace),
            may_be_empty=("new",),
        ),
        Tool(
            "file_read",
            "Read a file: whole, a range of lines, or its first (head) and last (tail) lines.",
            parameters({"path": "string"}, lines),
            partial(_read, workspace),
        ),
        Tool("file_list", "List a folder.", parameters({}, {"path": "string"}), partial(_list, workspace)),
    ]


async def redo(workspace: Workspace, tool: str, arguments: Arguments) -> None:
    """Make a recorded write again, to rebuild a workspace."""
    await (_write if tool == "file_write" else _edit)(workspace, arguments, 0)


async def _write(workspace: Workspace, arguments: Arguments, room: int) -> Output:
    path, content = arguments["path"], arguments["content"]
    file = workspace.writable(path)
    _refuse_unfit(content)
    with workspace.touching(file):
        if "append" not in arguments and file.is_file() and file.stat().st_size:
            raise ToolError(
                f"{path} already has content, so nothing was written.",
                "Call again with append=true to add to it, or append=false to replace it.",
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab" if arguments.get("append") else "wb") as stream:
            stream.write(content.encode())
            size = stream.tell()
    return Output(f"Wrote {len(content)} characters. {path} now has {size} bytes.")


async def _edit(workspace: Workspace, arguments: Arguments, room: int) -> Output:
    path, old, new = arguments["path"], arguments["old"], arguments["new"]
    _refuse_unfit(new)
    text = workspace.text_of(path)
    if (places := text.count(old)) != 1:
        advice = "Give more of the text around it." if places else "Copy old exactly from the file."
        raise ToolError(f"old stands {places} times in {path}, so nothing was changed.", advice)
    file = workspace.writable(path)
    with workspace.touching(file):
        size = file.write_bytes(text.replace(old, new).encode())
    return Output(f"Replaced. {path} now has {size} bytes.")


async def _read(workspace: Workspace, arguments: Arguments, room: int) -> Output:
    file = workspace.readable(arguments["path"])
    text = _chosen_lines(_text_of(file).splitlines(keepends=True), arguments, room)
    # A link that the model wrote itself is no evidence.
    return Output(text, [] if file.is_relative_to(workspace.root) else find_links(text[:room]))


async def _list(workspace: Workspace, arguments: Arguments, room: int) -> Output:
    folder = workspace.readable(arguments.get("path") or ".")
    if not folder.is_dir():
        raise ToolError(f"{folder.name} is not a folder.", "Read it with file_read.")
    entries = [
        f"{entry.name}/" if entry.is_dir() else f"{entry.name} ({entry.stat().st_size} bytes)"
        for entry in sorted(folder.iterdir())
        if entry.exists()
        and (entry.resolve().is_relative_to(workspace.root) or workspace.is_shared(entry.resolve()))
    ]
    return Output("\n".join(entries))


def _refuse_unfit(text: str) -> None:
    if _HALF_A_CHARACTER.search(text):
        raise ToolError(
            "The text holds half of a surrogate pair, so nothing was written.",
            "Write the character itself, not its escape.",
            Cause.MALFORMED_ARGUMENTS,
        )
    if OMISSION.search(text):
        raise ToolError(
            "The text holds a marker of left-out text, so nothing was written.", "Write it in full."
        )


def _text_of(file: Path) -> str:
    if not file.is_file():
        raise ToolError(f"{file.name} is not a file.", "List it with file_list.")
    if file.stat().st_size > LARGEST_READ:
        raise ToolError(f"{file.name} is larger than 20 MB.", "Go on without it.")
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise ToolError(f"{file.name} cannot be read as UTF-8 text: {error}", "Go on without it.") from error


def _chosen_lines(lines: list[str], arguments: Arguments, room: int) -> str:
    head, tail, start, end = (
        max(int(arguments.get(key, 0)), 0) for key in ("head", "tail", "start_line", "end_line")
    )
    if not (head or tail):
        return "".join(lines[max(start - 1, 0) : end or None])
    if head + tail >= len(lines) and sum(map(len, lines)) <= room:
        return "".join(lines)
    # A page may be one long line, and its end must still show.
    half = room // 2 - 10
    ends = ["".join(lines[:head])[:half], "".join(lines[-tail:])[-half:] if tail else ""]
    return "\n[…]\n".join(part.strip("\n") for part in ends if part)
