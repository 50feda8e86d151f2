"""Telling which call a streamed fragment belongs to, although no field of it can be relied on.

The index may be missing or always 0, ids may be empty or shared, and the name may come with every fragment.
"""

from briefd.models.loose_json import Json, decoded, string, table
from briefd.models.providers.reply_builder import PartialCall


def whole_call(entry: Json) -> PartialCall:
    call = PartialCall()
    _extend(call, entry)
    return call


class CallFragments:
    def __init__(self, calls: list[PartialCall]) -> None:
        self._calls = calls
        self._at_index: dict[int, PartialCall] = {}
        self._announced: Json | None = None

    def add(self, fragment: Json) -> None:
        function = table(fragment.get("function"))
        name, arguments = function.get("name"), function.get("arguments")
        heading = fragment if name else self._announced
        call = self._continued(fragment)
        if call is None or _names_another(call, fragment):
            call = self._open(PartialCall())
        elif heading and _follows_whole_arguments(call, arguments):
            call = self._open(PartialCall(str(heading.get("id") or ""), call.name))
        # A name seen before may be a repeat or a second call. The arguments that come next will tell.
        self._announced = None if arguments else heading
        if isinstance(index := fragment.get("index"), int):
            self._at_index[index] = call
        _extend(call, fragment)

    def _open(self, call: PartialCall) -> PartialCall:
        self._calls.append(call)
        return call

    def _continued(self, fragment: Json) -> PartialCall | None:
        index, call_id = fragment.get("index"), fragment.get("id")
        latest = self._calls[-1] if self._calls else None
        call = self._at_index.get(index) if isinstance(index, int) else latest
        if call and call_id and call_id != call.id:
            return next((each for each in reversed(self._calls) if each.id == call_id), call)
        return call


def _names_another(call: PartialCall, fragment: Json) -> bool:
    call_id, name = str(fragment.get("id") or ""), table(fragment.get("function")).get("name")
    if not (name and call.name):
        return False
    if name == call.name:
        return bool(call_id and call.id and call_id != call.id)
    # With no id and before any arguments, it is the rest of a name that came in pieces.
    return bool(call_id or call.pieces or call.value is not None)


def _follows_whole_arguments(call: PartialCall, arguments: object) -> bool:
    begins = isinstance(arguments, dict) or string(arguments).lstrip().startswith("{")
    return begins and (bool(call.value) or isinstance(decoded("".join(call.pieces)), dict))


def _extend(call: PartialCall, fragment: Json) -> None:
    function = table(fragment.get("function"))
    call.id = call.id or str(fragment.get("id") or "")
    if (name := string(function.get("name"))) != call.name:
        call.name += name
    call.add(function.get("arguments"))
    if signature := fragment.get("extra_content"):
        call.echo["extra_content"] = signature
