"""Reading the task form that a browser has sent. All its state is in it, so it outlives a restart."""

import base64
import json
from dataclasses import dataclass

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from briefd.control.form_edits import LARGEST_OPML
from briefd.control.task_forms import FIELDS, TaskForm, as_text
from briefd.core.text import one_line, printable, whole_characters

_OTHER_FIELDS = ("action", "name", "version", "original", "addresses", "opml", "feeds", "drop", "remove")
_ACTIONS = ("check", "preview", "save", "change")
# Each source has a box to tick.
_MOST_FIELDS = 10_000
_LARGEST_FIELD = 4 * LARGEST_OPML


@dataclass(frozen=True)
class PostedTask:
    action: str
    form: TaskForm
    opml: bytes | None


async def read_posted_task(request: Request, name: str | None) -> PostedTask:
    """`name` is None for a new task."""
    async with request.form(max_files=1, max_fields=_MOST_FIELDS, max_part_size=_LARGEST_FIELD) as posted:
        _refuse_strange_fields(posted)
        upload = posted.get("opml")
        opml = None
        if isinstance(upload, UploadFile) and upload.filename:
            opml = await upload.read(LARGEST_OPML + 1)
    action = str(posted.get("action", "check"))
    if action not in _ACTIONS:
        raise HTTPException(400, f"The action is not one of {', '.join(_ACTIONS)}.")
    return PostedTask(action, _form_in(posted, name), opml)


def packed(texts: dict[str, str]) -> str:
    """For a hidden field. Neither masking nor a browser's line ends can change it."""
    return base64.urlsafe_b64encode(json.dumps(texts, ensure_ascii=False).encode()).decode()


def _form_in(posted: FormData, name: str | None) -> TaskForm:
    first_shown = _unpacked(posted, "original") if name else {}
    original = {key: first_shown.get(key, "") for key in FIELDS}
    values = {key: as_text(key, posted.get(key, original[key])) for key in FIELDS}
    values["notify"] = as_text("notify", posted.getlist("notify"))
    dropped = set(posted.getlist("drop"))
    feeds = enumerate(_unpacked(posted, "feeds").items())
    return TaskForm(
        name=name or one_line(str(posted.get("name", ""))),
        version=str(posted.get("version", "")) if name else None,
        original=original,
        values=values,
        addresses=printable(str(posted.get("addresses", ""))).strip(),
        feeds=dict(feed for position, feed in feeds if str(position) not in dropped),
        removed=frozenset(map(str, posted.getlist("remove"))),
    )


def _unpacked(posted: FormData, field: str) -> dict[str, str]:
    try:
        texts = json.loads(base64.urlsafe_b64decode(str(posted.get(field, ""))) or "{}")
    except (ValueError, RecursionError):
        texts = None
    if not (isinstance(texts, dict) and all(isinstance(text, str) for text in texts.values())):
        raise HTTPException(400, f'The field "{field}" is not as the form had it. Open the form again.')
    return {whole_characters(key): whole_characters(text) for key, text in texts.items()}


def _refuse_strange_fields(posted: FormData) -> None:
    for name, value in posted.multi_items():
        if name not in (*FIELDS, *_OTHER_FIELDS):
            raise HTTPException(400, f'The form has no field "{one_line(name, 80)}", so nothing was saved.')
        if value and isinstance(value, UploadFile) != (name == "opml"):
            raise HTTPException(400, "opml takes an uploaded file, and every other field takes text.")
