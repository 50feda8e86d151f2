"""Sending through Apprise. Everything here blocks, and it is slow to import."""

import re
from collections.abc import Callable
from email.errors import MessageError
from functools import partial
from urllib.parse import parse_qs

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, OverflowMode
from apprise.attachment.memory import AttachMemory
from apprise.conversion.format import CONVERTERS, convert_between
from apprise.exception import AppriseException

from briefd.core.text import one_line
from briefd.delivery import answers, faults
from briefd.delivery.bodies import as_html, as_text, fitted
from briefd.delivery.chat.composing import compose
from briefd.delivery.chat.markup import PLAIN
from briefd.delivery.chat.outline import outline
from briefd.delivery.chat.rules import Rules, rules_of, utf8_bytes, utf16_units
from briefd.delivery.common_services import common_service
from briefd.delivery.mail import as_mail
from briefd.delivery.mail_charts import text_part
from briefd.delivery.message import Outgoing, Undelivered
from briefd.delivery.witness import seen, watch

Step = Callable[[], Undelivered | None]

# Services go by the name of their module in `apprise.plugins`.
_MAIL = {
    *("email", "acs", "brevo", "groundmail", "mailersend", "mailgun", "office365", "postmark"),
    *("resend", "sendgrid", "sendpulse", "ses", "smtp2go", "sparkpost"),
}
_WEBHOOKS = {"custom_json", "custom_form", "custom_xml"}
# Apprise counts characters, but these count bytes, and a Chinese character takes three. Matrix may get the text twice.
_BYTE_LIMITS = {"bark": 3000, "matrix": 15_000}
# Where an error's number is not under `errcode`.
_CODE_KEYS = dict.fromkeys(("feishu", "lark", "bark"), "code")
# By `?overflow=`. Twenty is what the strictest services take in a minute.
_MOST_PARTS = {OverflowMode.UPSTREAM: 20, OverflowMode.SPLIT: 100, OverflowMode.TRUNCATE: 1}
# A service with a smaller limit is for short notices, as SMS is, and gets one message unless more are asked for.
_ROOM_FOR_A_STORY = 1000
# Apprise's own 4 s would turn every slow answer into an unknown outcome and a repeat.
_READ_TIMEOUT = 15.0
_TELEGRAM_PAUSE = 1.1
# Some services answer with a code of their own that starts with the status, such as ntfy's 40301.
_STATUS = re.compile(r"\b(?:error|status|code)[=: ]+([345]\d\d)", re.IGNORECASE)
_ASSET = AppriseAsset(app_id="briefd", app_desc="briefd", image_url_mask="", image_url_logo="")
# Apprise makes a mail's text part from its HTML, and by itself it leaves out the links.
CONVERTERS[NotifyFormat.HTML, NotifyFormat.TEXT] = text_part


def open_service(address: str) -> NotifyBase | Undelivered:
    seen.reset()
    try:
        service = common_service(address, _ASSET) or Apprise.instantiate(address, asset=_ASSET)
    except ValueError as error:
        service, seen.complaint = None, str(error)
    if service is not None and (_name(service) != "email" or getattr(service, "targets", None)):
        return service
    complaint = faults.scrubbed(seen.complaint, address)
    return Undelivered(
        f"Apprise cannot use this address{complaint and f' ({complaint})'}. Write one such as "
        "ntfys://HOST/TOPIC, mailtos://USER:PASSWORD@HOST or, for a webhook, jsons://HOST/PATH.",
        permanent=True,
    )


def prepare(address: str, message: Outgoing) -> list[Step] | Undelivered:
    """A step for each part in which the message goes."""
    service = open_service(address)
    if isinstance(service, Undelivered):
        return service
    watch(service)
    name, options = _name(service), parse_qs(address.partition("?")[2].lower())
    if "rto" not in options:
        service.socket_read_timeout = max(service.socket_read_timeout, _READ_TIMEOUT)
    if name == "telegram":
        service.request_rate_per_sec = _TELEGRAM_PAUSE
    if name == "discord" and "fields" not in options:
        vars(service)["fields"] = False  # or each story of an embed would be shown as code
    is_split = service.overflow_mode == OverflowMode.SPLIT
    # With a template, the owner has said what the service gets.
    rules = (
        None
        if "template" in options
        else rules_of(name, options.get("format", [None])[0], is_split_by_request=is_split)
    )
    if not rules:
        return [
            partial(_attempt, service, address, None, send) for send in _through_apprise(service, message)
        ]
    parts = compose(message, rules, _MOST_PARTS[service.overflow_mode])
    # Past `notify`, which would convert and cut the text again.
    send = partial(service.send, body_format=rules.form, body_passthrough=False)
    return [
        partial(_attempt, service, address, rules, partial(send, part.text, part.title)) for part in parts
    ]


