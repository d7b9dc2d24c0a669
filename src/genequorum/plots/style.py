"""What all figures share: colours that colour-blind readers tell apart, and plain axes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
SKY = "#56B4E9"
PURPLE = "#CC79A7"
GREY = "#666666"
SERIES = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE)

FIGURE_SIZE = (6.4, 3.8)
LEGEND_ABOVE: dict[str, Any] = {
    "frameon": False,
    "ncols": 4,
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "columnspacing": 0.9,
    "handletextpad": 0.4,
}


def axes(ax: "Axes | None", xlabel: str, ylabel: str) -> "Axes":
    """Label the given axes, or those of a new figure."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=FIGURE_SIZE, layout="constrained")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#E6E6E6", linewidth=0.6)
    ax.set_axisbelow(True)
    return ax


def literal(text: object) -> str:
    """A user's text, kept from matplotlib's reading of ``$...$`` as mathematics."""
    return str(text).replace("$", r"\$")
