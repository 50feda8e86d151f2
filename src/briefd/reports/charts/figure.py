"""A chart on a page: its caption, its drawing and its values. It brings its own styles, so any page can hold it."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape

from briefd.core.facts import Fact
from briefd.reports.charts.chart import Chart
from briefd.reports.charts.drawing import as_drawn, draw
from briefd.reports.charts.lettering import SIZE
from briefd.reports.charts.values import as_table, name_of
from briefd.reports.marks import marked

DATA_ATTRIBUTE = "data-briefd-chart"
_FIGURE = re.compile(
    rf'<figure class="briefd-chart" {DATA_ATTRIBUTE}="([^"]*+)"><figcaption>(.*?)</figcaption>.*?</figure>',
    re.DOTALL,
)
# The text of a page and of a phone are about so wide. One drawing, scaled down, would have tiny letters.
_WIDE, _NARROW = 612, 335
_FAINT = "font-size:13.5px;line-height:1.5;opacity:.78"
_STYLES = (
    ".briefd-chart{box-sizing:border-box;width:100%;max-width:760px;margin:28px 0;container-type:inline-size}"
    ".briefd-chart figcaption{margin-bottom:12px;break-after:avoid}"
    ".briefd-chart>svg{display:block;width:100%;height:auto;aspect-ratio:var(--wide);direction:ltr;"
    "font-variant-numeric:tabular-nums;break-inside:avoid}"
    ".briefd-chart svg{overflow:visible}"
    ".briefd-chart summary{margin-top:8px;font-size:13.5px;opacity:.78;cursor:pointer}"
    "@container (max-width:500px){.briefd-chart>svg{max-width:420px;aspect-ratio:var(--narrow)}"
    ".briefd-chart .briefd-wide{display:none}.briefd-chart .briefd-narrow{display:inline}}"
    "@media print{.briefd-chart{break-inside:avoid}.briefd-chart details:not([open]){display:none}}"
)


def figure(chart: Chart, unsupported: Sequence[Fact] = ()) -> str:
    """`unsupported` are marked in its title."""
    title, *subject = map(escape, chart.caption)
    if chart.title:
        in_title = [fact for fact in unsupported if fact.context.strip("… ") in chart.title]
        title = marked(title, in_title, chart.words.say("unsupported_mark"))
    below = "".join(f'<div style="{_FAINT}">{line}</div>' for line in subject)
    values = f"<details><summary>{chart.words.say('chart_values')}</summary>{as_table(chart)}</details>"
    return (
        f'<figure class="briefd-chart" {DATA_ATTRIBUTE}="{escape(chart.as_json())}">'
        f'<figcaption><div style="line-height:1.4"><b>{title}</b></div>{below}</figcaption>'
        f"{_drawings(chart)}{note_on_rows(chart)}{values}</figure>"
    )


def note_on_rows(chart: Chart) -> str:
    shown, total = len(as_drawn(chart).labels), len(chart.labels)
    note = chart.words.say("chart_largest", count=shown, total=total)
    return f'<div style="margin-top:8px;{_FAINT}">{note}</div>' if shown < total else ""


def charts_in(page: str) -> list[Chart]:
    return [Chart.from_json(unescape(found[1])) for found in _FIGURE.finditer(page)]


def with_charts_as(page: str, shown: Callable[[Chart], str]) -> str:
    """With other HTML below each chart's caption."""

    def replacement(found: re.Match[str]) -> str:
        content = shown(Chart.from_json(unescape(found[1])))
        return f'<div style="margin:28px 0"><div style="margin-bottom:10px">{found[2]}</div>{content}</div>'

    return _FIGURE.sub(replacement, page)


def with_charts_as_tables(page: str) -> str:
    return with_charts_as(page, as_table)


def _drawings(chart: Chart) -> str:
    wide, narrow = draw(chart, _WIDE), draw(chart, _NARROW)
    shapes = f"--wide:{_WIDE}/{wide.height:.0f};--narrow:{_NARROW}/{narrow.height:.0f}"
    return (
        f'<svg role="img" aria-label="{escape(name_of(chart))}" width="100%" height="{wide.height:.0f}" '
        f'style="{shapes}" font-size="{SIZE}" fill="currentColor"><style>{_STYLES}</style>'
        f'<svg class="briefd-wide" viewBox="0 0 {_WIDE} {wide.height:.0f}">{wide.svg}</svg>'
        f'<svg class="briefd-narrow" viewBox="0 0 {_NARROW} {narrow.height:.0f}" display="none">{narrow.svg}</svg>'
        "</svg>"
    )
