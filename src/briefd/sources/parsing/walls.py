"""Pages that stand in the place of what was asked for: a login, a request for consent, a test for robots."""

import re

from briefd.net.document import Unreadable
from briefd.sources.parsing.overlap import share_said

_LONGEST_LOGIN = 300
_LONGEST_WALL = 3000
_CHARACTERS_PER_HINT = 600
_TITLE_OF_A_WALL = re.compile(
    r"(?:before you continue(?: to \w+)?|bevor sie (?:zu \w+ )?(?:weitergehen|fortfahren)|avant de continuer"
    r"|just a moment|attention required! \| \w+|are you a (?:robot|human)|(?:cookie )?consent"
    r"|we (?:value|respect|care about) your privacy|安全验证|人机验证)\W*",
    re.IGNORECASE,
)
_WORDS_OF_A_WALL = re.compile(
    r"cookies|your consent|enable javascript|javascript is (?:disabled|required)|captcha|not a robot|einwillig"
    r"|traceurs|(?:subscribe|sign in|log in) to (?:read|continue|view)|page not found"
    r"|同意|登录后|请登录|完成验证|订阅后",
    re.IGNORECASE,
)
_LINKS = re.compile(r"(?:- )?\[[^\[\]]*\]\([^()\s]*\)")


def refuse_a_wall(title: str, text: str, asks_for_password: bool) -> None:
    if asks_for_password and len(_LINKS.sub("", text).strip()) < _LONGEST_LOGIN:
        raise Unreadable("it is a login page. Give the source its credentials in headers.")
    headings = (title, text.partition("\n")[0])
    if len(text) < _LONGEST_WALL and any(map(_TITLE_OF_A_WALL.fullmatch, headings)):
        raise _wall()


def refuse_a_stand_in(article: str, title: str, summary: str) -> None:
    """With an entry to compare it with, a wall shows under any title."""
    is_about_it = max(share_said(title, article), share_said(summary, article)) >= 0.5
    if not is_about_it and len(_WORDS_OF_A_WALL.findall(article)) * _CHARACTERS_PER_HINT > len(article):
        raise _wall()


def _wall() -> Unreadable:
    return Unreadable(
        "the site asks for consent, a login or a test for robots, or shows an error, instead of the page. "
        "Give the source its cookie in headers, or use the site's feed as it is."
    )
