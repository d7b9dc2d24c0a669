"""Figures for the checks of the Gaussian model's assumptions."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.plots.style import BLUE, GREY, ORANGE, VERMILION, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BINS = 60
_TAIL_POINTS = 150


def plot_z_histogram(z: Floats, ax: "Axes | None" = None) -> "Axes":
    """The scores of all genes, under the normal curve of the same mean and spread."""
    ax = axes(ax, "Association with the outcome (z)", "Density of genes")
    edges = _edges(z.min(), z.max())
    _fill(ax, z, edges, BLUE, "Genes")
    grid, spread = np.linspace(edges[0], edges[-1], 300), z.std() or 1.0
    normal = np.exp(-(((grid - z.mean()) / spread) ** 2) / 2) / spread / np.sqrt(2 * np.pi)
    ax.plot(grid, normal, color=VERMILION, label="Normal curve")
    return _with_legend(ax)


def plot_z_quantiles(z: Floats, ax: "Axes | None" = None) -> "Axes":
    """A normal Q-Q plot, with every gene in the tails and a selection between them."""
    ax = axes(ax, "Normal quantile", "Association with the outcome (z)")
    ranks = np.arange(len(z))
    normal = special.ndtri((ranks + 0.5) / len(z))
    between = np.searchsorted(normal, np.linspace(normal[0], normal[-1], _TAIL_POINTS)[:-1])
    shown = np.unique(np.concatenate([ranks[:_TAIL_POINTS], between, ranks[-_TAIL_POINTS:]]))
    ax.plot(normal[shown], np.sort(z)[shown], ".", color=BLUE, markersize=4, label="Genes")
    ends = normal[[0, -1]]
    ax.plot(ends, z.mean() + z.std() * ends, color=VERMILION, linewidth=1, label="Normal line")
    return _with_legend(ax)


def plot_kurtosis(
    observed: float, gaussian: Floats, laplace: Floats | None, ax: "Axes | None" = None
) -> "Axes":
    """The study's kurtosis among those of resampled studies with known effects."""
    ax = axes(ax, "Excess kurtosis of z (weight of the tails)", "Density of resampled studies")
    resampled = [(gaussian, GREY, "With Gaussian effects")]
    if laplace is not None:
        resampled.append((laplace, ORANGE, "With heavy-tailed (Laplace) effects"))
    for values, colour, label in resampled:
        _fill(ax, values, _edges(values.min(), values.max(), _BINS // 3), colour, label)
    ax.axvline(observed, color=BLUE, linewidth=2, label="This study")
    return _with_legend(ax)


def plot_gene_correlations(correlations: Floats, df: int, ax: "Axes | None" = None) -> "Axes":
    """Correlations between random pairs of genes, whose residuals have ``df`` dimensions."""
    ax = axes(ax, "Correlation between two genes, apart from the outcome", "Density of pairs")
    df = max(df, 2)
    reach = min(float(np.abs(correlations).max(initial=4 / df**0.5)), 1.0)
    _fill(ax, correlations, _edges(-reach, reach), BLUE, "This study")
    grid = np.linspace(-reach, reach, 401)[1:-1]
    chance = (1 - grid**2) ** ((df - 3) / 2) / special.beta(0.5, (df - 1) / 2)
    ax.plot(grid, chance, color=GREY, label="Independent genes")
    return _with_legend(ax)


def plot_noise_variances(observed: Floats, permuted: Floats, ax: "Axes | None" = None) -> "Axes":
    """Genes' estimated noise, beside the estimates where the assumption is made to hold."""
    ax = axes(ax, "Estimated noise variance over that assumed", "Density of genes")
    edges = _edges(0, float(np.quantile(np.append(observed, permuted), 0.998)))
    _fill(ax, observed, edges, BLUE, "This study")
    ax.stairs(_density(permuted, edges), edges, color=GREY, linewidth=1.5, label="Samples shuffled")
    return _with_legend(ax)


def _edges(low: float, high: float, bins: int = _BINS) -> Floats:
    return np.linspace(low, max(high, low + 1e-6), bins + 1)


def _density(values: Floats, edges: Floats) -> Floats:
    return np.histogram(values, edges)[0] / np.diff(edges) / max(len(values), 1)


def _fill(ax: "Axes", values: Floats, edges: Floats, colour: str, label: str) -> None:
    ax.stairs(_density(values, edges), edges, fill=True, color=colour, alpha=0.55, label=label)


def _with_legend(ax: "Axes") -> "Axes":
    ax.legend(frameon=False)
    return ax
