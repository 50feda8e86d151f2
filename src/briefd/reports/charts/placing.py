"""The charts that one report asks for: what is wrong with them, and putting them in its place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape

from briefd.core.facts import Fact
from briefd.core.items import digest
from briefd.core.language_words import wording
from briefd.reports.charts import values
from briefd.reports.charts.blocks import Block, blocks_in_markdown, blocks_in_page
from briefd.reports.charts.chart import Chart, Series
from briefd.reports.charts.figure import DATA_ATTRIBUTE, figure
from briefd.reports.charts.request import BadChart, read_request
from briefd.reports.charts.tables import Tables
from briefd.reports.formats import Format
from briefd.reports.layout import inline, remark

MOST_CHARTS = 8
_SHOWN_AS: dict[Format, Callable[[Chart], str]] = {Format.HTML: figure, Format.MARKDOWN: values.as_markdown}
_BLANK = Chart(False, "", "x", ["x"], [Series("y", ["1"])])
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


@dataclass(frozen=True)
class Asked:
    block: Block
    # One of the two is set.
    chart: Chart | None = None
    fault: str | None = None


@dataclass(frozen=True)
class Charts:
    tables: Tables
    # Of the report, which is prose.
    name: str
    is_file: bool
    language: str | None

    @property
    def is_own_page(self) -> bool:
        return self.is_file and Format.of(self.name) is Format.HTML

    @property
    def example(self) -> str:
        keys = "type: bar or line\ntable: its name\nx: a column\ny: one or more number columns\ntitle: what it shows"
        return f'<pre class="chart">\n{keys}\n</pre>' if self.is_own_page else f"```chart\n{keys}\n```"

    @property
    def _note(self) -> str:
        """In the place of a chart that is left out."""
        missing = wording(self.language).say("chart_left_out")
        if self.is_own_page:
            return f"<p><i>{missing}</i></p>"
        return missing if Format.of(self.name) is Format.TEXT else remark(missing)

    def asked_in(self, text: str) -> list[Asked]:
        """Where no table was read, code that draws is the model's own affair."""
        blocks = blocks_in_page(text) if self.is_own_page else blocks_in_markdown(text)
        ours = [block for block in blocks if self.tables or block.is_labelled]
        return [self._judged(block, number) for number, block in enumerate(ours, 1)]

    def faults(self, text: str) -> list[str]:
        asked = self.asked_in(text)[: MOST_CHARTS + 1]
        return [
            f"Chart {number} cannot be drawn. {each.fault}"
            for number, each in enumerate(asked, 1)
            if each.fault
        ]

    def problems(self, text: str) -> list[str]:
        """A bad chart is left out, and keeps a report back only if that would leave nothing."""
        if self.is_own_page and DATA_ATTRIBUTE in text:
            return [f"{self.name} copies a chart from an earlier report. Remove that <figure>."]
        is_all_lost = not self._replaced(text, lambda chart: "chart" if chart else "").strip()
        return self.faults(text) if is_all_lost else []

    def with_titles_only(self, text: str) -> str:
        """For the checks, since a title is all that the model says in a block."""
        spell = (lambda title: f"<p>{escape(title)}</p>") if self.is_own_page else inline
        return self._replaced(text, lambda chart: spell(chart.title) if chart else "")

    def as_checked(self, text: str) -> str:
        """With the markup that will be published, since a block may stand where that changes what follows it.

        The table's own words are left out. They are escaped, and a shortened address is no invented link.
        """
        if not self.is_own_page:
            return self.with_titles_only(text)
        return self._replaced(
            text, lambda chart: figure(replace(_BLANK, title=chart.title)) if chart else self._note
        )

    def left_out(self, text: str) -> str:
        return self._replaced(text, lambda _: "")

    def placed(self, text: str, lay_out: Callable[[str], str], unsupported: Sequence[Fact] = ()) -> str:
        """`lay_out` makes the report of the text."""
        form = Format.of(self.name)
        if form is Format.HTML and not self.is_file:
            return self._on_our_page(text, lay_out, unsupported)
        shown = _SHOWN_AS.get(form, values.as_text)
        return lay_out(self._replaced(text, lambda chart: shown(chart) if chart else self._note))

    def _on_our_page(self, text: str, lay_out: Callable[[str], str], marks: Sequence[Fact]) -> str:
        """Laying out escapes all HTML, so a word that no text can hold keeps each figure's place."""
        figures: dict[str, str] = {}

        def stand_in(chart: Chart | None) -> str:
            if not chart:
                return self._note
            word = digest(text, str(len(figures))).translate(_DIGITS_AS_LETTERS)
            figures[word] = figure(chart, marks)
            return word

        page = lay_out(self._replaced(text, stand_in))
        words = "|".join(figures)
        place = re.compile(f"<p>({words})</p>|({words})")
        return place.sub(lambda found: figures[found[1] or found[2]], page) if figures else page

    def _judged(self, block: Block, number: int) -> Asked:
        if not self.tables:
            return Asked(block, fault="This run read no table of numbers. Remove the block.")
        if number > MOST_CHARTS:
            return Asked(block, fault=f"A report may have {MOST_CHARTS} charts. Remove the rest.")
        if block.is_code:
            how = f"Replace it with a block that holds no values:\n{self.example}"
            tables = " ".join(self.tables.listed())
            return Asked(block, fault=f"The reader would see its code. {how}\nThe tables are: {tables}")
        try:
            return Asked(block, self.tables.chart(read_request(block.content), self.language))
        except BadChart as fault:
            return Asked(block, fault=str(fault))

    def _replaced(self, text: str, shown: Callable[[Chart | None], str]) -> str:
        """In Markdown, each replacement is a paragraph of its own."""
        parts, position = [], 0
        for asked in self.asked_in(text):
            parts += [text[position : asked.block.start], shown(asked.chart)]
            position = asked.block.end
        parts.append(text[position:])
        if self.is_own_page or len(parts) == 1:
            return "".join(parts)
        return "\n\n".join(filter(None, (part.strip("\r\n") for part in parts))) + "\n"
