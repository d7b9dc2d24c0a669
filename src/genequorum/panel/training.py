"""What a search learns from, and the models that it returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import Outcome
from genequorum.panel.ridge import fit_ridge

UNPENALISED = 1e-9  # keeps a Newton step defined where a column carries no information
_COVARIATE_PRIOR = 0.25  # precision per standard deviation: it only stops separation


@dataclass(frozen=True, eq=False)
class Model:
    """A linear predictor on the prepared scale. ``genes`` are column positions."""

    genes: Ints
    coefficients: Floats
    covariate_coefficients: Floats
    intercept: float

    def gene_score(self, values: Floats) -> Floats:
        """The genes' part of the predictor, from the columns ``genes`` alone."""
        return _weighted_sums(values, self.coefficients)

    def predict(self, values: Floats, covariates: Floats) -> Floats:
        clinical = _weighted_sums(covariates, self.covariate_coefficients)
        return self.intercept + clinical + self.gene_score(values)


def _weighted_sums(values: Floats, weights: Floats) -> Floats:
    # BLAS rounds by the shape of the batch; this gives a sample the same bits alone as in one.
    return (np.ascontiguousarray(values, float) * weights).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Training:
    """Prepared values, with the outcome, covariates and subject of each sample."""

    x: Floats
    outcome: Outcome
    covariates: Floats
    subjects: Ints

    @cached_property
    def replication(self) -> float:
        """Samples per subject. Evidence is divided by it, so that replicates add no confidence."""
        return len(self.subjects) / len(np.unique(self.subjects))

    @cached_property
    def adjustment(self) -> Adjustment:
        return Adjustment(self.covariates)

    @cached_property
    def base(self) -> Floats:
        """The columns that every model has: any intercept, then the standardised covariates."""
        ones = np.ones((len(self.x), int(self.outcome.has_intercept)))
        return np.hstack([ones, (self.covariates - self.covariates.mean(axis=0)) / self._spreads])

    @cached_property
    def base_penalty(self) -> Floats:
        counts = [int(self.outcome.has_intercept), self.covariates.shape[1]]
        return np.repeat([UNPENALISED, _COVARIATE_PRIOR], counts)

    @cached_property
    def base_fit(self) -> Floats:
        """The coefficients of ``base`` in the model without genes."""
        return fit_ridge(self.outcome, self.base, self.base_penalty)

    @cached_property
    def base_residuals(self) -> Floats:
        """What the model without genes leaves of the outcome."""
        return self.outcome.even_residuals(self.base @ self.base_fit)

    def fit_base(self, offset: Floats) -> Floats:
        """The coefficients of ``base`` beside a fixed part of the predictor."""
        return fit_ridge(self.outcome, self.base, self.base_penalty, self.base_fit, offset)

    def fit_beside_base(self, columns: Floats, penalty: Floats | float) -> Floats:
        """The coefficients of ``base``, then of these columns."""
        penalties = np.append(self.base_penalty, np.broadcast_to(penalty, columns.shape[1]))
        start = np.append(self.base_fit, np.zeros(columns.shape[1]))
        return fit_ridge(self.outcome, np.hstack([self.base, columns]), penalties, start)

    def model(self, genes: Ints, coefficients: Floats, on_base: Floats) -> Model:
        """Express ``base @ on_base + (centred genes) @ coefficients`` in the data's own units."""
        has_intercept = int(self.outcome.has_intercept)
        clinical = on_base[has_intercept:] / self._spreads
        centre = self.x[:, genes].mean(axis=0, dtype=float) @ coefficients
        centre += self.covariates.mean(axis=0) @ clinical
        return Model(genes, coefficients, clinical, float(on_base[:has_intercept].sum() - centre))

    def without_genes(self) -> Model:
        return self.model(np.empty(0, int), np.empty(0), self.base_fit)

    @cached_property
    def _spreads(self) -> Floats:
        varies = np.ptp(self.covariates, axis=0) > 0
        return np.where(varies, self.covariates.std(axis=0), np.inf)
