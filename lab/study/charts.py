"""Win rates and distributions, in matplotlib."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lab.draw.fonts import families, printable
from lab.draw.painter import exporting
from lab.draw.styles import INK
from lab.study.effects import Effect, Response
from lab.study.findings import MEASURES, Finding

WIDTH_INCHES = 9.5
BACKGROUND, FAINT, RULE = "#fbf8ef", "#6f6556", "#d6ccb4"
# A name with dollar signs is not mathematics.
TEXT: dict[str, Any] = {"color": INK, "parse_math": False, "size": 9.5, "family": families()}
_RISE, _FALL = "#0b6b50", "#a8551c"
_MOST_BINS = 24
_MOST_PIXELS = 16_000


class Chart(Figure):
    """A figure that shows itself as a cell's value, without pyplot."""

    def __init__(self, height: float, width: float = WIDTH_INCHES) -> None:
        super().__init__(figsize=(width, height), facecolor=BACKGROUND, layout="constrained")

    def png(self, dpi: float = 150) -> bytes:
        buffer = io.BytesIO()
        with exporting():
            self.savefig(buffer, format="png", dpi=min(dpi, _MOST_PIXELS / self.get_figheight()))
        return buffer.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": round(self.get_figwidth() * 96)}


def bins(values: Sequence[int]) -> Any:
    """Edges of equal bins, each of a whole number of values."""
    low, high = min(values), max(values)
    width = -(-(high - low + 1) // _MOST_BINS)
    return np.arange(low, high + width + 1, width) - 0.5


def _plain(axes: Any, labels: Sequence[str], heights: Any, width: int = 30) -> None:
    axes.set_facecolor(BACKGROUND)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(RULE)
    axes.tick_params(length=0, labelcolor=FAINT, labelsize=9)
    axes.set_yticks(
        heights, [textwrap.fill(printable(label), width, max_lines=3) for label in labels], **TEXT
    )
    axes.grid(axis="x", color=RULE, lw=0.5)
    axes.set_axisbelow(True)


def _key(chart: Chart, findings: Sequence[Finding], axes: Any) -> None:
    sides = {side: record for each in findings for side, record in each.sides.items()}
    marks = [axes.plot([], [], "s", color=record.colour)[0] for record in sides.values()]
    key = chart.legend(marks, ["-"] * len(marks), loc="outside upper right", ncols=len(marks), frameon=False)
    for text, record in zip(key.get_texts(), sides.values(), strict=True):
        text.set(text=printable(record.name), **TEXT)


def wins(findings: Sequence[Finding]) -> Chart:
    chart = Chart(0.95 + 0.62 * len(findings))
    axes = chart.subplots()
    for row, each in enumerate(findings):
        for y, (side, record) in zip((row - 0.19, row + 0.19), each.sides.items(), strict=True):
            rate, low, high = each.rate(side)
            axes.barh(y, rate, 0.34, color=record.colour, alpha=0.8)
            axes.errorbar(rate, y, xerr=[[rate - low], [high - rate]], color=INK, capsize=3, lw=1.1)
            axes.text(1.02, y, f"{rate:.0%}  ({low:.0%} to {high:.0%})", va="center", **TEXT)
    _plain(axes, [each.case.label for each in findings], range(len(findings)))
    axes.set(xlim=(0, 1.003), ylim=(len(findings) - 0.5, -0.5), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Games won, with 95% confidence intervals", **TEXT)
    _key(chart, findings, axes)
    return chart


def ranking(found: Sequence[Effect], response: Response) -> Chart:
    """Effects that chance could explain are pale."""
    chart = Chart(0.8 + 0.42 * len(found))
    axes, scale = chart.subplots(), 100 if response.is_rate else 1
    for row, each in enumerate(found):
        value, low, high = (part * scale for part in each.change)
        axes.barh(
            row, value, 0.6, color=_RISE if value > 0 else _FALL, alpha=0.8 if each.change.clear else 0.3
        )
        axes.errorbar(value, row, xerr=[[value - low], [high - value]], color=INK, capsize=3, lw=1.1)
        words = "{}  ({} to {})".format(*map(response.spoken, each.change))
        axes.text(1.02, row, words, va="center", transform=axes.get_yaxis_transform(), **TEXT)
    _plain(axes, [each.label for each in found], range(len(found)), 52)
    axes.axvline(0, color=INK, lw=0.8)
    axes.set(ylim=(len(found) - 0.5, -0.5))
    unit = ", in points" * response.is_rate
    axes.set_xlabel(f"{printable(response.title)}: the change{unit}, with 95% intervals", **TEXT)
    return chart


def chances(moments: Sequence[Finding]) -> Chart:
    chart = Chart(3.6)
    axes, times = chart.subplots(), [each.case.moment or 0 for each in moments]
    for side, record in moments[0].sides.items():
        rates, lows, highs = zip(*(each.rate(side) for each in moments), strict=True)
        axes.fill_between(times, lows, highs, color=record.colour, alpha=0.15, lw=0)
        axes.plot(times, rates, "o-", color=record.colour, lw=2, ms=4, clip_on=False)
    _plain(axes, ["0%", "50%", "100%"], [0, 0.5, 1])
    apart = len(moments) // 13 + 1
    axes.set_xticks(times[::apart], [each.case.title for each in moments[::apart]])
    axes.axhline(0.5, color=RULE, lw=0.8)
    axes.set(ylim=(0, 1))
    axes.set_xlabel("The chance of winning from each moment, with 95% intervals", **TEXT)
    _key(chart, moments, axes)
    return chart


def distributions(findings: Sequence[Finding]) -> Chart:
    """For each case, one side's histogram stands on a line and the other's hangs from it."""
    chart = Chart(0.95 + 0.85 * len(findings))
    for axes, (measure, title) in zip(chart.subplots(1, 2), MEASURES.items(), strict=True):
        edges = bins(
            [value for each in findings for side in each.sides for value in each.values(measure, side)]
        )
        shares = {
            (row, side): np.histogram(each.values(measure, side), edges)[0] / len(each.results)
            for row, each in enumerate(findings)
            for side in each.sides
        }
        scale = 0.45 / max(share.max() for share in shares.values())
        for row, each in enumerate(findings):
            axes.axhline(row, color=FAINT, lw=0.6)
            for way, (side, record) in zip((-1, 1), each.sides.items(), strict=True):
                tops = row + way * scale * shares[row, side]
                axes.stairs(tops, edges, baseline=row, fill=True, color=record.colour, alpha=0.8)
                average = np.mean(each.values(measure, side))
                axes.plot([average] * 2, [row, row + way * 0.45], color=INK, lw=1.1)
        _plain(axes, [each.case.label * (measure == "score") for each in findings], range(len(findings)))
        axes.set(ylim=(len(findings) - 0.5, -0.5))
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        axes.set_xlabel(f"{title} (a line marks the mean)", **TEXT)
    _key(chart, findings, axes)
    return chart
