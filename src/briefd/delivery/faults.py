"""Why a send failed, in words that carry no part of the address."""

import re
import smtplib
from collections.abc import Iterator
from traceback import walk_tb
from urllib.parse import unquote

from briefd.core.secrets import MASK, mask
from briefd.core.text import one_line
from briefd.delivery.message import Undelivered


def from_error(error: BaseException, address: str) -> Undelivered:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return _from_smtp(*min(error.recipients.values()), address)
    if isinstance(error, smtplib.SMTPResponseException):
        return _from_smtp(error.smtp_code, error.smtp_error, address)
    chain = list(_causes(error))
    detail = scrubbed(getattr(chain[-1], "strerror", None) or str(chain[-1]), address) or type(error).__name__
    if any(map(_came_after_sending, chain)):
        return Undelivered(f"It was sent, but the server did not answer: {detail}.", unknown=True)
    return Undelivered(f"Cannot reach the server: {detail}.")


def scrubbed(text: str, address: str) -> str:
    """Libraries quote pieces of an address, and any piece may be the secret one, as a topic's name is."""
    rest = address.split("://", 1)[-1]
    pieces = {piece for piece in re.split(r"[/:@?&=#,+\s]", f"{rest} {unquote(rest)}") if len(piece) > 3}
    text = mask(text)
    for piece in sorted(pieces, key=len, reverse=True):
        text = text.replace(piece, MASK)
    return one_line(text, 300)


def _from_smtp(code: int, reply: bytes | str, address: str) -> Undelivered:
    said = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return Undelivered(f"The mail server answered {code} {scrubbed(said, address)}", permanent=code >= 500)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _came_after_sending(error: BaseException) -> bool:
    """The same errors arise before and after a message has left. Only the place tells them apart."""
    places = {frame.f_code.co_qualname for frame, _ in walk_tb(error.__traceback__)}
    return bool(places & {"HTTPConnection.getresponse", "SMTP.data"})
