"""A conversation's state, as a fold over its events. Live and resumed runs build it the same way."""

from dataclasses import dataclass, field

from briefd.audit.events import CallAnswered, Compacted, JudgedCall, Payload, Prompted, Replied, SentBack
from briefd.core.facts import SourceText
from briefd.core.gaps import Gap
from briefd.core.links import KnownLinks, canonical, host_of
from briefd.core.outcomes import CallStatus, Cause
from briefd.models.compaction import compacted
from briefd.models.messages import Call, Message
from briefd.tools.tool import reaches_outside, searched_words
from briefd.tools.workspace import plain_name

# So many characters tell one of briefd's follow-ups from any report.
_OPENING = 35
# A search that was never sent, for a fault in the call. Any later one makes it good.
_UNSENT_SEARCH = ("fetch", "web_search")


@dataclass(frozen=True)
class Setback:
    """Something that went wrong and has not been made good."""

    cause: Cause | None
    step: int
    # The tool as the model called it. None if it was the reply itself that was incomplete.
    tool: str | None = None
    was_refused: bool = False
    call: JudgedCall | None = None
    result: str = ""


@dataclass
class Transcript:
    output: str
    known: KnownLinks
    # The tools that can change the report. A call to any other is no write, whatever its name.
    writers: tuple[str, ...] = ()
    system: str = ""
    messages: list[Message] = field(default_factory=list)
    # What the prompt lacks of the sources.
    gaps: list[Gap] = field(default_factory=list)
    step: int = 0
    max_tokens: int = 0
    open_calls: list[JudgedCall] = field(default_factory=list)
    follow_up: str | None = None
    answer: str = ""
    is_final: bool = False
    mends: int = 0
    # The text that was sent back only for its facts.
    publishable: str | None = None
    # What the tools have read, apart from the model's own files.
    results: list[SourceText] = field(default_factory=list)
    # What the last check found.
    problems: list[str] = field(default_factory=list)
    prompt_dropped: bool = False
    # Replies in a row with no successful call and no new kept text.
    idle: int = 0
    # Keyed by what would make it good: (tool, path or address), or ("reply", "").
    setbacks: dict[tuple[str, str], Setback] = field(default_factory=dict)
    # By path, the latest reply's last write: its setback, if it failed. "" stands for an unknown path.
    holes: dict[str, Setback | None] = field(default_factory=dict)
    # The successful calls that made the workspace what it is.
    writes: list[JudgedCall] = field(default_factory=list)
    notes: str | None = None
    nothing_new: str | None = None

    def apply(self, event: Payload) -> None:
        match event:
            case Prompted():
                self.system, self.gaps = event.system, event.gaps
                self.messages[:1] = [Message("user", event.prompt)]
                self.messages = compacted(self.messages, 0)
            case Compacted():
                self.messages = compacted(self.messages, event.before, event.keep)
            case Replied():
                self._replied(event)
            case CallAnswered():
                self._answered(self.open_calls.pop(0), event)
            case SentBack():
                self.mends, self.problems = self.mends + (event.publishable is None), event.problems
                self.publishable = event.publishable or self.publishable
                self.is_final, self.answer, self.follow_up = False, "", event.told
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

    def repeats_a_follow_up(self, text: str) -> bool:
        """A small model may answer what it was told about its last reply by copying it out."""
        prompt, *follow_ups = (message.text for message in self.messages if message.role == "user")
        openings = (follow_up[:_OPENING] for follow_up in follow_ups)
        return any(opening in text and opening not in prompt for opening in openings)

    @property
    def unmended_writes(self) -> list[str]:
        return list(dict.fromkeys(path for tool, path in self.setbacks if tool in self.writers))

    @property
    def failed_calls(self) -> list[Setback]:
        """The failed writes and fetches that stand against there being nothing new."""
        return [setback for (kind, _), setback in self.setbacks.items() if kind in (*self.writers, "fetch")]

    @property
    def failed_fetches(self) -> list[Setback]:
        """The calls to the outside that no later one made good."""
        return [setback for (kind, _), setback in self.setbacks.items() if kind == "fetch"]

    @property
    def first_setback(self) -> Setback | None:
        """The first link of the chain. A fetch that failed counts only if nothing else did."""
        named = [setback for setback in self.setbacks.values() if setback.cause]
        return min(
            named, key=lambda setback: (setback.cause is Cause.SOURCES_FAILED, setback.step), default=None
        )

    def _replied(self, reply: Replied) -> None:
        said = reply.said
        self.step, self.max_tokens = reply.step, reply.max_tokens
        self.holes = {}
        self.prompt_dropped |= reply.prompt_dropped
        self.open_calls = list(reply.calls)
        calls = tuple(Call(call.id, call.wire_name, call.arguments, call.echo) for call in self.open_calls)
        if calls or said.text.strip():  # providers reject an empty turn
            self.messages.append(Message("assistant", said.text, calls, echo=reply.echo))
        self.answer = "" if said.start_over else self.answer + said.kept
        self.is_final, self.follow_up = said.final, said.follow_up
        self.idle = 0 if said.kept else self.idle + 1
        if said.final and said.kept:
            self._note(("reply", ""), None)
        elif reply.cause and not calls:
            self._note(("reply", ""), Setback(reply.cause, self.step))

    def _answered(self, call: JudgedCall, result: CallAnswered) -> None:
        worked = result.status is CallStatus.SUCCESS
        self.messages.append(Message("tool", result.text, call_id=call.id, is_error=not worked))
        if worked:
            self._succeeded(call, result.links)
            self._keep_result(call, result.text, result.links)
            return
        was_refused = result.status is CallStatus.REFUSED
        setback = Setback(result.cause, self.step, call.wire_name, was_refused, call, result.text)
        is_a_wrong_call = was_refused or result.cause in (Cause.MALFORMED_ARGUMENTS, Cause.MISSING_PARAMS)
        is_unsent_search = call.tool == "web_search" and is_a_wrong_call
        self._note(_UNSENT_SEARCH if is_unsent_search else self._subject(call), setback)
        if self.failed_calls:
            self.nothing_new = None
        if call.tool == "file_write" and self.writers:
            if path := plain_name(call.values.get("path")):
                self.holes[path] = setback
            else:
                self.holes = {"": setback}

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
        if call.tool == "web_search":
            self._note(_UNSENT_SEARCH, None)
        if call.tool == "remember":
            self.notes = call.values["notes"]
        if call.tool == "nothing_new":
            self.nothing_new = call.values["reason"]

    def _keep_result(self, call: JudgedCall, text: str, links: list[str]) -> None:
        if call.tool == "web_search":
            self.results += [_search_result(block, links) for block in text.split("\n\n")]
        elif reaches_outside(call.tool):
            url = call.values["url"].strip() if call.tool == "web_fetch" else None
            self.results.append(SourceText(call.tool, text, url, is_table=not url))
        elif call.tool in ("file_read", "file_list"):
            path = str(call.values.get("path", ""))
            if plain_name(path) not in {self.target(write) for write in self.writes}:
                self.results.append(SourceText(path or call.tool, text, is_table=True))

    def _subject(self, call: JudgedCall) -> tuple[str, str]:
        if call.tool in self.writers:
            return call.tool, self.target(call)
        if call.tool == "web_search":
            return "fetch", f"web_search {searched_words(call.values)}"
        if reaches_outside(call.tool):
            return "fetch", call.tool + canonical(str(call.values.get("url", "")).strip())
        return "other", ""

    def _note(self, subject: tuple[str, str], setback: Setback | None) -> None:
        if setback is None:
            self.setbacks.pop(subject, None)
        elif subject not in self.setbacks or not self.setbacks[subject].cause:
            self.setbacks[subject] = setback


def _search_result(block: str, links: list[str]) -> SourceText:
    """Each stands alone, so that a fact is shown with the page that it came from."""
    link = next((line for line in block.splitlines() if line in links), None)
    return SourceText(host_of(link) if link else "web_search", block, link)
