"""A chart as a PNG, with every letter or not at all."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from briefd.core.text import one_line
from briefd.reports.charts.chart import Chart
from briefd.reports.charts.drawing import draw
from briefd.reports.charts.lettering import SIZE, is_wide
from briefd.reports.charts.shapes import Canvas

# A process of its own, which takes the fonts' memory with it.
_RASTERIZER = (sys.executable, "-P", "-m", "briefd.delivery.rasterizing")
_SECONDS = 20
# One picture has to do for a phone and for a desk.
_WIDTH = 360
_MARGIN = 12
_LATIN_FONTS = "Helvetica Neue, Segoe UI, Arial, Liberation Sans, Noto Sans, DejaVu Sans, Roboto, FreeSans"
# resvg takes the first that is installed, and for a letter that it lacks, any font that has it.
_CJK_FONTS = {
    "[\u3040-\u30ff]": "Noto Sans CJK JP, Hiragino Sans, Yu Gothic",
    "[\uac00-\ud7af]": "Noto Sans CJK KR, Apple SD Gothic Neo, Malgun Gothic",
    "[\u3000-\u9fff\uff00-\uffef]": "Noto Sans CJK SC, PingFang SC, Microsoft YaHei, WenQuanYi Micro Hei",
}
# resvg has no other way to say so.
_NO_FONT = "No match for"
_NO_GLYPH = re.compile(r"No fonts with a .{1,4}/U\+([0-9A-F]+)")
_FIRST_EMOJI = "\U0001f000"


class NoPicture(Exception):
    """Its message tells the owner why."""


def picture_of(chart: Chart) -> bytes:
    return _png(draw(chart, _WIDTH))


def try_letters(text: str) -> None:
    """Raises `NoPicture` if a chart with this text could not be drawn."""
    canvas = Canvas(_WIDTH, "trial", height=SIZE)
    canvas.text(0, 0, one_line(text))
    _png(canvas)


def _png(canvas: Canvas) -> bytes:
    with TemporaryDirectory(prefix="briefd-chart-") as folder:
        file = Path(folder, "chart.png")
        warnings = _rasterize(_document(canvas), file)
        if _NO_FONT in warnings:
            has_cjk = any(map(is_wide, canvas.svg))
            fonts = (
                "Noto Sans CJK (on Debian, fonts-noto-cjk)"
                if has_cjk
                else "DejaVu (on Debian, fonts-dejavu-core)"
            )
            raise NoPicture(f"This machine has no font to draw with. Install {fonts}.")
        if missing := [chr(int(code, 16)) for code in _NO_GLYPH.findall(warnings)]:
            letters = one_line("".join(dict.fromkeys(missing)), 12)
            fonts = " and ".join(dict.fromkeys(map(_font_for, missing)))
            raise NoPicture(f"No font on this machine has “{letters}”. Install {fonts}.")
        return file.read_bytes()


def _rasterize(document: str, file: Path) -> str:
    try:
        done = subprocess.run(
            [*_RASTERIZER, file], input=document.encode(), capture_output=True, timeout=_SECONDS
        )
    except (subprocess.TimeoutExpired, OSError) as error:
        raise NoPicture(f"Drawing failed: {error}") from error
    output = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode:
        last_line = one_line(output.strip().rpartition("\n")[2], 200)
        raise NoPicture(f"Drawing failed: {last_line or f'exit code {done.returncode}'}")
    return output


def _document(canvas: Canvas) -> str:
    """On a light ground of its own, since a mail client may put it on any colour."""
    content, width, height = canvas.svg, canvas.width + 2 * _MARGIN, round(canvas.height) + 2 * _MARGIN
    cjk_fonts = [fonts for letters, fonts in _CJK_FONTS.items() if re.search(letters, content)]
    fonts = ", ".join([*cjk_fonts, _LATIN_FONTS, *_CJK_FONTS.values(), "sans-serif"])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" color="#24211d" '
        f'fill="currentColor" font-family="{fonts}" font-size="{SIZE}">'
        f'<rect width="{width}" height="{height}" fill="#fff"/>'
        f'<g transform="translate({_MARGIN} {_MARGIN})">{content}</g></svg>'
    )


def _font_for(letter: str) -> str:
    if letter >= _FIRST_EMOJI:
        return "Noto Color Emoji (on Debian, fonts-noto-color-emoji)"
    return (
        "Noto Sans CJK (on Debian, fonts-noto-cjk)"
        if is_wide(letter)
        else "Noto Sans (on Debian, fonts-noto-core)"
    )
