"""Cox's score test as a per-gene test."""

import numpy as np
from scipy import special

from genequorum.core.arrays import Bools, Floats
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.correlation import ROUNDING
from genequorum.outcomes.interface import GeneTest
from genequorum.outcomes.risk_sets import RiskSets

_NEWTON_STEPS = 50


class CoxScoreTest(GeneTest):
    """The score test of a gene added to a Cox model of the covariates.

    The effect is the log hazard ratio per unit of the gene after one Newton step from zero.
    """

    name = "the Cox score test"

    def __init__(self, time: Floats, event: Bools, adjustment: Adjustment) -> None:
        self._covariates = adjustment.basis
        self._sets = _fit_covariates(time, event, self._covariates)
        self._covariate_means = self._sets.means(self._covariates)
        self._inverse = np.linalg.pinv(self._sets.information(self._covariates), hermitian=True)
        self._root_n = np.sqrt(max(adjustment.residual_df - 1, 1))

    def scores(self, x: Floats) -> tuple[Floats, Floats]:
        centred, variance, _ = self._moments(x)
        score = self._sets.martingale_residuals @ centred
        return score / np.sqrt(variance) / self._root_n, score / variance

    def influence(self, x: Floats) -> Floats:
        centred, variance, slopes = self._moments(x)
        residuals = self._sets.score_residuals(centred - self._covariates @ slopes)
        return (residuals - residuals.mean(axis=0)) * (len(x) / self._root_n / np.sqrt(variance))

    def significance(self, z: Floats) -> tuple[Floats, Floats]:
        statistic = z * self._root_n
        return statistic, 2 * special.ndtr(-np.abs(statistic))

    def _moments(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """Centred columns, the variance of their scores, and their slopes on the covariates."""
        centred = x - x.mean(axis=0, dtype=float)
        means = self._sets.means(centred)
        total = self._sets.expected @ np.square(centred)
        shared = (self._covariates.T * self._sets.expected) @ centred
        shared -= self._covariate_means.T @ means
        slopes = self._inverse @ shared
        variance = total - np.einsum("ij,ij->j", means, means) - (shared * slopes).sum(axis=0)
        floor = 1e-9 * total + ROUNDING * len(means) * np.square(x[0], dtype=float)
        return centred, np.where(variance > floor, variance, np.inf), slopes


def _fit_covariates(time: Floats, event: Bools, covariates: Floats) -> RiskSets:
    """Maximise the partial likelihood by Newton's method, halving steps that overshoot."""
    eta = np.zeros(len(time))
    sets = RiskSets(time, event, eta)
    for _ in range(_NEWTON_STEPS if covariates.size else 0):
        gradient = covariates.T @ sets.martingale_residuals
        step = covariates @ np.linalg.lstsq(sets.information(covariates), gradient)[0]
        while (moved := RiskSets(time, event, eta + step)).deviance > sets.deviance + 1e-9:
            step /= 2
        gain = sets.deviance - moved.deviance
        eta, sets = eta + step, moved
        if gain < 1e-10:
            break
    return sets
