"""The pieces of a drawing, as SVG. They need no style sheet, and suit a light page and a dark one alike."""

from dataclasses import dataclass, field
from html import escape

from briefd.reports.charts.lettering import shortened, width_of


@dataclass(frozen=True)
class Look:
    """What tells a series from the others, with its colour and without."""

    colour: str
    # A path in a tile of 6 by 6, which is drawn over a tint. None is a solid fill.
    hatching: str | None
    dashes: str
    # A path from the point that it marks.
    marker: str


LOOKS = (
    Look("#c8552f", None, "none", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"),
    Look("#3585ab", "M-1 1l2-2M0 6l6-6M5 7l2-2", "7 4", "m-3.2-3.2h6.4v6.4h-6.4z"),
    Look("#a5811a", "", "2 4", "m0-4.5l4.3 7.5h-8.6z"),
    Look("#479063", "M2.2 3h1.6", "10 4 2 4", "m0-4.6l4.6 4.6l-4.6 4.6l-4.6-4.6z"),
    Look("#9a6cc0", "M-1 5l2 2M0 0l6 6M5-1l2 2", "14 5", "m0 4.5l4.3-7.5h-8.6z"),
    Look("#857e73", "M0 3h6M3 0v6", "4 4", "m-1.4-4h2.8v2.6h2.6v2.8h-2.6v2.6h-2.8v-2.6h-2.6v-2.8h2.6z"),
)
_LEGEND_ROW = 22


@dataclass
class Canvas:
    width: int
    # Keeps its patterns apart from those of the page's other drawings.
    name: str
    height: float = 0
    _parts: list[str] = field(default_factory=list)
    _patterns: dict[Look, str] = field(default_factory=dict)

    @property
    def svg(self) -> str:
        return "".join([*self._patterns.values(), *self._parts])

    def text(self, x: float, y: float, words: str, anchor: str = "start", *, is_faint: bool = False) -> None:
        """`y` is the middle of the line."""
        faint = ' opacity=".72"' if is_faint else ""
        self._parts.append(
            f'<text x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="{anchor}"{faint}>{escape(words)}</text>'
        )

    def rule(self, x1: float, y1: float, x2: float, y2: float, *, is_strong: bool = False) -> None:
        path = f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"
        self._parts.append(f'<path d="{path}" stroke="currentColor" opacity="{0.6 if is_strong else 0.12}"/>')

    def bar(self, xs: tuple[float, float], ys: tuple[float, float], look: Look) -> None:
        (left, right), (top, bottom) = sorted(xs), sorted(ys)
        box = f'x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" height="{bottom - top:.1f}"'
        self._parts.append(f"<rect {box} {self._paint(look)}/>")

    def line(self, points: list[tuple[float, float]], look: Look) -> None:
        spelled = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._parts.append(
            f'<polyline points="{spelled}" fill="none" stroke="{look.colour}" stroke-width="2" '
            f'stroke-linejoin="round" stroke-dasharray="{look.dashes}"/>'
        )

    def markers(self, points: list[tuple[float, float]], look: Look) -> None:
        if points:
            path = "".join(f"M{x:.1f} {y:.1f}{look.marker}" for x, y in points)
            self._parts.append(f'<path d="{path}" fill="{look.colour}"/>')

    def legend(self, names: list[str], *, of_lines: bool) -> None:
        """At the top. One series needs none, since the caption names it."""
        if len(names) == 1:
            return
        sample = 34 if of_lines else 18
        x, y = 1.0, 9
        for name, look in zip(names, LOOKS, strict=False):
            words = shortened(name, self.width - sample - 8)
            if x > 1 and x + sample + 7 + width_of(words) > self.width:
                x, y = 1, y + _LEGEND_ROW
            if of_lines:
                self.line([(x, y), (x + sample, y)], look)
                self.markers([(x + sample / 2, y)], look)
            else:
                self.bar((x, x + sample), (y - 6, y + 6), look)
            self.text(x + sample + 7, y, words)
            x += sample + width_of(words) + 24
        self.height = y + 19

    def _paint(self, look: Look) -> str:
        if look.hatching is None:
            return f'fill="{look.colour}"'
        name = f"{self.name}-{LOOKS.index(look)}"
        self._patterns[look] = (
            f'<pattern id="{name}" width="6" height="6" patternUnits="userSpaceOnUse">'
            f'<path d="M0 0h6v6H0z" fill="{look.colour}" opacity=".25"/>'
            f'<path d="M0 0{look.hatching}" stroke="{look.colour}" stroke-width="1.5"/></pattern>'
        )
        return f'fill="url(#{name})" stroke="{look.colour}"'


def visible_end(start: float, end: float) -> float:
    """A bar of a value that is small, but not zero, must not vanish."""
    if end == start or abs(end - start) >= 1:
        return end
    return start + 1 if end > start else start - 1
