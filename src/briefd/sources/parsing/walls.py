"""Pages that stand in the place of what was asked for: a login, a request for consent, a test for robots."""

import re

from briefd.net.document import Unreadable

_LONGEST_LOGIN = 300
_LONGEST_WALL = 3000
_CHARACTERS_PER_HINT = 600
_TITLE_OF_A_WALL = re.compile(
    r"before you continue|bevor sie (?:zu \w+ )?(?:weiter|fortfahren)|avant de continuer|just a moment\W*$"
    r"|attention required!|are you a (?:robot|human)|(?:cookie )?consent\W*$|安全验证$|人机验证$",
    re.IGNORECASE,
)
_WORDS_OF_A_WALL = re.compile(
    r"cookie|consent|javascript|captcha|robot|subscri|abonn|sign in|log ?in|einwillig|同意|登录|验证|订阅",
    re.IGNORECASE,
)
# Chinese and Japanese have no spaces, so there each pair of characters counts as a word.
_WORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff]{4,})")


def refuse_a_wall(title: str, text: str, asks_for_password: bool) -> None:
    if asks_for_password and len(text) < _LONGEST_LOGIN:
        raise Unreadable("it is a login page. Give the source its credentials in headers.")
    if len(text) < _LONGEST_WALL and _TITLE_OF_A_WALL.match(title):
        raise _wall()


def in_place_of_summary(article: str, title: str, summary: str) -> str:
    """The text for an entry. Its summary gives way only to an article that says the same."""
    said = _words(article)
    if _share(_words(f"{title} {summary}"), said) < 0.5 and _could_be_a_wall(article):
        raise _wall()
    return article if _share(_words(summary), said) >= 0.8 else f"{summary}\n\n{article}"


def _could_be_a_wall(text: str) -> bool:
    return len(_WORDS_OF_A_WALL.findall(text)) * _CHARACTERS_PER_HINT > len(text)


def _wall() -> Unreadable:
    return Unreadable(
        "the site asks for consent, a login or a test for robots instead of showing the page. "
        "Give the source its cookie in headers, or use the site's feed as it is."
    )


def _words(text: str) -> set[str]:
    return {pair or word for pair, word in _WORD.findall(text.casefold())}


def _share(words: set[str], among: set[str]) -> float:
    return len(words & among) / len(words) if words else 1
