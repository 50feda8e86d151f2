"""A report as the HTML of a mail."""

import subprocess
import sys
from dataclasses import dataclass

from loguru import logger

from briefd.core.text import one_line
from briefd.delivery.mail_charts import with_pictures
from briefd.delivery.message import Outgoing
from briefd.reports.charts.figure import with_charts_as_tables
from briefd.reports.layout import lists_its_gaps, without_index_link
from briefd.reports.showing import as_page, with_note

# A process of its own, since a model's page can keep the inliner busy for minutes, or overflow its stack.
_INLINER = (sys.executable, "-P", "-m", "briefd.delivery.inlining")
_SECONDS = 20
_GMAIL_CLIPS_AT = 100_000


@dataclass(frozen=True)
class Mail:
    html: str
    # PNGs, by the names that follow `cid:` in it.
    pictures: dict[str, bytes]


def as_mail(message: Outgoing, *, takes_pictures: bool) -> Mail | None:
    """None if the message is no report that a page can show."""
    report = message.report
    if not (page := report and as_page(report.name, report.content, message.title, message.language)):
        return None
    page, pictures = with_pictures(page) if takes_pictures else (with_charts_as_tables(page), {})
    plain = with_note(without_index_link(page), "" if lists_its_gaps(page) else message.body).encode()
    inlined = _inlined(plain)
    # Gmail does read <style>, so the smaller page loses less there.
    return Mail((plain if len(inlined) > _GMAIL_CLIPS_AT else inlined).decode(), pictures)


def _inlined(page: bytes) -> bytes:
    try:
        return subprocess.run(_INLINER, input=page, capture_output=True, timeout=_SECONDS, check=True).stdout
    except subprocess.CalledProcessError as error:
        last_line = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        reason = one_line(last_line, 200) or f"exit code {error.returncode}"
    except subprocess.TimeoutExpired:
        reason = f"it took more than {_SECONDS} s"
    except OSError as error:
        reason = str(error)
    logger.warning("The mail goes with the page's styles as they are. Inlining them failed: {}", reason)
    return page
