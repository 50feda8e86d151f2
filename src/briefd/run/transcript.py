"""A conversation's state, as a fold over its events. Live and resumed runs build it the same way."""

from dataclasses import dataclass, field
from typing import Any

from briefd.audit.ledger import Event, Kind
from briefd.core.links import KnownLinks
from briefd.core.outcomes import CallStatus, Cause
from briefd.models.compaction import compacted
from briefd.models.messages import Call, Message
from briefd.run.verdicts import JudgedCall, JudgedText
from briefd.tools.workspace import plain_name


@dataclass(frozen=True)
class Setback:
    """Something that went wrong and has not been made good."""

    cause: Cause | None
    step: int
    what: str


@dataclass
class Transcript:
    output: str
    known: KnownLinks
    # The tools that can change the report. A call to any other is no write, whatever its name.
    writers: tuple[str, ...] = ()
    system: str = ""
    messages: list[Message] = field(default_factory=list)
    # What the prompt lacks of the sources.
    gaps: list[str] = field(default_factory=list)
    step: int = 0
    max_tokens: int = 0
    open_calls: list[JudgedCall] = field(default_factory=list)
    follow_up: str | None = None
    answer: str = ""
    is_final: bool = False
    mends: int = 0
    # What the last check found.
    problems: list[str] = field(default_factory=list)
    prompt_dropped: bool = False
    # Replies in a row with no successful call and no new kept text.
    idle: int = 0
    # Keyed by what would make it good: (tool, path or address), or ("reply", "").
    troubles: dict[tuple[str, str], Setback] = field(default_factory=dict)
    # By path, the latest reply's last write: its trouble, if it failed. "" stands for an unknown path.
    holes: dict[str, Setback | None] = field(default_factory=dict)
    # The successful calls that made the workspace what it is.
    writes: list[JudgedCall] = field(default_factory=list)
    notes: str | None = None
    nothing_new: str | None = None

    def apply(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case Kind.PROMPT:
                self.system, self.gaps = data["system"], data["gaps"]
                self.messages[:1] = [Message("user", data["prompt"])]
                self.messages = compacted(self.messages, 0)
            case Kind.COMPACTED:
                self.messages = compacted(self.messages, data["before"], data["keep"])
            case Kind.REPLY:
                self._replied(data)
            case Kind.RESULT:
                self._answered(self.open_calls.pop(0), data)
            case Kind.CHECK:
                self.mends, self.problems = self.mends + 1, data["problems"]
                self.is_final, self.answer, self.follow_up = False, "", data["told"]
        if self.follow_up and not self.open_calls:
            self.messages.append(Message("user", self.follow_up))
            self.follow_up = None

    def target(self, call: JudgedCall) -> str:
        """The file that a write was aimed at: the report, where its path is unknown or unusable."""
        return plain_name(call.values.get("path")) or self.output

    def hole_before(self, call: JudgedCall) -> Setback | None:
        """The failed write in this reply that an append would leave a hole after."""
        if call.tool != "file_write" or call.values.get("append") is not True:
            return None
        return self.holes.get(self.target(call), self.holes.get(""))

    @property
    def unmended_writes(self) -> list[str]:
        return list(dict.fromkeys(path for tool, path in self.troubles if tool in self.writers))

    @property
    def doubts(self) -> list[Setback]:
        """The failed writes and fetches that stand against there being nothing new."""
        return [trouble for (kind, _), trouble in self.troubles.items() if kind in (*self.writers, "fetch")]

    @property
    def first_trouble(self) -> Setback | None:
        """The first link of the chain. A fetch that failed counts only if nothing else did."""
        named = [trouble for trouble in self.troubles.values() if trouble.cause]
        return min(
            named, key=lambda trouble: (trouble.cause is Cause.SOURCES_FAILED, trouble.step), default=None
        )

    def _replied(self, data: dict[str, Any]) -> None:
        said = JudgedText(**data["said"])
        self.step, self.max_tokens = data["step"], data["max_tokens"]
        self.holes = {}
        self.prompt_dropped |= data.get("prompt_dropped", False)
        self.open_calls = [JudgedCall(**call) for call in data["calls"]]
        calls = tuple(Call(call.id, call.wire_name, call.arguments, call.echo) for call in self.open_calls)
        if calls or said.text.strip():  # providers reject an empty turn
            self.messages.append(Message("assistant", said.text, calls, echo=data["echo"]))
        self.answer = "" if said.start_over else self.answer + said.kept
        self.is_final, self.follow_up = said.final, said.follow_up
        self.idle = 0 if said.kept else self.idle + 1
        if said.final and said.kept:
            self._note(("reply", ""), None)
        elif data["cause"] and not calls:
            self._note(("reply", ""), Setback(Cause(data["cause"]), self.step, "the reply was incomplete"))

    def _answered(self, call: JudgedCall, data: dict[str, Any]) -> None:
        worked = data["status"] == CallStatus.SUCCESS
        self.messages.append(Message("tool", data["text"], call_id=call.id, is_error=not worked))
        if worked:
            self._succeeded(call, data["links"])
            return
        verb = "was refused" if data["status"] == CallStatus.REFUSED else "failed"
        trouble = Setback(data["cause"] and Cause(data["cause"]), self.step, f"{call.wire_name} {verb}")
        self._note(self._subject(call), trouble)
        if self.doubts:
            self.nothing_new = None
        if call.tool == "file_write" and self.writers:
            if path := plain_name(call.values.get("path")):
                self.holes[path] = trouble
            else:
                self.holes = {"": trouble}

    def _succeeded(self, call: JudgedCall, links: list[str]) -> None:
        self.idle = 0
        self.known.add(links)
        for subject in (self._subject(call), ("reply", ""), ("other", "")):
            self._note(subject, None)
        if call.tool in self.writers:
            self.writes.append(call)
        if call.tool == "file_write":
            self._note(("file_edit", self.target(call)), None)
            self.holes[self.target(call)] = None
        if call.tool == "remember":
            self.notes = call.values["notes"]
        if call.tool == "nothing_new":
            self.nothing_new = call.values["reason"]

    def _subject(self, call: JudgedCall) -> tuple[str, str]:
        if call.tool in self.writers:
            return call.tool, self.target(call)
        if call.tool == "web_fetch" or "." in call.tool:
            return "fetch", call.tool + str(call.values.get("url", ""))
        return "other", ""

    def _note(self, subject: tuple[str, str], trouble: Setback | None) -> None:
        if trouble is None:
            self.troubles.pop(subject, None)
        elif subject not in self.troubles or not self.troubles[subject].cause:
            self.troubles[subject] = trouble
