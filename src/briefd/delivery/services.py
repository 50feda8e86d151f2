"""Sending through Apprise. Everything here blocks, and importing it costs 400 ms and 45 MB."""

import logging
import sys
import threading
from collections.abc import Callable
from email.errors import MessageError

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, OverflowMode
from apprise.conversion.format import CONVERTERS
from apprise.exception import AppriseException

from briefd.core.html_text import plain_text
from briefd.core.text import one_line
from briefd.delivery import faults
from briefd.delivery.bodies import as_html, as_text, fitted
from briefd.delivery.mail import as_mail
from briefd.delivery.message import Outgoing, Undelivered

# Services go by the name of their module in `apprise.plugins`.
_MAIL = {
    *("email", "acs", "brevo", "groundmail", "mailersend", "mailgun", "office365", "postmark"),
    *("resend", "sendgrid", "sendpulse", "ses", "smtp2go", "sparkpost"),
}
_WEBHOOKS = {"custom_json", "custom_form", "custom_xml"}
# Apprise counts characters, but these count bytes, and a Chinese character takes three.
_BYTE_LIMITS = {"ntfy": 3600, "wecombot": 2048, "bark": 3000, "dingtalk": 19000}
# Apprise's own 4 s would turn every slow answer into an unknown outcome and a repeat.
_READ_TIMEOUT = 15.0
_ASSET = AppriseAsset(app_id="briefd", app_desc="briefd", image_url_mask="", image_url_logo="")
# Apprise makes a mail's text part from its HTML, and by itself it leaves out the links.
CONVERTERS[NotifyFormat.HTML, NotifyFormat.TEXT] = plain_text


class _Witness(logging.Handler):
    """A plugin returns only False. The reason is in what it logs, and in the error that it is handling."""

    def __init__(self) -> None:
        super().__init__()
        self.seen = threading.local()

    def reset(self) -> None:
        self.seen.complaint, self.seen.error = "", None

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(error := sys.exception(), OSError):
            self.seen.error = error
        if record.levelno >= logging.WARNING and not getattr(self.seen, "complaint", ""):
            self.seen.complaint = record.getMessage()


_witness = _Witness()
_log = logging.getLogger("apprise")
_log.addHandler(_witness)
_log.setLevel(logging.DEBUG)
_log.propagate = False  # its lines quote addresses and whole payloads


def open_service(address: str) -> NotifyBase | Undelivered:
    _witness.reset()
    try:
        service = Apprise.instantiate(address, asset=_ASSET)
    except ValueError as error:
        service, _witness.seen.complaint = None, str(error)
    if service is not None and (_name(service) != "email" or getattr(service, "targets", None)):
        return service
    complaint = faults.scrubbed(_witness.seen.complaint, address)
    return Undelivered(
        f"Apprise cannot use this address{complaint and f' ({complaint})'}. Write one such as "
        "ntfys://HOST/TOPIC, mailtos://USER:PASSWORD@HOST or, for a webhook, jsons://HOST/PATH.",
        permanent=True,
    )


def send(address: str, message: Outgoing) -> Undelivered | None:
    service = open_service(address)
    if isinstance(service, Undelivered):
        return service
    if "rto=" not in address:
        service.socket_read_timeout = max(service.socket_read_timeout, _READ_TIMEOUT)
    title, body, form = _shape(service, message)
    _witness.reset()
    try:
        if service.notify(body=body, title=one_line(title), body_format=form):
            return None
    except OSError as error:
        return faults.from_error(error, address)
    except (AppriseException, MessageError, ValueError, TypeError, LookupError, AttributeError) as error:
        return Undelivered(f"Apprise failed: {faults.scrubbed(repr(error), address)}")
    if _witness.seen.error:
        return faults.from_error(_witness.seen.error, address)
    return faults.from_complaint(_witness.seen.complaint, address)


def _shape(service: NotifyBase, message: Outgoing) -> tuple[str, str, NotifyFormat]:
    name = _name(service)
    takes_all = name in _MAIL or name in _WEBHOOKS
    # An address can overrule this preference with ?format=.
    form = service.resolve_format(NotifyFormat.HTML if name in _MAIL else NotifyFormat.TEXT)
    as_page = as_mail if name in _MAIL else as_html
    if takes_all and form == NotifyFormat.HTML and (page := as_page(message)):
        return message.title, page, NotifyFormat.HTML
    title, text = as_text(message)
    if takes_all or service.overflow_mode == OverflowMode.SPLIT:
        return title, text, NotifyFormat.TEXT
    limit = _BYTE_LIMITS.get(name, service.body_maxlen)
    size: Callable[[str], int] = _bytes if name in _BYTE_LIMITS else _utf16_units
    title = one_line(title, service.title_maxlen if service.title_maxlen > 0 else limit // 4)
    if service.overflow_amalgamate_title or service.title_maxlen <= 0:
        limit -= size(title) + 16  # and the markup that joins the two
    if service.body_max_line_count > 0:
        text = one_line(text)
    whole_at = message.report.path if message.report else None
    return title, fitted(text, limit, size, whole_at, message.language), NotifyFormat.TEXT


def _name(service: NotifyBase) -> str:
    return type(service).__module__.removeprefix("apprise.plugins.").partition(".")[0]


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def _utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
