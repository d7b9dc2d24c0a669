"""Information criteria, and the limits that they put on the number of genes.

``deviance`` is minus twice the log likelihood, and ``parameters`` counts the intercept.
"""

import math
from typing import TypeVar

from genequorum.core.arrays import Floats

Deviance = TypeVar("Deviance", float, Floats)


def aic(deviance: Deviance, parameters: int) -> Deviance:
    """Akaike's information criterion."""
    return deviance + 2 * parameters


def bic(deviance: Deviance, parameters: int, samples: int) -> Deviance:
    """Schwarz's Bayesian information criterion."""
    return deviance + math.log(samples) * parameters


def extended_bic(
    deviance: Deviance,
    parameters: int,
    samples: int,
    candidates: int,
    *,
    genes: int | None = None,
) -> Deviance:
    """Chen and Chen's extended BIC (γ = 1), which also charges for the search among genes.

    ``genes`` is how many of the parameters belong to genes chosen from the ``candidates``; by
    default all but the intercept.
    """
    chosen = parameters - 1 if genes is None else genes
    return bic(deviance, parameters, samples) + 2 * math.log(math.comb(candidates, chosen))


def gene_limits(null_deviance: float, samples: int, null_parameters: int = 1) -> dict[str, int]:
    """Li and Yang's upper limits on the genes of a logistic model, under ``aic`` and ``bic``.

    A model with more genes loses to the null model even when it fits perfectly. The null has one
    parameter (a fixed probability) or none (a random guess).
    """

    def most_genes(penalty: float) -> int:
        return max(math.ceil(null_deviance / penalty) + null_parameters - 2, 0)

    return {"aic": most_genes(aic(0.0, 1)), "bic": most_genes(bic(0.0, 1, samples))}
