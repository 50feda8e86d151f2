"""`ignore`: the lines that do not count. In JSON a line is one field, however the document is laid out."""

import re
from typing import Any

from briefd.sources.parsing.json_values import dump_json, load_json, load_json_lines
from briefd.sources.parsing.kinds import DocumentKind

_LINK = re.compile(r"\[([^\[\]]*)\]\(https?://[^()\s]*\)")


def without_links(text: str) -> str:
    """Only their words stay."""
    return _LINK.sub(r"\1", text)


def xml_in_lines(text: str) -> str:
    return text.replace("><", ">\n<")


class Ignoring:
    def __init__(self, texts: tuple[str, ...]) -> None:
        self.ignored: list[str] = []
        self._texts = [_folded(text) for text in texts]

    def takes(self, line: str) -> bool:
        if not self._texts:
            return False
        # Nobody sees a link's address on the page, so only a text with a slash is looked for there.
        whole, words = _folded(line), _folded(without_links(line))
        is_ignored = any(text in words or ("/" in text and text in whole) for text in self._texts)
        if is_ignored:
            self.ignored.append(line.strip())
        return is_ignored

    def rest_of(self, text: str) -> str:
        if not self._texts:
            return text
        rest = "\n".join(line for line in text.split("\n") if not self.takes(line))
        return re.sub(r"\n{3,}", "\n\n", rest).strip("\n")

    def rest_of_document(self, text: str, kind: DocumentKind) -> str:
        if not self._texts:
            return text
        if kind is DocumentKind.JSON:
            return dump_json(self.rest_of_json(load_json(text)))
        if records := load_json_lines(text):
            return "\n".join(map(dump_json, self.rest_of_json(records)))
        return self.rest_of(xml_in_lines(text) if kind is DocumentKind.XML else text)

    def rest_of_json(self, value: Any) -> Any:
        """A field whose name is ignored goes with all that it holds."""
        if not self._texts:
            return value
        if isinstance(value, dict):
            lines = {key: f"{dump_json(key)}: {_as_in_a_line(each)}" for key, each in value.items()}
            return {key: self.rest_of_json(value[key]) for key, line in lines.items() if not self.takes(line)}
        if isinstance(value, list):
            return [self.rest_of_json(each) for each in value if not self.takes(_as_in_a_line(each))]
        return value


def _as_in_a_line(value: Any) -> str:
    return "…" if isinstance(value, dict | list) else dump_json(value)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
