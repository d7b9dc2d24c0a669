"""What each gene's association with the outcome is adjusted for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from genequorum.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Adjustment:
    """Covariates and, in a paired design, each subject's own level.

    Attributes
    ----------
    covariates
        Samples × coded covariates; it may have no columns.
    pairs
        The subject of each sample, as codes from 0, where the outcome varies within subjects.
    """

    covariates: Floats
    pairs: Ints | None = None

    @classmethod
    def none(cls, samples: int) -> "Adjustment":
        return cls(np.empty((samples, 0)))

    @property
    def levels(self) -> int:
        """How many means are removed: one, or one per subject."""
        return 1 if self.pairs is None else int(self.pairs.max()) + 1

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal columns that span the centred covariates."""
        centred = self._centre(self.covariates.astype(float))
        sizes = np.linalg.norm(self.covariates - self.covariates.mean(axis=0), axis=0)
        axes, lengths, _ = np.linalg.svd(centred / np.where(sizes > 0, sizes, 1), False)
        return axes[:, lengths > 1e-7]

    @property
    def residual_df(self) -> int:
        """Degrees of freedom left after the adjustment and one gene."""
        return len(self.covariates) - self.levels - self.basis.shape[1] - 1

    @property
    def leverage(self) -> Floats:
        """The share of each sample's variance that the adjustment takes."""
        size = len(self.covariates) if self.pairs is None else np.bincount(self.pairs)[self.pairs]
        return 1 / size + np.square(self.basis).sum(axis=1)

    def remove(self, values: Floats) -> Floats:
        """Return the residuals of a vector, or of each column of a matrix, as a new array."""
        residuals = self._centre(values)
        if self.basis.size:
            basis = self.basis.astype(residuals.dtype)
            residuals -= basis @ (basis.T @ residuals)
        return residuals

    def take(self, rows: Ints) -> "Adjustment":
        pairs = None if self.pairs is None else np.unique(self.pairs[rows], return_inverse=True)[1]
        return Adjustment(self.covariates[rows], pairs)

    def _centre(self, values: Floats) -> Floats:
        if self.pairs is None:
            return values - values.mean(axis=0)
        shares = (1 / np.bincount(self.pairs))[self.pairs].astype(values.dtype)
        averaging = sparse.csr_array((shares, (self.pairs, np.arange(len(self.pairs)))))
        return values - (averaging @ values)[self.pairs]
