"""Figures about sample size."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from genequorum.plots import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def overlap_curves(
    curves: dict[str, pd.DataFrame],
    unit: str,
    ylabel: str,
    target: float,
    pilot_n: int | None,
    ax: "Axes | None" = None,
) -> "Axes":
    """The first curve with its interval; any others dashed."""
    ax = style.axes(ax, unit.capitalize(), ylabel)
    for place, (label, curve) in enumerate(curves.items()):
        colour = style.SERIES[place]
        ax.plot(
            curve["n"], curve["overlap"], "--" if place else "-", color=colour, label=label, lw=2
        )
        if not place:
            ax.fill_between(curve["n"], curve["low"], curve["high"], color=colour, alpha=0.18, lw=0)
    ax.axhline(target, color=style.GREY, lw=0.8)
    _shares_against_size(ax, pilot_n)
    return ax


def power_curve(
    table: pd.DataFrame,
    unit: str,
    top: int,
    fdr: float,
    pilot_n: int | None,
    ax: "Axes | None" = None,
) -> "Axes":
    ax = style.axes(ax, unit.capitalize(), f"Share of the true top {top} found")
    ax.plot(
        table["n"], table["power"], color=style.BLUE, lw=2, label=f"Power at {fdr * 100:g}% FDR"
    )
    ax.fill_between(
        table["n"], table["power_low"], table["power_high"], color=style.BLUE, alpha=0.18, lw=0
    )
    _shares_against_size(ax, pilot_n)
    return ax


def sizes_by_length(
    table: pd.DataFrame, unit: str, pilot_n: int | None, ax: "Axes | None" = None
) -> "Axes":
    """Estimates with intervals. An open triangle is a lower bound; an arrow has no upper one."""
    ax = style.axes(ax, "Genes in the list", f"{unit.capitalize()} needed")
    numbers = table[["estimate", "low", "high"]].astype(float)
    ceiling = 1.5 * np.nanmax([*numbers.to_numpy().ravel(), pilot_n or 100])
    lengths = table["top"].unique()
    targets = table["target"].unique()
    for place, (target, marker) in enumerate(zip(targets, "osDPX*", strict=False)):
        estimate, low, high = numbers[table["target"] == target].to_numpy().T
        x = np.arange(len(lengths)) + 0.16 * (place - (len(targets) - 1) / 2)
        colour = style.SERIES[place]
        ax.vlines(x, low, np.where(np.isnan(high), ceiling, high), color=colour, alpha=0.55, lw=1.5)
        ax.plot(x, estimate, marker, color=colour, label=f"{target:.0%} overlap")
        ax.plot(x, np.where(np.isnan(estimate), low, np.nan), "^", color=colour, mfc="white")
        ax.plot(x, np.where(np.isnan(low), ceiling, np.nan), "x", color=colour)
        ax.plot(
            x,
            np.where(np.isnan(high) & ~np.isnan(low), ceiling, np.nan),
            marker=6,
            ls="",
            color=colour,
        )
    if pilot_n:
        ax.axhline(pilot_n, color=style.GREY, ls=":", label=f"Pilot ({pilot_n:,})")
    ax.set_xticks(np.arange(len(lengths)), [str(length) for length in lengths])
    ax.set_yscale("log")
    _plain_log_ticks(ax.yaxis)
    ax.legend(**style.LEGEND_ABOVE)
    return ax


def overlap_beside(
    observed: float,
    ranges: dict[str, tuple[float, float, float]],
    top: int,
    ax: "Axes | None" = None,
) -> "Axes":
    """An observed overlap against yardsticks, each given as low, middle and high."""
    ax = style.axes(ax, f"Top-{top} overlap", "")
    low, middle, high = np.array(list(ranges.values())).T
    ax.hlines(list(ranges), low, high, color=style.SKY, lw=10)
    ax.plot(middle, list(ranges), "o", color=style.BLUE)
    ax.axvline(observed, color=style.VERMILION, lw=2, label=f"Observed ({observed:.0%})")
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.7, len(ranges) - 0.3))
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.legend(frameon=False)
    return ax


def _shares_against_size(ax: "Axes", pilot_n: int | None) -> None:
    if pilot_n:
        ax.axvline(pilot_n, color=style.GREY, ls=":", label=f"Pilot ({pilot_n:,})")
    ax.set(xscale="log", ylim=(0, 1.02))
    ax.margins(x=0)
    _plain_log_ticks(ax.xaxis)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.legend(**style.LEGEND_ABOVE)


def _plain_log_ticks(axis: Any) -> None:
    from matplotlib import ticker

    low, high = axis.get_view_interval()
    steps = (1, 2, 5) if high / low < 400 else (1, 3) if high / low < 5000 else (1,)
    axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=20))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter("{x:,.0f}")
