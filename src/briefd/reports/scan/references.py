"""Character references, such as `&amp;`."""

import html
import re

# Eight digits are already past the last character, and Python raises at a number of thousands.
_LONG_REFERENCE = re.compile(r"&#(?=[0-9]{9})0*([0-9]{1,8})[0-9]*")
_PARAMETER = re.compile(r"&[a-zA-Z]\w{0,40}=")
_MISREAD_PARAMETER = re.compile(r"[\xa0-\xff]\w{0,40}=")


def unescaped(text: str) -> str:
    return html.unescape(_LONG_REFERENCE.sub(r"&#\1", text))


def with_parameters_restored(texts: list[str], markup: str) -> list[str]:
    """In prose, a browser shows `&region=` as `®ion=`. The address that the model wrote is still the given one."""
    written = {html.unescape(parameter): parameter for parameter in _PARAMETER.findall(markup)}
    return [_MISREAD_PARAMETER.sub(lambda found: written.get(found[0], found[0]), text) for text in texts]
