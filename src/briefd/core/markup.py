"""Telling a tag from a `<` that is text, as in `p<n` or `Vec<T>`. A parser would swallow what follows it."""

import re

# Their end tag may be left out, or is often lost when a summary is cut short.
_NEED_NO_END = {
    *("html", "head", "body", "meta", "link", "base", "br", "hr", "img", "wbr", "col", "colgroup"),
    *("input", "source", "track", "area", "embed", "option"),
    *("p", "div", "span", "font", "strong", "em", "center", "blockquote", "figure", "h1", "h2", "h3", "h4"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tfoot", "tr", "td", "th"),
}
# Without any they do nothing, so "cp <source> <input>" holds no tag.
_NEED_ATTRIBUTES = {"meta", "link", "base", "img", "input", "source", "track", "area", "embed"}
_HOLD_RAW_TEXT = {"script", "iframe", "textarea"}
# As in "the <table> token".
_MENTION = re.compile(r"\w <\w+>(?: \w|[,.])")
_END_TAG = re.compile(r"</([^\W\d][\w:.-]*+)\s*+>")
# One that is closed before the next opens.
COMMENT = r"<!--(?:-?>|(?:[^<-]++|<(?!!--)|-(?!-!?>))*+--!?>)"
_OPENER = re.compile(
    rf"""(?P<opaque><!\[CDATA\[.*?(?:\]\]>|\Z)|{COMMENT}|<![a-z]|<\?xml|</[^\W\d][^<>]*+>)
      | <(?P<name>[^\W\d][\w:.-]*+)
        (?P<attributes>(?:[\s/](?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')|=){{0,200}}+)?)>
      | <""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
# Most of any markup, passed over in one step.
_PLAIN = re.compile(
    r"(?:[^<]++|</[a-z]\w*+>|<(?:p|br|li)>"
    r"""|<(?:a|img|p|div|span) (?:[\w-]++=(?:"[^"<]*+"|'[^'<]*+') ?)++/?>)*+"""
)
_OPENS_WITH_A_VALUE = re.compile(r"\s++[\w:@.-]++\s*+=")
# Not "P<alpha n=40) in those aged >65".
_ONLY_VALUES = re.compile(r"(?:\s++[\w:@.-]++\s*+=\s*+\S++)++(?:\s++\w++)?[\s/]*+")
_HAS_A_QUOTED_VALUE = re.compile(r"""=\s*+["']""")


def escape_bare_brackets(markup: str) -> str:
    ended = {name.lower() for name in _END_TAG.findall(markup)}
    parts, position = [], 0
    while found := _OPENER.match(markup, _after_the_plain(markup, position)):
        name = (found["name"] or "").lower()
        if name in _HOLD_RAW_TEXT and found["attributes"].endswith("/"):  # as XHTML has it
            parts += [markup[position : found.end()], f"</{name}>"]
            position = found.end()
        elif found["opaque"] or (name and _is_tag(found, ended)):
            end = _end_of_code(markup, name, found.end()) if name in ("script", "style") else found.end()
            parts.append(markup[position:end])
            position = end
        else:
            parts += [markup[position : found.start()], "&lt;"]
            position = found.start() + 1
    return "".join([*parts, markup[position:]])


def _after_the_plain(markup: str, start: int) -> int:
    plain = _PLAIN.match(markup, start)
    return plain.end() if plain else start


def _is_tag(found: re.Match[str], ended: set[str]) -> bool:
    name, attributes = found["name"], found["attributes"]
    has_a_value = _HAS_A_QUOTED_VALUE.search(attributes)
    if (has_a_value and _OPENS_WITH_A_VALUE.match(attributes)) or _ONLY_VALUES.fullmatch(attributes):
        return True
    if not attributes and (name in ended or name in _NEED_ATTRIBUTES):
        return name in ended
    words = attributes.removesuffix("/").split()
    if len(name) == 1 and len(words) > 1 and not has_a_value:
        return False  # such as "a<b and c>d"
    is_a_type = len(name) > 2 and name.istitle() and not words  # such as "Option<Table>"
    is_mentioned = name not in ("br", "hr", "p", "li") and _MENTION.match(
        found.string, max(0, found.start() - 2)
    )
    needs_no_end = name.lower() in _NEED_NO_END and not (is_a_type or is_mentioned)
    return name.lower() in ended or needs_no_end or (attributes.endswith("/") and not words)


def _end_of_code(markup: str, name: str, start: int) -> int:
    """Nothing in a script or a style sheet is a tag."""
    end_tag = re.compile(f"</{name}", re.IGNORECASE).search(markup, start)
    return end_tag.start() if end_tag else start
