"""Assumption 2.3: the noise in every gene's z has variance 1 / (n - 3).

Each gene's variance is estimated from its influence function, which assumes nothing about the
gene. That estimate is noisy, and biased in small groups; shuffling the samples measures both.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from genequorum.core.arrays import Floats
from genequorum.core.parallel import map_seeded
from genequorum.outcomes.adjustment import Adjustment
from genequorum.outcomes.interface import GeneTest
from genequorum.plots.assumptions import plot_noise_variances
from genequorum.samples.assumption_verdicts import (
    NOT_FOUND,
    VIOLATED,
    Check,
    decide,
    gaussian_answer,
    outcome_residuals,
    shuffle,
    subjects_of,
    unit_residuals,
)
from genequorum.samples.gaussian import effect_spread
from genequorum.study.units import Units

PERMUTATIONS = 40
LEVEL = 0.005  # for each of the two tests
# As ratios of variances: what is too small to matter, and what the tests must be able to see
HARMLESS_SHIFT, CLEAR_SHIFT = 1.05, 1.25
HARMLESS_SCATTER, CLEAR_SCATTER = 1.1, 1.5
_CELLS = 2**17
_FEWEST_GENES = 100
_SMALLEST_RATIO = 1e-3


class _Genes(NamedTuple):
    x: Floats
    outcome: Floats
    test: GeneTest
    adjustment: Adjustment

    @property
    def df(self) -> int:
        """The n - 3 of the assumption, less whatever is adjusted for."""
        return max(self.adjustment.residual_df - 1, 1)


class _Test(NamedTuple):
    p: float
    power: float


def check_variance(units: Units, top: int, rng: np.random.Generator) -> Check:
    association = units.association
    count = max(_CELLS // len(units.x), _FEWEST_GENES)
    genes = np.sort(rng.permutation(np.flatnonzero(association.z))[:count])
    residuals = unit_residuals(units.x.take(genes, axis=1), units.adjustment)
    some = _Genes(residuals, outcome_residuals(units), association.test, units.adjustment)
    observed = _variance_ratios(some)
    resamples = map_seeded(_permute, some, range(PERMUTATIONS), rng, "Shuffling samples")
    permuted, actual, products = (np.array(part) for part in zip(*resamples, strict=True))

    # The estimates' mean, rescaled by how they compare with z's actual variance in permutations.
    # Correlated genes make that swing, in step with products whose expectation is known.
    means, luck = permuted.mean(axis=1), products / _expected_product(some)
    variance = max(actual.mean() / luck.mean(), _SMALLEST_RATIO)
    calibration = variance / means.mean()
    ratio = float(observed.mean() * calibration)
    error = np.sqrt(np.log(means).var(ddof=1) + np.var(actual / variance - luck) / PERMUTATIONS)
    shift = _test(abs(np.log(ratio)), error, np.log(HARMLESS_SHIFT), np.log(CLEAR_SHIFT))

    # How far genes differ from each other, beyond what the estimates' own noise explains
    logs = np.log(np.vstack([observed, permuted]))
    spreads = (logs - logs.mean(axis=0)).var(axis=1)
    excess = float(spreads[0] - spreads[1:].mean())
    limits = np.log([HARMLESS_SCATTER, CLEAR_SCATTER]) ** 2
    scatter = _test(excess, spreads[1:].std(ddof=1), *limits)

    power = min(shift.power, scatter.power)
    verdict = decide(min(shift.p, scatter.p) <= LEVEL, power, units.adjustment)
    sentence = f"On average, the noise in z has {ratio:.2f} times the variance assumed"
    if verdict == VIOLATED and shift.p <= LEVEL:
        sentence += "."
        consequence = _correction(association.z, ratio, some.df, top)
    elif verdict == VIOLATED:
        sentence += (
            f", but it differs from gene to gene, typically by a factor of "
            f"{np.exp(np.sqrt(excess)):.1f}."
        )
        consequence = (
            "The noisier genes enter top lists by chance more often than the Gaussian model "
            "allows, so it tends to ask for too few samples."
        )
    elif verdict == NOT_FOUND:
        sentence += ", within the margin allowed, and it is much the same for all genes."
        consequence = "The size of the noise gives no reason to doubt the Gaussian answer."
    else:
        sentence += ", but the estimate is too rough to confirm the assumption."
        consequence = "If the noise is larger than assumed, the Gaussian answer is too small."
    return Check(
        "2.3",
        "Noise variance 1/(n − 3)",
        verdict,
        ratio,
        "noise variance over that assumed",
        min(2 * min(shift.p, scatter.p), 1.0),
        power,
        sentence,
        consequence,
        partial(plot_noise_variances, observed * calibration, permuted[:5].ravel() / means.mean()),
    )


def _variance_ratios(genes: _Genes) -> Floats:
    """Each gene's sandwich variance, clustered by subject, over that assumed."""
    n = len(genes.x)
    summing = sparse.csr_array((np.full(n, 1 / n), (subjects_of(genes.adjustment), np.arange(n))))
    errors = summing @ genes.test.influence(genes.x)
    return np.maximum(np.einsum("ij,ij->j", errors, errors) * genes.df, _SMALLEST_RATIO)


def _permute(genes: _Genes, _: int, rng: np.random.Generator) -> tuple[Floats, float, float]:
    """After a shuffle: the estimated ratios, the actual one, and the mean squared product.

    It is the genes that move, so that the outcome keeps its relation to the covariates.
    """
    shuffled = genes._replace(x=genes.x[shuffle(genes.adjustment, rng)])
    z, _effects = genes.test.scores(shuffled.x)
    product = np.mean((genes.outcome @ shuffled.x) ** 2)
    return _variance_ratios(shuffled), float(np.mean(z**2) * genes.df), float(product)


def _expected_product(genes: _Genes) -> float:
    """The mean over all shuffles of a gene's squared product with the outcome."""
    pairs = genes.adjustment.pairs
    blocks = np.zeros(len(genes.x), int) if pairs is None else pairs
    outcome = np.bincount(blocks, genes.outcome**2)
    gene = np.bincount(blocks, np.square(genes.x).mean(axis=1))
    return float(np.sum(outcome * gene / np.maximum(np.bincount(blocks) - 1, 1)))


def _test(departure: float, error: float, harmless: float, clear: float) -> _Test:
    """Test whether a departure is more than harmless, and give the power against a clear one."""
    df, error = PERMUTATIONS - 1, max(error, 1e-9)
    power = special.stdtr(df, (clear - harmless) / error + special.stdtrit(df, LEVEL))
    return _Test(float(special.stdtr(df, (harmless - departure) / error)), float(power))


def _correction(z: Floats, ratio: float, df: int, top: int) -> str:
    assumed = gaussian_answer(effect_spread(z, 1 / df), len(z), top)
    corrected = gaussian_answer(effect_spread(z, ratio / df) / np.sqrt(ratio), len(z), top)
    text = (
        "The Gaussian model takes the extra noise for signal, and asks for too few samples."
        if ratio > 1
        else "The Gaussian model takes some signal for noise, and asks for too many samples."
    )
    if assumed == corrected:
        return text
    return (
        f"{text} To share half of a top-{top} list with a replicate it gives {assumed}; with the "
        f"measured noise it would give {corrected}."
    )
