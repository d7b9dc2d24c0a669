"""The two papers' own figures."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats
from genequorum.plots.averaging import ERROR_LABELS
from genequorum.plots.style import BLUE, GREY, VERMILION, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HIGHLIGHTED = 10


def plot_direct_and_approximated(curves: pd.DataFrame, ax: "Axes | None" = None) -> "Axes":
    """Jacobovic's Figure 2 from a table of ``simulate_overlap``, with bars of one sd."""
    ax = axes(ax, "Samples", "Share of the informative genes listed")
    for arm, style, colour, label in (
        ("direct", "o-", BLUE, "Direct simulation"),
        ("approximated", "s--", VERMILION, "Gaussian approximation"),
    ):
        ax.errorbar(
            curves["n"], curves[arm], curves[f"{arm}_sd"], fmt=style, color=colour, label=label
        )
    ax.axhline(0.5, color=GREY, linewidth=1, linestyle=":")
    ax.set_ylim(0, 1)
    ax.legend(frameon=False, loc="upper left")
    return ax


def plot_deviance_ranking(deviance: Floats, null: float, ax: "Axes | None" = None) -> "Axes":
    """Each gene's deviance, the best first, below that of a fixed probability."""
    ax = axes(ax, "Rank of the gene", "Deviance (−2 log L) on the training samples")
    ranks = np.arange(1, len(deviance) + 1)
    ax.plot(ranks, deviance, "o-", color=BLUE, markersize=4, markevery=slice(_HIGHLIGHTED))
    ax.axhline(null, color=GREY, linewidth=1, linestyle=":", label="No gene")
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(frameon=False, loc="lower right")
    return ax


def plot_test_against_train(
    train: pd.Series, test: pd.Series, error: str, ax: "Axes | None" = None
) -> "Axes":
    """The errors of single-gene models, which come in order of rank."""
    ax = axes(
        ax, f"{ERROR_LABELS[error]}, training samples", f"{ERROR_LABELS[error]}, test samples"
    )
    for rows, colour, alpha, label in (
        (slice(_HIGHLIGHTED, None), BLUE, 0.35, f"Genes {_HIGHLIGHTED + 1} to {len(train)}"),
        (slice(_HIGHLIGHTED), VERMILION, 1.0, f"The best {_HIGHLIGHTED} genes"),
    ):
        ax.scatter(train.iloc[rows], test.iloc[rows], 18, colour, alpha=alpha, label=label)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=1, linestyle=":", label="Equal errors")
    ax.legend(frameon=False, loc="upper left")
    return ax
