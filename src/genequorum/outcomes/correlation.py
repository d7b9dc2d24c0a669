"""Pearson's correlation as a per-gene test: partial, where there is anything to adjust for."""

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import GeneTest

LARGEST_CORRELATION = 1 - 1e-12  # keeps z finite for a gene that equals the outcome
ROUNDING = 1e-13  # a sum of squares this far below the raw one is a constant's rounding error


class CorrelationTest(GeneTest):
    """The t test of a gene regressed on the outcome; the effect is that slope."""

    name = "Pearson's correlation"

    def __init__(self, y: Floats, adjustment: Adjustment) -> None:
        residuals = adjustment.remove(y.astype(float))
        self._adjustment = adjustment
        self._length = float(np.linalg.norm(residuals)) or np.inf
        self._direction = residuals / self._length

    def scores(self, x: Floats) -> tuple[Floats, Floats]:
        residuals, lengths = self._residuals(x)
        along = np.where(np.isfinite(lengths), self._direction @ residuals, 0)
        r = np.clip(along / lengths, -LARGEST_CORRELATION, LARGEST_CORRELATION)
        return np.arctanh(r), along / self._length

    def influence(self, x: Floats) -> Floats:
        residuals, lengths = self._residuals(x)
        unit = residuals / lengths
        y = self._direction[:, None]
        r = np.clip(self._direction @ unit, -LARGEST_CORRELATION, LARGEST_CORRELATION)
        return (unit * y - r / 2 * (unit**2 + y**2)) * (len(x) / (1 - r**2))

    def significance(self, z: Floats) -> tuple[Floats, Floats]:
        df = self._adjustment.residual_df
        t = np.sinh(z) * np.sqrt(df)
        return t, 2 * special.stdtr(df, -np.abs(t))

    def _residuals(self, x: Floats) -> tuple[Floats, Floats]:
        """Adjusted columns and their lengths: infinite where nothing is left of a column."""
        residuals = self._adjustment.remove(x.astype(float))
        squares = np.einsum("ij,ij->j", residuals, residuals)
        varies = squares > ROUNDING * len(x) * np.square(x[0], dtype=float)
        return residuals, np.where(varies, np.sqrt(squares), np.inf)
