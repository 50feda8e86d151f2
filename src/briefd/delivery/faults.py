"""Why a send failed, in words that carry no part of the address."""

import re
import smtplib
from collections.abc import Iterator
from http.client import responses
from traceback import walk_tb
from urllib.parse import unquote

from briefd.core.secrets import MASK, mask
from briefd.core.text import one_line
from briefd.delivery.message import Undelivered

_WORTH_RETRYING = (408, 425, 429)
# Some services answer with a code of their own that starts with the status, such as ntfy's 40301.
_STATUS = re.compile(r"\b(?:error|status|code)[=: ]+([345]\d\d)", re.IGNORECASE)


def from_status(status: int) -> Undelivered:
    reason = f"The server answered {status} {responses.get(status, '')}".strip() + "."
    if 400 <= status < 500 and status not in _WORTH_RETRYING:
        return Undelivered(f"{reason} Check the address and its credentials.", permanent=True)
    return Undelivered(reason)


def from_complaint(complaint: str, address: str) -> Undelivered:
    if status := _STATUS.search(complaint):
        return from_status(int(status[1]))
    return Undelivered(scrubbed(complaint, address) or "The service did not take it, and gave no reason.")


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
    pieces = {piece for piece in re.split(r"[/:@?&=#,\s]", f"{rest} {unquote(rest)}") if len(piece) > 3}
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
