"""Assumption 2.1: the true effects are Gaussian.

A top list is drawn from the tails, so the test is of the kurtosis of z. Scrambling the outcome
gives the noise in z with the genes' correlations and heavy tails left in. Gaussian effects added
to that noise give the kurtosis that the model allows.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.core.parallel import map_blocks
from genequorum.plots.assumptions import plot_kurtosis
from genequorum.samples.assumption_verdicts import (
    NOT_FOUND,
    VIOLATED,
    Check,
    Verdict,
    decide,
    outcome_residuals,
    shuffle,
    subjects_of,
    unit_residuals,
)
from genequorum.study.units import Units

RESAMPLES = 399
HEAVY_LEVEL, LIGHT_LEVEL = 0.025, 0.005  # heavy tails are the likelier fault, and the costlier
HARMLESS_KURTOSIS = 0.3
LAPLACE_KURTOSIS = 3.0  # the departure that the test must be able to see
_SIMULATED_GENES = 1000
_BLOCK_CELLS = 2**20
_LARGEST_CORRELATION = 1 - 1e-6


class Noise(NamedTuple):
    """The observed z, and resamples of its noise."""

    z: Floats
    variances: Floats
    """Across genes, for each resample."""
    cumulants: Floats
    """The fourth, across genes, for each resample."""
    covariances: Floats
    """With z, across genes, for each resample."""
    some: Floats
    """Resamples × a few genes."""


def resample_noise(units: Units, rng: np.random.Generator) -> Noise:
    """Correlate each gene with the outcome's residuals, as they are and scrambled.

    Half of the resamples shuffle them, which is exact for skewed genes. The others flip subjects'
    signs, which keeps a gene's unequal variances. A rejection must stand out from both.
    """
    adjustment = units.adjustment
    outcome = outcome_residuals(units)
    shuffled = [outcome[shuffle(adjustment, rng)] for _ in range(RESAMPLES // 2)]
    signs = rng.choice([-1.0, 1.0], (RESAMPLES - len(shuffled), units.n))
    flipped = signs[:, subjects_of(adjustment)] * outcome
    contrasts = unit_residuals(np.vstack([outcome, *shuffled, flipped]).T, adjustment).T
    stride = -(-units.x.shape[1] // _SIMULATED_GENES)

    def summarise(genes: slice) -> tuple[Floats, ...]:
        z = contrasts @ unit_residuals(units.x[:, genes], adjustment)
        np.arctanh(np.clip(z, -_LARGEST_CORRELATION, _LARGEST_CORRELATION, out=z), out=z)
        some = z[1:, -genes.start % stride :: stride].copy()
        return z[0].copy(), _power_sums(z[1:]), z[1:] @ z[0], some

    shape = (max(len(units.x), RESAMPLES), units.x.shape[1])
    observed, sums, products, some = zip(*map_blocks(summarise, shape, _BLOCK_CELLS), strict=True)
    z = np.concatenate(observed).astype(float)
    moments = np.sum(sums, axis=0) / len(z)
    covariances = np.sum(products, axis=0) / len(z) - moments[0] * z.mean()
    return Noise(z, *_cumulants(moments), covariances, np.hstack(some))


def check_effects(units: Units, noise: Noise, rng: np.random.Generator) -> Check:
    variance, cumulant = _cumulants(_power_sums(noise.z) / len(noise.z))
    kurtosis = float(cumulant / variance**2)
    # The least spread of effects that the data allow: more would dilute the noise's own tails.
    signal = max(float(variance - np.quantile(noise.variances, 0.99)), 0)
    total = noise.variances + signal
    gaussian = _with_effects(noise, rng.normal(0, np.sqrt(signal), noise.some.shape)) / total**2
    laplace = _with_effects(noise, rng.laplace(0, np.sqrt(signal / 2), noise.some.shape))
    laplace = (laplace + LAPLACE_KURTOSIS * signal**2) / total**2

    slack = HARMLESS_KURTOSIS * (signal / total) ** 2
    heavy, light = _p_value(kurtosis, gaussian + slack), _p_value(-kurtosis, slack - gaussian)
    power = float(np.mean(_p_value(laplace, gaussian + slack) <= HEAVY_LEVEL))
    verdict = decide(bool(heavy <= HEAVY_LEVEL or light <= LIGHT_LEVEL), power, units.adjustment)
    low, high = np.quantile(gaussian, [LIGHT_LEVEL, 1 - HEAVY_LEVEL])
    measured = (
        f"The excess kurtosis of z is {kurtosis:.2f}, where Gaussian effects with this study's "
        f"noise give {low:.2f} to {high:.2f}"
    )
    if verdict != VIOLATED and not low <= kurtosis <= high:
        measured += " (a departure too small to matter)"
    finding, consequence = _words(verdict, bool(heavy < light), signal > 0)
    return Check(
        "2.1",
        "Gaussian effects",
        verdict,
        kurtosis,
        "excess kurtosis of z",
        min(2 * float(min(heavy, light)), 1.0),
        power,
        f"{measured}{finding}",
        consequence,
        partial(plot_kurtosis, kurtosis, gaussian, laplace if signal else None),
    )


def _words(verdict: Verdict, heavy: bool, visible: bool) -> tuple[str, str]:
    if verdict == VIOLATED and heavy:
        return (
            ": a minority of genes has far larger effects than the rest.",
            "The strongest genes stand out more than the Gaussian model assumes, so it tends to "
            "ask for too many samples.",
        )
    if verdict == VIOLATED:
        return (
            ": the strongest genes are more alike in effect than Gaussian tails make them.",
            "They are harder to rank than the Gaussian model assumes, so it tends to ask for too "
            "few samples.",
        )
    if verdict == NOT_FOUND:
        return (
            ", and clearly heavier tails would have shown.",
            "The shape of the effects gives no reason to doubt the Gaussian answer.",
        )
    return (
        ", but heavy-tailed effects could give the same."
        if visible
        else ", but z spreads no more than noise can, so the effects' shape is hidden.",
        "A straight Q-Q plot shows only the noise here. If few genes carry the effects, the "
        "Gaussian answer can be many times too large.",
    )


def _with_effects(noise: Noise, effects: Floats) -> Floats:
    """Each resample's fourth cumulant, with the chance variation that effects add to it.

    That variation is drawn on a few genes and scaled to all, so that no resample is kept whole.
    """
    genes = noise.some.shape[1]
    alone = _cumulants(_power_sums(noise.some) / genes)[1]
    added = _cumulants(_power_sums(noise.some + effects) / genes)[1] - alone
    return noise.cumulants + (added - added.mean()) * np.sqrt(genes / len(noise.z))


def _power_sums(z: Floats) -> Floats:
    squares = z * z
    sums = [
        z.sum(axis=-1),
        squares.sum(axis=-1),
        np.vecdot(squares, z),
        np.vecdot(squares, squares),
    ]
    return np.array(sums, float)


def _cumulants(moments: Floats) -> tuple[Floats, Floats]:
    """The second and fourth cumulants, from the first four raw moments."""
    mean, second, third, fourth = moments
    variance = np.maximum(second - mean**2, 1e-12)
    return variance, fourth - 4 * mean * third + 6 * mean**2 * second - 3 * (mean**4 + variance**2)


def _p_value(observed: float | Floats, resampled: Floats) -> Floats:
    return (1 + (resampled >= np.asarray(observed)[..., None]).sum(axis=-1)) / (1 + len(resampled))
