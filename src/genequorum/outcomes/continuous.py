"""A measured quantity."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.correlation import CorrelationTest
from genequorum.outcomes.curves import Curves, Series
from genequorum.outcomes.interface import GeneTest, Outcome
from genequorum.outcomes.metrics import Tally, explained_bounds
from genequorum.outcomes.readouts import Readout, Value

FEWEST_SAMPLES = 8
SMALL_STUDY = 20


@dataclass(frozen=True, eq=False)
class Continuous(Outcome):
    kind: ClassVar[str] = "continuous"
    effect_name: ClassVar[str] = "change in expression per unit of the outcome"

    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints) -> Self:
        return replace(self, y=self.y[rows])

    def check(self) -> list[Note]:
        if len(self) < FEWEST_SAMPLES:
            raise InputError(
                f"Only {len(self)} samples have the outcome; at least {FEWEST_SAMPLES} are needed."
            )
        if np.ptp(self.y) == 0:
            raise InputError("The outcome is the same in every sample. Choose one that varies.")
        if len(self) < SMALL_STUDY:
            return [Note(f"With only {len(self)} samples, every figure is rough.", warning=True)]
        return []

    def describe(self) -> str:
        return f"{len(self):,} values from {self.y.min():.4g} to {self.y.max():.4g}"

    @property
    def strata(self) -> Ints:
        return np.searchsorted(np.unique(np.quantile(self.y, [1 / 3, 2 / 3])), self.y)

    @property
    def stratum_names(self) -> tuple[str, ...]:
        return "low outcome", "middle", "high"

    def gene_test(self, adjustment: Adjustment) -> GeneTest:
        return CorrelationTest(self.y, adjustment)

    def deviance(self, eta: Floats) -> float:
        return float(np.square(self.y - eta).sum())

    def residuals(self, eta: Floats) -> Floats:
        return self.y - eta

    def information(self, x: Floats, eta: Floats) -> Floats:
        return x.T @ x

    @property
    def dispersion(self) -> float:
        return float(self.y.var()) or 1.0

    def profile_deviance(self, eta: Floats) -> float:
        unexplained = self.deviance(eta) / len(self) / self.dispersion
        return float(len(self) * np.log(max(unexplained, 1e-12)))

    def tallies(self, eta: Floats, folds: Ints) -> list[Tally]:
        total = np.square(self.y - self.y.mean())
        explained = total[:, None] - np.square(self.y[:, None] - eta)
        return [Tally("R²", 0.0, explained, total, max(len(self) - 3, 1), bounds=explained_bounds)]

    def readout(self, eta: Floats) -> Readout:
        return Value()

    def curves(self, eta: Floats, readout: Readout) -> list[Curves]:
        error = np.sqrt(self.deviance(eta) / len(self))
        sentence = (
            f"Each point is a sample. Predictions miss by {error:.3g} (root mean square), against "
            f"{self.y.std():.3g} for guessing the mean."
        )
        points = (Series(eta, self.y, "points"),)
        title = "Predicted against observed"
        return [Curves("predictions", title, sentence, "Predicted", "Observed", points)]