def _through_apprise(service: NotifyBase, message: Outgoing) -> list[Callable[[], bool]]:
    notify = partial(service.notify, body_format=NotifyFormat.TEXT, overflow=OverflowMode.UPSTREAM)
    name = _name(service)
    if name not in _MAIL | _WEBHOOKS:
        return [partial(notify, title=title, body=text) for title, text in _as_plain_parts(service, message)]
    # An address can overrule this preference with ?format=.
    form = service.resolve_format(NotifyFormat.HTML if name in _MAIL else NotifyFormat.TEXT)
    if form == NotifyFormat.HTML and (send := _as_page(service, message)):
        return [send]
    title, text = as_text(message)
    return [
        partial(
            service.notify, title=message.marked(one_line(title)), body=text, body_format=NotifyFormat.TEXT
        )
    ]


def _as_page(service: NotifyBase, message: Outgoing) -> Callable[[], bool] | None:
    name = _name(service)
    send = partial(
        service.notify, title=message.marked(one_line(message.title)), body_format=NotifyFormat.HTML
    )
    if name not in _MAIL:
        page = as_html(message)
        return partial(send, body=page) if page else None
    # Of Apprise's mail services, only SMTP can show an attachment within the page.
    mail = as_mail(message, takes_pictures=name == "email")
    if not mail:
        return None
    attachments = [
        AttachMemory(content=png, name=file, mimetype="image/png")  # type: ignore[no-untyped-call]
        for file, png in mail.pictures.items()
    ]
    if attachments:
        vars(service)["inline"] = True
    return partial(send, body=mail.html, attach=attachments or None)


def _as_plain_parts(service: NotifyBase, message: Outgoing) -> list[tuple[str, str]]:
    name, form = _name(service), service.resolve_format(NotifyFormat.TEXT)
    limit = _BYTE_LIMITS.get(name, service.body_maxlen) - 16  # for the markup that may join title and text

    def size(text: str) -> int:
        sent = convert_between(NotifyFormat.TEXT, form, text)  # type: ignore[no-untyped-call]
        return utf8_bytes(sent) if name in _BYTE_LIMITS else utf16_units(sent)

    takes_stories = limit >= _ROOM_FOR_A_STORY and service.body_max_line_count <= 0
    if takes_stories or service.overflow_mode == OverflowMode.SPLIT:
        rules = Rules(PLAIN, limit, size, has_a_title_field=True)
        return [
            (part.title, part.text) for part in compose(message, rules, _MOST_PARTS[service.overflow_mode])
        ]
    title, lines = outline(message)
    title = one_line(
        PLAIN.escape(message.marked(title)), service.title_maxlen if service.title_maxlen > 0 else limit // 4
    )
    if service.overflow_amalgamate_title or service.title_maxlen <= 0:
        limit -= size(title)
    text = one_line(PLAIN.write(lines)) if service.body_max_line_count > 0 else PLAIN.write(lines)
    whole_at = message.report.path if message.report else None
    return [(title, fitted(text, limit, size, whole_at, message.language))]


def _attempt(
    service: NotifyBase, address: str, rules: Rules | None, send: Callable[[], bool]
) -> Undelivered | None:
    seen.reset(partial(rules.amend, service) if rules and rules.amend else None)
    try:
        is_taken = send()
    except OSError as error:
        return faults.from_error(error, address)
    except (AppriseException, MessageError, ValueError, TypeError, LookupError, AttributeError) as error:
        return Undelivered(f"Apprise failed: {faults.scrubbed(repr(error), address)}")
    code_key = _CODE_KEYS.get(_name(service), "errcode")
    # A plugin that succeeded may have got over an earlier error, as by logging in again.
    judged = [each for each in seen.answers if each.status < 300] if is_taken else seen.answers[::-1]
    refusals = (answers.refusal_in(answer, address, code_key=code_key) for answer in judged)
    if is_taken and rules and any(each.body.lstrip().startswith(b"<") for each in judged):
        return Undelivered("A web page answered in place of the service. Check the network and its proxy.")
    if is_taken:
        return next(filter(None, refusals), None)
    if seen.error:
        return faults.from_error(seen.error, address)
    return next(filter(None, refusals), None) or _from_complaint(seen.complaint, address)


def _from_complaint(complaint: str, address: str) -> Undelivered:
    if status := _STATUS.search(complaint):
        return answers.from_status(int(status[1]))
    return Undelivered(
        faults.scrubbed(complaint, address) or "The service did not take it, and gave no reason."
    )


def _name(service: NotifyBase) -> str:
    return type(service).__module__.removeprefix("apprise.plugins.").partition(".")[0]
