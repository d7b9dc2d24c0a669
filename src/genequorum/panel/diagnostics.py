"""Figures of predictions for unseen samples, and the result of an external validation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from genequorum.core.records import records
from genequorum.outcomes.curves import Curves
from genequorum.panel.performance import describe_performance
from genequorum.plots.panel import plot_series

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostic(Curves):
    """A figure with a ``name`` fit for a file, a ``title`` and a ``sentence`` on what to notice."""

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        series = [(one.x, one.y, str(one.style), one.label) for one in self.series]
        return plot_series(series, self.xlabel, self.ylabel, self.diagonal, ax)

    def to_dict(self) -> dict[str, Any]:
        series = [{"label": s.label, "x": s.x.tolist(), "y": s.y.tolist()} for s in self.series]
        return vars(self) | {"series": series}

    def __repr__(self) -> str:
        return f"{self.title}. {self.sentence}"


def as_diagnostics(curves: list[Curves]) -> tuple[Diagnostic, ...]:
    return tuple(Diagnostic(**vars(one)) for one in curves)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How a finished panel does on other samples.

    Attributes
    ----------
    samples
        The samples that had an outcome, in words.
    performance
        Indexed by metric, the main one first: ``estimate``, ``low``, ``high``, ``chance``.
    predictions
        Indexed by sample.
    """

    samples: str
    performance: pd.DataFrame
    level: float
    predictions: pd.DataFrame
    diagnostics: tuple[Diagnostic, ...]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the first diagnostic: ROC, predicted against observed, or survival curves."""
        return self.diagnostics[0].plot(ax)

    def to_dict(self) -> dict[str, Any]:
        return {
            "samples": self.samples,
            "level": self.level,
            "performance": records(self.performance),
        }

    def __repr__(self) -> str:
        figures = describe_performance(self.performance, self.level)
        return (
            f"External validation on {self.samples}, if none of them trained the panel: {figures}."
        )
