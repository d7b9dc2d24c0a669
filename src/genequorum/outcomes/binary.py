"""Two groups: cases and controls."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import special

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.correlation import CorrelationTest
from genequorum.outcomes.curves import Curves, Series
from genequorum.outcomes.interface import GeneTest, Outcome
from genequorum.outcomes.metrics import Tally, concordance
from genequorum.outcomes.readouts import Probability, Readout

FEWEST_PER_GROUP = 3
SMALL_GROUP = 10


@dataclass(frozen=True, eq=False)
class Binary(Outcome):
    """``y`` is 1 for a case and 0 for a control."""

    kind: ClassVar[str] = "binary"
    effect_name: ClassVar[str] = "mean of cases minus mean of controls"

    y: Floats
    case: str = "1"
    control: str = "0"

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints) -> Self:
        return replace(self, y=self.y[rows])

    def check(self) -> list[Note]:
        smaller = min(self.y.sum(), len(self) - self.y.sum())
        if smaller < FEWEST_PER_GROUP:
            raise InputError(
                f"The outcome has {self.describe()}; each group needs at least "
                f"{FEWEST_PER_GROUP} to show its spread. Add samples or choose other groups."
            )
        if smaller < SMALL_GROUP:
            text = f"The smaller group has only {smaller:.0f} samples, so every figure is rough."
            return [Note(text, warning=True)]
        return []

    def describe(self) -> str:
        cases = int(self.y.sum())
        return (
            f"{cases:,} cases ({self.case}) against {len(self) - cases:,} controls ({self.control})"
        )

    @property
    def strata(self) -> Ints:
        return self.y.astype(int)

    @property
    def stratum_names(self) -> tuple[str, ...]:
        return self.control, self.case

    @property
    def shares(self) -> dict[str, float]:
        return {"cases": float(self.y.mean()), "controls": float(1 - self.y.mean())}

    def gene_test(self, adjustment: Adjustment) -> GeneTest:
        return CorrelationTest(self.y, adjustment)

    def deviance(self, eta: Floats) -> float:
        return float(2 * np.logaddexp(0, (1 - 2 * self.y) * eta).sum())

    def residuals(self, eta: Floats) -> Floats:
        return self.y - special.expit(eta)

    def information(self, x: Floats, eta: Floats) -> Floats:
        return (x.T * (special.expit(eta) * special.expit(-eta))) @ x

    @property
    def scarce(self) -> Bools:
        return self.y == (self.y.mean() <= 0.5)

    def tallies(self, eta: Floats, folds: Ints) -> list[Tally]:
        n, share, y = len(self), float(self.y.mean()), self.y[:, None]
        spread = share * (1 - share)
        return [
            concordance("AUC", np.zeros(n), self.y == 1, eta, folds, 4 * n * spread),
            # The size lets the Brier score's own, smaller variance set its interval.
            Tally("Brier score", spread, np.square(y - special.expit(eta)), np.ones(n), 3 * n),
            Tally("accuracy", max(share, 1 - share), 1.0 * ((eta > 0) == y), np.ones(n), n),
        ]

    def readout(self, eta: Floats) -> Readout:
        return Probability(self.case, self.control)

    def curves(self, eta: Floats, readout: Readout) -> list[Curves]:
        return [self._roc(eta), self._calibration(eta)]

    def _roc(self, eta: Floats) -> Curves:
        thresholds = np.unique(-eta, return_inverse=True)[1]
        false, true = (
            np.append(0, np.bincount(thresholds, group).cumsum() / group.sum())
            for group in (1 - self.y, self.y)
        )
        return Curves(
            "roc",
            "ROC curve",
            "Each point is a threshold on the predicted probability. The nearer the curve comes to "
            "the top left corner, the better; the diagonal is chance.",
            f"Share of controls ({self.control}) called cases",
            f"Share of cases ({self.case}) found",
            (Series(false, true, "line"),),
        )

    def _calibration(self, eta: Floats) -> Curves:
        bins = np.array_split(np.argsort(eta, kind="stable"), np.clip(len(self) // 20, 3, 10))
        predicted, observed = (
            np.array([values[rows].mean() for rows in bins])
            for values in (special.expit(eta), self.y)
        )
        return Curves(
            "calibration",
            "Calibration",
            f"Each point is a group of about {len(bins[0]):,} samples with similar predictions. "
            "On the diagonal, a predicted probability can be taken at its word.",
            f"Predicted probability of {self.case}",
            "Observed share",
            (Series(predicted, observed, "marked"),),
        )
