"""How a number of subjects turns into information about each gene."""

from dataclasses import dataclass, field

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError
from genequorum.study.units import Units


@dataclass(frozen=True)
class Design:
    """``information = per_subject * n - lost``, which is one over the variance of z.

    Attributes
    ----------
    shares
        What a sample size splits into (groups, events), as shares of it.
    unit
        What ``n`` counts, in the plural.
    """

    per_subject: float = 1
    lost: float = 3
    shares: dict[str, float] = field(default_factory=dict)
    unit: str = "samples"

    @classmethod
    def of(cls, units: Units, repeated_subjects: bool = False) -> "Design":
        information = units.adjustment.residual_df - 1
        if units.adjustment.pairs is None:
            unit = "subjects" if repeated_subjects else "samples"
            return cls(1, units.n - information, units.outcome.shares, unit)
        contrasts = len(units.x) - units.n
        return cls(contrasts / units.n, contrasts - information, {}, "paired subjects")

    @property
    def fewest(self) -> int:
        return int(np.ceil((1 + self.lost) / self.per_subject))

    @property
    def efficiency(self) -> float:
        """What the information on an effect of fixed size is proportional to: pq, or the events."""
        return float(np.prod(list(self.shares.values())))

    def information(self, n: Floats) -> Floats:
        if not np.all(np.isfinite(n) & (n >= self.fewest)):
            raise InputError(f"Sample sizes must be numbers from {self.fewest}; got {np.min(n):g}.")
        return self.per_subject * n - self.lost


def check_share(name: str, value: float) -> None:
    if not 0 < value < 1:
        raise InputError(f"{name} must lie between 0 and 1, such as 0.5 for 50%; got {value}.")
