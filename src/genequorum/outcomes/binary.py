"""Two groups: cases and controls."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.correlation import CorrelationTest
from genequorum.outcomes.interface import GeneTest, Outcome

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
