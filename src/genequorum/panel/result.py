"""A panel with the evidence for it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from genequorum.core.records import records
from genequorum.core.wording import count_of
from genequorum.panel.diagnostics import Diagnostic
from genequorum.panel.predictor import Predictor
from genequorum.panel.stability import Stability
from genequorum.plots.panel import plot_by_size, plot_learning_curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Gain:
    """The covariates' own score (``alone``), and what the genes add to it, with an interval."""

    metric: str
    alone: float
    estimate: float
    low: float
    high: float

    @property
    def sentence(self) -> str:
        return (
            f"The covariates alone reach {self.metric} {self.alone:.2f}; the genes change that by "
            f"{self.estimate:+.2f} ({self.low:+.2f} to {self.high:+.2f})."
        )

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True, eq=False, repr=False)
class Panel(Predictor):
    """A ``Predictor`` with its nested cross-validation.

    Attributes
    ----------
    by_size
        The main metric (``estimate``, ``low``, ``high``), indexed by ``genes``. With covariates,
        size 0 is the covariates alone.
    smallest
        The least size that scores within a standard error of the best; 0 without a panel.
    learning_curve
        The main metric, indexed by the number of training ``samples`` (subjects, if they repeat).
    learning_sentence
        Whether more samples would help.
    stability
        ``.overlap`` between the panels of two folds, and a ``.sentence``.
    over_covariates
        What the genes add; None in a study without covariates.
    out_of_fold
        Each sample's prediction by models that never saw it, in the columns of ``predict``.
    diagnostics
        Figures of those predictions, each with a ``name``, ``title``, ``sentence`` and ``plot``.
    """

    by_size: pd.DataFrame
    smallest: int
    learning_curve: pd.DataFrame
    learning_sentence: str
    stability: Stability
    over_covariates: Gain | None
    out_of_fold: pd.DataFrame
    diagnostics: tuple[Diagnostic, ...]
    folds: int
    repeats: int

    @property
    def size_sentence(self) -> str:
        """How small the panel could be."""
        if not self.genes:
            return "No size is recommended."
        fewer = self.smallest < len(self.genes)
        return (
            f"Validation cannot tell {count_of(self.smallest, 'genes')} from the best size by "
            f"{self.metric}."
        ) + (
            f" For a panel that small, set max_genes (--max-genes) to {self.smallest}."
            if fewer
            else ""
        )

    def plot(self, ax: "Axes | None" = None, marks: Mapping[str, float] | None = None) -> "Axes":
        """Draw performance against panel size. ``marks`` adds a labelled line at other sizes."""
        own = {"this panel": len(self.genes)} if self.genes else {}
        return plot_by_size(self.by_size, self.metric, self._chance, {**own, **(marks or {})}, ax)

    def plot_learning_curve(self, ax: "Axes | None" = None) -> "Axes":
        """Draw performance against the number of training samples."""
        return plot_learning_curve(self.learning_curve, self.metric, self._chance, ax)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "folds": self.folds,
            "repeats": self.repeats,
            "by_size": records(self.by_size),
            "smallest": self.smallest,
            "learning_curve": records(self.learning_curve),
            "stability": asdict(self.stability),
            "over_covariates": asdict(self.over_covariates) if self.over_covariates else None,
        }

    def __repr__(self) -> str:
        lines: list[object] = [super().__repr__(), self.over_covariates]
        if self.genes:
            lines += [self.size_sentence, self.stability, self.learning_sentence]
        return "\n".join(str(line) for line in lines if line)

    @property
    def _chance(self) -> float:
        return float(self.performance["chance"].iloc[0])
