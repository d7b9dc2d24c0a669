"""One logistic model of several terms, which may separate the classes or repeat each other."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.panel import logistic

_DEPENDENT = 1e-6  # a column is dropped if the ones before it leave less of it than this


@dataclass(frozen=True, eq=False)
class Basis:
    """An intercept and the linearly independent terms, centred and scaled."""

    centre: Floats
    scale: Floats
    kept: Ints

    @classmethod
    def fit(cls, terms: Floats) -> "Basis":
        centre = np.median(terms, axis=0)
        scale = np.abs(terms - centre).max(axis=0)
        scale[scale == 0] = 1
        axes, kept = np.full((len(terms), 1), len(terms) ** -0.5), []
        for position, column in enumerate(((terms - centre) / scale).T):
            left = column - axes @ (column @ axes)
            left -= axes @ (left @ axes)  # once more, for what rounding left behind
            if np.linalg.norm(left) > _DEPENDENT * np.linalg.norm(column):
                axes = np.column_stack([axes, left / np.linalg.norm(left)])
                kept.append(position)
        return cls(centre[kept], scale[kept], np.array(kept, int))

    def design(self, terms: Floats) -> Floats:
        scaled = (terms[:, self.kept] - self.centre) / self.scale
        return np.column_stack([np.ones(len(terms)), scaled])


@dataclass(frozen=True, eq=False)
class LogisticModel:
    """Where ``separated``, the deviance is its infimum and the coefficients are Firth's."""

    basis: Basis
    coefficients: Floats
    deviance: float
    separated: bool

    def probability(self, terms: Floats) -> Floats:
        return special.expit(self.basis.design(terms) @ self.coefficients)

    def unscaled(self, terms: int) -> tuple[float, Floats]:
        """The intercept and each term's coefficient in its own units; 0 for a redundant term."""
        slopes = np.zeros(terms)
        slopes[self.basis.kept] = self.coefficients[1:] / self.basis.scale
        return float(self.coefficients[0] - slopes[self.basis.kept] @ self.basis.centre), slopes


def fit_model(terms: Floats, y: Floats) -> LogisticModel:
    """Regress ``y`` (0 or 1) on an intercept and the columns of a samples × terms matrix."""
    basis = Basis.fit(terms)
    design = basis.design(terms)
    apart = _separable(design, y)
    if not apart.any():
        coefficients = logistic.maximum_likelihood(design[None], y)[0]
        return LogisticModel(
            basis, coefficients, float(logistic.deviance(design @ coefficients, y)), False
        )
    # In the limit the samples that can be set apart cost nothing, and the rest have their own fit.
    infimum = 0.0 if apart.all() else fit_model(terms[~apart], y[~apart]).deviance
    return LogisticModel(basis, logistic.firth(design[None], y)[0], infimum, True)


def _separable(design: Floats, y: Floats) -> Bools:
    """The samples that some direction puts strictly on their own side, and none on the wrong one.

    A linear programme gives each sample a margin of up to 1, and maximises their sum.
    """
    samples, columns = design.shape
    # Scaling rows and columns changes no answer, and keeps a wild value within the solver's range.
    typical = [np.median(np.abs(column[column != 0])) for column in design.T]
    signed = design / typical * (2 * y - 1)[:, None]
    signed /= np.sqrt(np.abs(signed).max(axis=1, keepdims=True))
    solution = optimize.linprog(
        np.repeat([0, -1], [columns, samples]),
        A_ub=sparse.hstack([-signed, sparse.eye_array(samples)]),
        b_ub=np.zeros(samples),
        bounds=[(None, None)] * columns + [(0, 1)] * samples,
    )
    return solution.x[columns:] > 0.5
