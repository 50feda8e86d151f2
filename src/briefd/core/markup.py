"""Telling a tag from a `<` that is text, as in `p<n` or `Vec<T>`. A parser would swallow what follows it."""

import re

# Their end tag may be left out, or is often lost when a summary is cut short.
_NEED_NO_END = {
    *("html", "head", "body", "meta", "link", "base", "br", "hr", "img", "wbr", "col", "colgroup"),
    *("p", "div", "span", "font", "strong", "em", "center", "blockquote", "figure", "h1", "h2", "h3", "h4"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tfoot", "tr", "td", "th"),
}
_END_TAG = re.compile(r"</([^\W\d][\w:.-]*+)\s*+>")
_OPENER = re.compile(
    r"""(?P<opaque><!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<![a-z]|<\?xml|</[^\W\d][^<>]*+>)
      | <(?P<name>[^\W\d][\w:.-]*+)
        (?P<attributes>(?:[\s/](?:=\s*+(?:"[^"]*+"|'[^']*+')|[^<>])*+)?)>
      | <""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_OPENS_WITH_A_VALUE = re.compile(r"\s++[\w:@.-]++\s*+=")
_HAS_A_QUOTED_VALUE = re.compile(r"""=\s*+["']""")


def escape_bare_brackets(markup: str) -> str:
    ended = {name.lower() for name in _END_TAG.findall(markup)}
    parts, position = [], 0
    while found := _OPENER.search(markup, position):
        name = (found["name"] or "").lower()
        if found["opaque"] or (name and _is_tag(name, found["attributes"], ended)):
            end = _end_of_code(markup, name, found.end()) if name in ("script", "style") else found.end()
            parts.append(markup[position:end])
            position = end
        else:
            parts += [markup[position : found.start()], "&lt;"]
            position = found.start() + 1
    return "".join([*parts, markup[position:]])


def _is_tag(name: str, attributes: str, ended: set[str]) -> bool:
    if _HAS_A_QUOTED_VALUE.search(attributes) or _OPENS_WITH_A_VALUE.match(attributes):
        return True
    words = attributes.removesuffix("/").split()
    if len(name) == 1 and len(words) > 1:
        return False  # such as "a<b and c>d"
    return name in ended or name in _NEED_NO_END or (attributes.endswith("/") and not words)


def _end_of_code(markup: str, name: str, start: int) -> int:
    """Nothing in a script or a style sheet is a tag."""
    end_tag = re.compile(f"</{name}", re.IGNORECASE).search(markup, start)
    return end_tag.start() if end_tag else start
