"""Two ways to order genes: distilling a dense model, and following sharp evidence."""

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.panel.forward import Steps, select_forward
from genequorum.panel.screening import Pool, Screen

_POOL = 200
_NEAR_COPY = 0.9
_UNLIKELY_Z, _SURE_Z = 5.0, 8.0  # where luck becomes an unlikely account of a gene, and no account
_LEAST_TRUE_SHARE = 0.35
_TEACHER_RIDGE = 2  # in samples, as is the next
_STUDENT_RIDGE = 150
_DIFFUSE_RIDGE, _DIFFUSE_DISCOUNT = 50, 0.3
_SHARP_RIDGE = 0.01
_MOST_SCREENS = 5
_SUBJECTS_PER_GENE = 8  # with fewer, an unshrunk search can fit anything


def distil(screen: Screen, limit: int, diffuse: bool) -> Steps:
    """Order genes by how well they imitate a ridge model of many genes.

    The outcome is too noisy to tell a good gene from a lucky one. The dense model's fitted values
    have lost most of that noise, so a search against them makes fewer lucky picks.
    """
    variability = _variability(screen.spreads[0])
    z = np.arctanh(np.minimum(np.abs(screen.correlations), 0.999))
    z *= np.sqrt(screen.subjects)
    # Prior variances rise steeply while a gene could be luck, and gently after that.
    priors = z**2 / (1 + np.exp(_UNLIKELY_Z - z)) * variability
    pool = screen.pool(priors, max(_POOL, 2 * limit))
    z, priors = (np.take_along_axis(a, pool.genes, axis=1).astype(float) for a in (z, priors))
    priors = priors * _true_shares(z, screen) ** 4 + 1e-30

    ridge = _TEACHER_RIDGE * screen.replication * priors.sum(axis=1, keepdims=True) / priors
    teacher = _ridge_weights(pool, screen.response, ridge)
    target = (pool.values @ teacher[:, :, None])[:, :, 0] * screen.masks
    # Discounting an unsure gene's own effect favours genes that stand for many others.
    student, discount = (_DIFFUSE_RIDGE, _DIFFUSE_DISCOUNT) if diffuse else (_STUDENT_RIDGE, 0)
    discounts = discount * special.expit(2 * (_SURE_Z - z)) * teacher * screen.counts
    penalty = student * screen.replication / variability[pool.genes]
    return select_forward(pool, target, penalty, limit, _NEAR_COPY, discounts)


def follow_evidence(screen: Screen, limit: int) -> tuple[Steps, int] | None:
    """Order genes by what each adds to the others, unshrunk, with a size by extended BIC.

    Screening again after each round finds genes that matter only beside others. There is no
    proposal if not even one gene stands out from the luck of the search.
    """
    cost = 2 * np.log(screen.spreads.shape[1]) + np.log(screen.subjects)
    merits = np.abs(screen.correlations)
    if _evidence(merits[0].max() ** 2, screen.subjects[0]) < cost[0]:
        return None
    found = 0
    for _ in range(_MOST_SCREENS):
        pool = screen.pool(merits, 2 * max(limit, 25))
        steps = select_forward(pool, screen.response, _SHARP_RIDGE, limit)
        genes = np.arange(1, steps.genes.shape[1] + 1)
        worth = _evidence(steps.fidelity, screen.subjects - genes)
        worth -= cost * genes - 2 * special.gammaln(genes + 1)
        worth[genes > np.maximum(screen.subjects / _SUBJECTS_PER_GENE, 2)] = -np.inf
        sizes = np.minimum(worth.argmax(axis=1) + 1, steps.lengths)
        if sizes[0] <= found or pool.genes.shape == merits.shape:
            break
        found, folds = sizes[0], np.arange(len(sizes))
        slopes = np.sqrt(steps.fidelity[folds, sizes - 1, None])
        residuals = screen.response - slopes * steps.scores[folds, :, sizes - 1]
        merits = np.abs(screen.correlate(residuals))
        for fold, size in enumerate(sizes):
            merits[fold, steps.genes[fold, :size]] = np.inf
    return steps, int(sizes[0])


def _ridge_weights(pool: Pool, response: Floats, ridge: Floats) -> Floats:
    system = pool.gram.copy()
    np.einsum("fii->fi", system)[:] += ridge
    return np.linalg.solve(system, (response[:, None] @ pool.values).mT)[:, :, 0]


def _true_shares(z: Floats, screen: Screen) -> Floats:
    """One less the false discovery rate at each gene. Beside one strong gene it mutes the rest."""
    ranks = (-z).argsort(axis=1).argsort(axis=1) + 1
    p = 2 * special.ndtr(-z * np.sqrt(np.maximum(1 - 3 / screen.subjects, 0)))
    expected = p * screen.spreads.shape[1]
    # Luck's best gene may well beat its expectation: allow for one more, unless that is remote.
    false = expected + np.minimum(10 * expected, 1)
    return np.maximum(1 - false / ranks, _LEAST_TRUE_SHARE)


def _evidence(explained: Floats, subjects: Floats) -> Floats:
    """Twice the log likelihood ratio of a model that explains this share of the variance."""
    return -np.maximum(subjects, 0) * np.log(np.maximum(1 - explained, 1e-6))


def _variability(spreads: Floats) -> Floats:
    """A mild preference for genes that vary more than most, as less of that is measurement noise.

    It runs from 1/2 to 2, so that genes in arbitrary units still compete.
    """
    varies = np.isfinite(spreads)
    typical = np.median(spreads[varies]) if varies.any() else 1.0
    return np.maximum(2 / (1 + typical / spreads), 0.5)
