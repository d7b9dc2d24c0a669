"""Figures for comparing and averaging logistic models."""

from collections.abc import Mapping
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genequorum.plots.style import BLUE, ORANGE, SERIES, axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ERROR_LABELS = {"mse": "Mean squared error", "error_rate": "Share misclassified"}


def plot_criteria(table: pd.DataFrame, ax: "Axes | None" = None) -> "Axes":
    """Each model's ``delta_aic`` and ``delta_bic``, in the table's order from the top."""
    ax = axes(ax, "Distance from the best model (lower is better)", "")
    rows = np.arange(len(table))
    ax.plot(table["delta_aic"], rows - 0.1, "s", color=ORANGE, label="AIC")
    ax.plot(table["delta_bic"], rows + 0.1, "o", color=BLUE, label="BIC")
    ax.set_yticks(rows, [literal(shorten(name, 40, placeholder=" …")) for name in table.index])
    ax.set_ylim(len(table) - 0.5, -0.5)
    ax.legend(frameon=False)
    return ax


def plot_error_curves(
    curves: Mapping[str, pd.DataFrame], error: str, ax: "Axes | None" = None
) -> "Axes":
    """One line per weighting scheme, from tables indexed by the number of models."""
    ax = axes(ax, "Single-gene models averaged", ERROR_LABELS[error])
    for (scheme, curve), colour, style in zip(
        curves.items(), SERIES, ("-", "--", ":"), strict=False
    ):
        ax.plot(curve.index, curve[error], style, color=colour, label=f"{scheme} weights")
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False)
    return ax
