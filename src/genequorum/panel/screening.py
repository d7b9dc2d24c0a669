"""Every gene's correlation with what the covariates leave of the outcome, in every inner fold.

All outcomes are searched through their residuals under the model without genes, so that the
search is least squares, and one pass over the matrix serves all the folds.
"""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.parallel import map_blocks
from genequorum.panel.training import Training

_ROUNDING = 1e-4  # the share of a sum of squares that single precision may leave in a constant


@dataclass(frozen=True, eq=False)
class Pool:
    """A few candidates per fold, standardised on the fold's training samples.

    Shapes, after folds: ``genes`` candidates; ``values`` samples × candidates, test samples
    included; ``gram`` candidates × candidates, over the training samples.
    """

    genes: Ints
    values: Floats
    gram: Floats
    spreads: Floats
    masks: Bools


class Screen:
    """``masks`` is folds × samples, true for training samples. The first fold has them all."""

    def __init__(self, training: Training, masks: Bools) -> None:
        self._training = training
        self.masks = masks
        self.counts = np.maximum(masks.sum(axis=1, keepdims=True), 1)
        self.replication = training.replication
        self.subjects = self.counts / self.replication
        self.response = self._standardise(training.adjustment.remove(training.base_residuals))
        """Folds × samples, with mean 0 and variance 1 in training, and 0 elsewhere."""

        def moments(genes: slice) -> Floats:
            x = self._adjusted(genes)
            sums, products = np.split(weights @ x, 2)
            with np.errstate(over="ignore", invalid="ignore"):
                squares = weights[: len(masks)] @ np.square(x, out=x)
            if not np.isfinite(squares).all():
                raise InputError("Some expression values are too large to square. Take their logs.")
            variances = squares - sums**2
            floor = _ROUNDING * squares + 1e-12 * np.square(training.x[0, genes], dtype=x.dtype)
            return np.stack([np.sqrt(np.where(variances > floor, variances, np.inf)), products])

        weights = np.vstack([masks / self.counts, self.response / self.counts])
        weights = weights.astype(training.x.dtype)
        self.spreads, products = np.concatenate(map_blocks(moments, training.x.shape), axis=2)
        """Folds × genes: standard deviations, infinite for a constant gene."""
        self.correlations = products / self.spreads

    def correlate(self, residuals: Floats) -> Floats:
        """Folds × genes: the correlations with other responses."""
        x = self._training.x
        weights = self._training.adjustment.remove((self._standardise(residuals) / self.counts).T)
        weights = np.ascontiguousarray(weights.T, x.dtype)
        return np.hstack(map_blocks(lambda genes: weights @ x[:, genes], x.shape)) / self.spreads

    def pool(self, merits: Floats, size: int) -> Pool:
        """Each fold's best genes by these folds × genes merits."""
        size = min(size, merits.shape[1])
        genes = np.sort(np.argpartition(-merits, size - 1, axis=1)[:, :size], axis=1)
        union, places = np.unique(genes, return_inverse=True)
        rows = np.ascontiguousarray(self._adjusted(union).T, float)
        spreads = np.take_along_axis(self.spreads, genes, axis=1).astype(float)
        values = rows[places.reshape(genes.shape)]
        values -= values @ (self.masks / self.counts)[:, :, None]
        values /= spreads[:, :, None]
        trained = (fold * mask for fold, mask in zip(values, self.masks, strict=True))
        gram = np.array([part @ part.T for part in trained])
        return Pool(genes, values.mT, gram, spreads, self.masks)

    def _adjusted(self, genes: slice | Ints) -> Floats:
        return self._training.adjustment.remove(self._training.x[:, genes])

    def _standardise(self, values: Floats) -> Floats:
        means = (values * self.masks).sum(axis=1, keepdims=True) / self.counts
        centred = (values - means) * self.masks
        spreads = np.sqrt(np.square(centred).sum(axis=1, keepdims=True) / self.counts)
        return centred / np.where(spreads > 1e-9 * np.abs(values).max(), spreads, np.inf)
