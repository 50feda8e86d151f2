"""The markups of chat services. In each, words from feeds and models stay words."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from briefd.delivery.chat.outline import Line, Span, spelled_out

# Where a markup has no escape, a space of no width takes a sign's meaning away.
_GAP = "\u200b"
_EVERYONE = re.compile(r"@(?=channel\b|here\b|everyone\b|all\b|所有人)", re.IGNORECASE)
_TELEGRAM_LIVE = re.compile(r"(?<!\w)@(?=\w)|\btg:(?=//)", re.IGNORECASE)
_LIVE = re.compile(r"<(?=[A-Za-z@#/!])|\](?=[(\[:])|(?<!\w)@(?=\w)")
_OPENS_A_TAG = re.compile(r"[\s<>]|(?<=\])\(")
_ENDS_A_LINK = re.compile(r"[\s<>()|*`\"\\]|\[(?![0-9a-f:]+\])|(?<![0-9a-f:])\]")
_PAIRED = re.compile(r"[*`~]|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "`": "ˋ", "~": "∼", "_": "＿"}
_COMMONMARK = re.compile(r"[\\*`\[\]]|~(?=~)|\|(?=\|)|<(?=\S)|(?<![^\W_])_|_(?![^\W_])|^(?:[#>]|-(?=#))")


@dataclass(frozen=True)
class Markup:
    escape: Callable[[str], str]
    link: str = "[{words}]({address})"
    bold: str = "**{}**"
    # Without one, a heading is bold.
    heading: str | None = None
    line_break: str = "\n"
    # For an address that stands by itself, and for the words of a link, where they are not as the others.
    bare_link: str | None = None
    escape_label: Callable[[str], str] | None = None
    escape_address: Callable[[str], str] = str
    is_plain: bool = False

    def write(self, lines: Sequence[Line]) -> str:
        breaks = ("\n\n" if line.opens_a_paragraph else self.line_break for line in lines)
        written = [text for pair in zip(breaks, map(self._line, lines), strict=True) for text in pair]
        return "".join(written[1:])

    def _line(self, line: Line) -> str:
        if self.is_plain:
            return "".join(map(self._span, spelled_out(line).spans))
        if not line.is_heading:
            return "".join(
                self._bold(self._span(span)) if span.is_bold else self._span(span) for span in line.spans
            )
        text = "".join(map(self._span, line.spans))
        return self.heading.format(text) if self.heading else self._bold(text)

    def _span(self, span: Span) -> str:
        if not span.link:
            # Before a link, "!" would make an image of it.
            may_precede_a_link = span.text.endswith("!") and self.link.startswith("[") and not self.is_plain
            return self.escape(span.text) + _GAP * may_precede_a_link
        if self.is_plain:
            return self.escape_address(_OPENS_A_TAG.sub(lambda sign: quote(sign[0]), span.link))
        address = self.escape_address(_ENDS_A_LINK.sub(lambda sign: quote(sign[0]), span.link))
        if span.text == span.link:
            return (self.bare_link or self.link).format(words=address, address=address)
        return self.link.format(words=(self.escape_label or self.escape)(span.text), address=address)

    def _bold(self, text: str) -> str:
        if not (words := text.strip()):
            return text
        # In CommonMark, bold that ends in punctuation does not close before a Chinese character.
        gap = _GAP if self.bold.endswith("**") and words[-1] in "：，。！？）”:" else ""
        return text.replace(words, self.bold.format(words + gap), 1)


def _quiet(text: str) -> str:
    return _EVERYONE.sub(f"@{_GAP}", text)


def _inert(text: str) -> str:
    return _LIVE.sub(rf"\g<0>{_GAP}", _quiet(text))


def _unpaired(text: str) -> str:
    """Two of a sign would be read as emphasis, and vanish: 2*3*4 as 234."""
    signs = _PAIRED.findall(text)
    paired = {sign for sign in _LOOK_ALIKES if signs.count(sign) > 1}
    return _PAIRED.sub(lambda sign: _LOOK_ALIKES[sign[0]] if sign[0] in paired else sign[0], text)


def _entities(text: str) -> str:
    return html.escape(text, quote=False)


def _without_escapes(text: str) -> str:
    return _unpaired(_inert(text))


def _label(words: str) -> str:
    return _without_escapes(words.replace("[", "［").replace("]", "］"))


# For a service that is known to obey nothing, and for one that may.
VERBATIM = Markup(str, is_plain=True)
PLAIN = Markup(_inert, is_plain=True)
TELEGRAM = Markup(
    lambda text: _entities(_TELEGRAM_LIVE.sub(rf"\g<0>{_GAP}", text)),
    link='<a href="{address}">{words}</a>',
    bold="<b>{}</b>",
    escape_address=_entities,
)
SLACK = Markup(
    lambda text: _entities(_unpaired(_quiet(text))),
    link="<{address}|{words}>",
    bold="*{}*",
    escape_address=_entities,
)
COMMONMARK = Markup(
    lambda text: _COMMONMARK.sub(r"\\\g<0>", _quiet(text)),
    heading="### {}",
    # Discord shows a backslash within a link, and takes no link whose words are an address.
    bare_link="<{address}>",
    escape_label=_label,
)
# These know no backslash.
FEISHU = Markup(_without_escapes, escape_label=_label)
WECOM = Markup(_without_escapes, heading="### {}", escape_label=_label)
DINGTALK = Markup(_without_escapes, heading="### {}", line_break="  \n", escape_label=_label)
