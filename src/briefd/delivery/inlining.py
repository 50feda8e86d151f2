"""A program that fits a page for mail clients, from standard input to standard output.

Some clients drop a <style> element, and Outlook for Windows knows no `max-width`.
"""

import re
import sys

import css_inline
import tinycss2
from selectolax.lexbor import LexborHTMLParser
from tinycss2.ast import AtRule, Declaration, Node, QualifiedRule

from briefd.reports.showing import within_body

_MOST_WIDTH = re.compile(r"(?<![\w-])max-width:\s*(\d{3,4})px")
# Only Outlook reads what stands in these comments.
_FRAME_START = (
    '<!--[if mso]><table role="presentation" align="center" width="{}" cellpadding="0" cellspacing="0">'
    '<tr><td style="font-family:Arial,sans-serif"><![endif]-->'
)
_FRAME_END = "<!--[if mso]></td></tr></table><![endif]-->"


def _inlined(page: str) -> str:
    tree = LexborHTMLParser(
        css_inline.inline(
            page,
            load_remote_stylesheets=False,
            keep_at_rules=True,
            resolve_css_variables=True,
            minify_css=True,
        )
    )
    for sheet in tree.css("style"):
        if rules := sheet.child:
            rules.replace_with(_overriding(sheet.text(), has_variables="var(" in page))
    styles = (element.attributes.get("style") or "" for element in tree.css("body, body > div, body > main"))
    width = next(filter(None, map(_MOST_WIDTH.search, styles)), None)
    mail = tree.html or ""
    return within_body(mail, _FRAME_START.format(width[1]), _FRAME_END) if width else mail


def _overriding(css: str, *, has_variables: bool) -> str:
    """The rules for small and dark screens, which lose to inlined styles unless they are `!important`."""
    kept = []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if not isinstance(rule, AtRule):
            continue
        condition = tinycss2.serialize(rule.prelude)
        if rule.lower_at_keyword != "media" or rule.content is None:
            kept.append(rule.serialize())
        # Variables are fixed at their light values, so half of a dark theme would give dark on dark.
        elif not (has_variables and "prefers-color-scheme" in condition):
            inner = tinycss2.parse_rule_list(rule.content)
            rules = (_important(each) for each in inner if isinstance(each, QualifiedRule))
            kept.append(f"@media{condition}{{{''.join(rules)}}}")
    # An escape that the parser has resolved must not close the element.
    return "\n".join(kept).replace("</", "<\\/")


def _important(rule: QualifiedRule) -> str:
    parsed: list[Node] = tinycss2.parse_blocks_contents(rule.content)
    declarations = (
        f"{each.name}:{tinycss2.serialize(each.value).strip()}!important"
        for each in parsed
        if isinstance(each, Declaration)
    )
    return f"{tinycss2.serialize(rule.prelude)}{{{';'.join(declarations)}}}"


if __name__ == "__main__":
    sys.stdout.buffer.write(_inlined(sys.stdin.buffer.read().decode()).encode())
