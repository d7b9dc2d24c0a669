"""Penalised maximum likelihood for a few columns, for any kind of outcome."""

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.outcomes.interface import Outcome

_NEWTON_STEPS = 50
_SETTLED = 1e-7


def fit_ridge(
    outcome: Outcome,
    design: Floats,
    penalty: Floats,
    start: Floats | None = None,
    offset: Floats | float = 0.0,
) -> Floats:
    """Minimise ``deviance + sum(penalty * coefficients**2)`` by Newton's method.

    The design includes the intercept's column, where there is one.
    """

    def objective(coefficients: Floats) -> float:
        return outcome.deviance(offset + design @ coefficients) + float(penalty @ coefficients**2)

    coefficients = np.zeros(design.shape[1]) if start is None else start
    value, settled = objective(coefficients), _SETTLED * outcome.dispersion
    for _ in range(_NEWTON_STEPS if design.size else 0):
        eta = offset + design @ coefficients
        gradient = design.T @ outcome.residuals(eta) - penalty * coefficients
        step = np.linalg.solve(outcome.information(design, eta) + np.diag(penalty), gradient)
        while step @ gradient > settled and (moved := objective(coefficients + step)) > value:
            step /= 2
        coefficients = coefficients + step
        if not step @ gradient > settled:
            break
        value = moved
    return coefficients
