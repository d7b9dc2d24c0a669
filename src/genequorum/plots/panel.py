"""Figures of a panel: its performance against size and against samples, and diagnostics."""

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

import pandas as pd

from genequorum.core.arrays import Floats
from genequorum.plots import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "steps": {"drawstyle": "steps-post"},
    "points": {"linestyle": "", "marker": "o", "markersize": 3.5, "alpha": 0.6},
    "marked": {"marker": "o"},
}


def plot_by_size(
    table: pd.DataFrame, metric: str, chance: float, marks: Mapping[str, float], ax: "Axes | None"
) -> "Axes":
    """``table`` is indexed by panel size; each mark is a vertical line at a size."""
    ax = _plot_band(table, "Genes in the panel", metric, chance, ax)
    ax.set_xscale("symlog", linthresh=1, linscale=0.25)
    largest = max([table.index.max(), *marks.values()])
    ticks = [tick for tick in (0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500) if tick <= largest]
    ax.set_xticks(ticks, [str(tick) for tick in ticks])
    ax.set_xlim(table.index.min() - 0.15, 1.1 * largest)
    ax.minorticks_off()
    # Dashes of different lengths keep marks at the same size from hiding one another.
    for i, ((label, size), colour) in enumerate(zip(marks.items(), cycle(style.SERIES[1:]))):
        text = f"{style.literal(label)}: {size:.3g}"
        ax.axvline(size, color=colour, linestyle=(i, (4, 2 * i)) if i else "-", label=text)
    ax.legend(fontsize="small", framealpha=0.9, edgecolor="none")
    return ax


def plot_learning_curve(
    table: pd.DataFrame, metric: str, chance: float, ax: "Axes | None"
) -> "Axes":
    """``table`` is indexed by the number of training samples."""
    ax = _plot_band(table, "Training samples", metric, chance, ax)
    ax.set_xlim(left=0)
    ax.legend(fontsize="small", frameon=False)
    return ax


def plot_series(
    series: list[tuple[Floats, Floats, str, str | None]],
    xlabel: str,
    ylabel: str,
    diagonal: bool,
    ax: "Axes | None",
) -> "Axes":
    """Draw each ``(x, y, style, label)``."""
    ax = style.axes(ax, style.literal(xlabel), style.literal(ylabel))
    for (x, y, kind, label), colour in zip(series, cycle(style.SERIES)):
        ax.plot(x, y, color=colour, label=label, **_STYLES[kind])
    if diagonal:
        start = float(series[0][0][0])
        ax.axline((start, start), slope=1, color=style.GREY, linestyle=":", linewidth=1)
    else:
        ax.set_ylim(0, 1.02)
        ax.legend(fontsize="small", frameon=False)
    return ax


def _plot_band(
    table: pd.DataFrame, xlabel: str, metric: str, chance: float, ax: "Axes | None"
) -> "Axes":
    ax = style.axes(ax, xlabel, f"{metric} on unseen samples")
    ax.fill_between(table.index, table["low"], table["high"], color=style.SKY, alpha=0.25, lw=0)
    ax.plot(table.index, table["estimate"], color=style.BLUE, marker="o", markersize=3.5)
    ax.axhline(chance, color=style.GREY, linestyle=":", linewidth=1, label="chance")
    return ax
