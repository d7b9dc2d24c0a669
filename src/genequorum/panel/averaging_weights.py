"""Li and Yang's weights for averaging single-gene models."""

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some

SCHEMES = ("likelihood", "accuracy", "equal")


def relative_weights(scheme: str, deviance: Floats, accuracy: Floats) -> Floats:
    """Each model's weight, up to a common factor.

    All have two parameters, so the likelihood is proportional to exp(-AIC/2) and exp(-BIC/2).
    """
    if scheme == "likelihood":
        return np.exp((deviance.min() - deviance) / 2)
    if scheme == "accuracy":
        return accuracy
    if scheme == "equal":
        return np.ones(len(deviance))
    raise InputError(f"weights must be one of {name_some(SCHEMES)}; got {scheme!r}.")


def effective_number(weights: Floats) -> float:
    """How many models an average amounts to, counting the heaviest as one."""
    return float(weights.sum() / weights.max())
