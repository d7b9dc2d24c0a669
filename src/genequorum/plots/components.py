"""Samples on their first two principal components."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from genequorum.core.arrays import Floats, Ints
from genequorum.plots import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_VECTOR_POINTS = 1500


def plot_components(
    scores: Floats, shares: Floats, strata: Ints, names: Sequence[str], ax: "Axes | None" = None
) -> "Axes":
    labels = (
        f"Component {place + 1} ({share:.0%} of variance)" for place, share in enumerate(shares)
    )
    ax = style.axes(ax, next(labels), next(labels))
    lines = [
        ax.plot(
            *scores[strata == stratum].T,
            marker,
            color=style.SERIES[stratum],
            markersize=5.5 if len(scores) < 150 else 3.5,
            markeredgewidth=0,
            alpha=0.8,
            rasterized=len(scores) > _MOST_VECTOR_POINTS,
        )[0]
        for stratum, marker in enumerate("o^s"[: len(names)])
    ]
    short = [style.literal(name if len(name) <= 28 else f"{name[:27]}…") for name in names]
    ax.legend(lines, short, **style.LEGEND_ABOVE)
    return ax
