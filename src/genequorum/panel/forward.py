"""Forward selection by ridge regression, for all inner folds at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.panel.screening import Pool


@dataclass(frozen=True, eq=False)
class Steps:
    """Nested panels. The first axis is the fold, and the last is the size less one.

    Attributes
    ----------
    genes
        In order of entry. Only the first ``lengths`` are real; later sizes repeat the last panel.
    coefficients
        Folds × genes × sizes, per unit of each gene.
    scores
        Folds × samples × sizes, test samples included. Each has variance 1 in training.
    fidelity
        The squared correlation of each score with the target, in training.
    """

    genes: Ints
    lengths: Ints
    coefficients: Floats
    scores: Floats
    fidelity: Floats
    masks: Bools

    @cached_property
    def unseen(self) -> Floats:
        """Samples × sizes: each sample's scores in the fold that left it out.

        They are standardised over all samples, so that folds that agree on a panel agree exactly.
        """
        spreads = self.scores.std(axis=1, keepdims=True)
        centred = self.scores - self.scores.mean(axis=1, keepdims=True)
        return np.einsum("fi,fik->ik", ~self.masks, centred / np.where(spreads > 0, spreads, 1))


def select_forward(
    pool: Pool,
    target: Floats,
    penalty: Floats | float,
    limit: int,
    most_alike: float = 1.0,
    discounts: Floats | float = 0.0,
) -> Steps:
    """Add the gene that lowers the penalised error most, one Cholesky row at a time.

    ``target`` is folds × samples and 0 outside training. A gene whose correlation with one already
    chosen is ``most_alike`` or more is passed over. ``discounts`` are taken off each gene's
    product with the target.
    """
    (folds, width), masks = pool.genes.shape, pool.masks
    limit, each = min(limit, width), np.arange(folds)
    counts = np.maximum(masks.sum(axis=1), 1)
    penalty = np.broadcast_to(penalty, (folds, width))
    left = (target[:, None] @ pool.values)[:, 0] - discounts
    variances = pool.gram.diagonal(axis1=1, axis2=2) + penalty
    is_open, alike = np.isfinite(pool.spreads), (most_alike - 1e-6) * counts[:, None]
    factor = np.zeros((folds, limit, width))
    order, lengths = np.zeros((folds, limit), int), np.zeros(folds, int)
    pivots, gains = np.ones((2, folds, limit))
    for step in range(limit):
        best = order[:, step] = np.where(is_open, left**2 / variances, -1).argmax(axis=1)
        found, row = is_open[each, best], pool.gram[each, best]
        lengths += found
        pivots[:, step] = np.sqrt(variances[each, best])
        scale = found / pivots[:, step]
        gains[:, step] = left[each, best] * scale
        explained = factor[each, :step, best][:, None] @ factor[:, :step]
        factor[:, step] = (row - explained[:, 0]) * scale[:, None]
        left -= factor[:, step] * gains[:, step, None]
        variances = np.maximum(variances - factor[:, step] ** 2, penalty)
        is_open &= np.abs(row) < alike
        is_open[each, best] = False

    upper = np.triu(np.take_along_axis(factor, order[:, None], axis=2), 1)
    upper += pivots[:, None] * np.eye(limit)
    weights = np.cumsum(np.linalg.inv(upper) * gains[:, None], axis=2)
    scores = pool.values.mT[each[:, None], order].mT @ weights
    spreads = np.sqrt((masks / counts[:, None])[:, None] @ scores**2)
    spreads[spreads == 0] = np.inf
    scores /= spreads
    squares = np.maximum(np.square(target).sum(axis=1) * counts, 1e-300)
    fidelity = (target[:, None] @ scores)[:, 0] ** 2 / squares[:, None]
    coefficients = weights / spreads / pool.spreads[each[:, None], order, None]
    genes = pool.genes[each[:, None], order]
    return Steps(genes, np.maximum(lengths, 1), coefficients, scores, fidelity, masks)
