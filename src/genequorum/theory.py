"""The theorems of Jacobovic's section 3, with the paper's slips corrected.

``rho1`` and ``rho2`` are two genes' correlations with the outcome, and ``between`` is their
correlation with each other. Covariances are asymptotic and multiplied by the sample size.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.correlation import CorrelationTest
from genequorum.samples.gaussian import FEWEST_SAMPLES, chance_listed

__all__ = [
    "binary_z_variance",
    "correct_selection",
    "correlation_covariance",
    "gaussian_covariance",
    "impossible_effects",
    "independence_discriminant",
    "independent_at",
    "is_possible",
    "possible_range",
    "unequal_spread_z_variance",
]

MOST_GENES = 2000  # the covariance has a row and a column per gene
_ROUNDING = 1e-12


def possible_range(rho1: float, rho2: float) -> tuple[float, float]:
    """The least and greatest correlation that two genes can have with each other (Theorem 3.1)."""
    _check_correlations(rho1, rho2)
    reach = math.sqrt((1 - rho1**2) * (1 - rho2**2))
    return rho1 * rho2 - reach, rho1 * rho2 + reach


def is_possible(rho1: float, rho2: float, between: float) -> bool:
    """Whether any two genes and an outcome have these three correlations."""
    low, high = possible_range(rho1, rho2)
    return low - _ROUNDING <= between <= high + _ROUNDING


def impossible_effects(between: float) -> tuple[float, float]:
    """A pair ``(rho1, rho2)`` that genes correlated by ``between`` cannot have (Theorem 3.1).

    Independent Gaussian effects land near this pair with positive probability, so under
    assumption 2.1 no two genes keep a fixed correlation, not even zero.
    """
    if not -1 < between < 1:
        raise InputError(f"The correlation must lie strictly between -1 and 1; got {between}.")
    size = math.sqrt((3 - between) / 4)  # any square above (1 - between) / 2 will do
    return size, -size


def correlation_covariance(x: ArrayLike, y: ArrayLike, *, fisher: bool = False) -> Floats:
    """Estimate n·Cov(rᵢ, rⱼ) from data, assuming only four finite moments (Theorem 3.2).

    Two genes' estimates are asymptotically independent exactly where this is zero.

    Parameters
    ----------
    x
        Samples × genes, with at most 2,000 genes.
    y
        The outcome, as numbers.
    fisher
        Give the covariance of Fisher's z, which assumptions 2.2 and 2.3 take to be the identity.
    """
    values, outcome = np.asarray(x, float), np.asarray(y, float)
    if values.ndim != 2 or outcome.shape != values.shape[:1]:
        raise InputError(
            f"x must be samples × genes and y one number per sample; got shapes {values.shape} "
            f"and {outcome.shape}."
        )
    if values.shape[1] > MOST_GENES:
        raise InputError(f"x has {values.shape[1]:,} genes; choose at most {MOST_GENES:,}.")
    if not (np.isfinite(values).all() and np.isfinite(outcome).all()):
        raise InputError("x or y has missing or infinite values. Leave those samples out.")
    if np.ptp(outcome) == 0 or (np.ptp(values, axis=0) == 0).any():
        raise InputError("A constant gene or outcome has no correlation. Leave it out.")
    test = CorrelationTest(outcome, Adjustment.none(len(outcome)))
    influence = test.influence(values)
    if not fisher:
        influence = influence / np.cosh(test.scores(values)[0]) ** 2
    return influence.T @ influence / len(outcome)


def gaussian_covariance(rho1: float, rho2: float, between: float, *, fisher: bool = False) -> float:
    """n·Cov(r₁, r₂) where genes and outcome are jointly Gaussian (equation 3).

    With ``fisher`` it is the covariance of Fisher's z, and so the correlation of the two estimates.
    """
    if not is_possible(rho1, rho2, between):
        low, high = possible_range(rho1, rho2)
        raise InputError(
            f"Genes that correlate {rho1} and {rho2} with the outcome must correlate between "
            f"{low:.4g} and {high:.4g} with each other; got {between}."
        )
    rest = 1 - rho1**2 - rho2**2
    covariance = between * rest + rho1 * rho2 * (between**2 - rest) / 2
    return covariance / ((1 - rho1**2) * (1 - rho2**2)) if fisher else covariance


def independence_discriminant(rho1: float, rho2: float) -> float:
    """The discriminant of equation 3 as a quadratic in the correlation between the genes."""
    _check_correlations(rho1, rho2)
    return (1 - rho1**2) * (1 - rho2**2) * (1 - rho1**2 - rho2**2)


def independent_at(rho1: float, rho2: float) -> float | None:
    """The correlation between two Gaussian genes that makes their estimates independent.

    None where ``rho1² + rho2² > 1``: then no correlation does (Theorem 3.3). Otherwise equation 3
    has two roots, of which only this one lies inside `possible_range`.
    """
    discriminant = independence_discriminant(rho1, rho2)
    if discriminant < 0:
        return None
    rest = 1 - rho1**2 - rho2**2
    return rho1 * rho2 * rest / (rest + math.sqrt(discriminant)) if rest else 0.0


def binary_z_variance(rho: float, prevalence: float) -> float:
    """n·Var(z) for two groups that are normal with equal variances. Assumption 2.3 says 1."""
    _check_correlations(rho)
    _check_prevalence(prevalence)
    return 1 + rho**2 * (1 / (4 * prevalence * (1 - prevalence)) - 1.5)


def unequal_spread_z_variance(variance_ratio: float, prevalence: float) -> float:
    """n·Var(z) for a gene with no effect, whose variance in cases is that multiple of controls'."""
    _check_prevalence(prevalence)
    if not 0 < variance_ratio < math.inf:
        raise InputError(f"The ratio of variances must be positive; got {variance_ratio}.")
    others = 1 - prevalence
    return (others * variance_ratio + prevalence) / (prevalence * variance_ratio + others)


def correct_selection(
    n: int, *, genes: int, top: int, rho: float, found: int | None = None
) -> float:
    """The probability of correct selection, as ranking-and-selection procedures define it.

    Of the ``genes``, ``top`` correlate by ``rho`` with the outcome and the rest not at all, with
    noise as in assumptions 2.2 and 2.3. This is the chance that the top list of a study of ``n``
    samples holds at least ``found`` of them: by default, all.
    """
    _check_correlations(rho)
    found = top if found is None else found
    if n < FEWEST_SAMPLES or not 1 <= found <= top < genes:
        raise InputError(f"n must be at least {FEWEST_SAMPLES}, and 1 <= found <= top < genes.")
    # The list succeeds if the found-th strongest true gene has at most top - found others above it.
    effect = np.array(abs(math.atanh(rho)) * math.sqrt(n - 3))
    edges = np.linspace(max(effect - 9, 0), effect + 9, 10_000)
    below = special.bdtr(found - 1, top, np.minimum(chance_listed(effect, edges), 1))
    rival = chance_listed(np.zeros(1), (edges[1:] + edges[:-1]) / 2)
    return float(np.diff(below) @ special.bdtr(min(top - found, genes - top), genes - top, rival))


def _check_correlations(*correlations: float) -> None:
    for rho in correlations:
        if not -1 < rho < 1:
            raise InputError(
                f"A correlation with the outcome must lie strictly between -1 and 1; got {rho}."
            )


def _check_prevalence(prevalence: float) -> None:
    if not 0 < prevalence < 1:
        raise InputError(f"The prevalence must lie strictly between 0 and 1; got {prevalence}.")
