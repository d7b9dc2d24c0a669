"""The overlap of top lists in closed form, after Ein-Dor, Zuk and Domany.

Each gene's observed z is its true effect plus normal noise, independent between genes. A gene is
listed when its z passes the threshold that lists ``top`` genes on average. The standard deviations
are those between studies of one population, whose true effects stay fixed.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.samples.least_size import least_size

FEWEST_SAMPLES = 4  # the noise's variance is 1 / (n - 3)
MOST_SAMPLES = 10**8
_FAR = 9.0  # standard deviations beyond which a normal tail is negligible
_NODES = 32
_BISECTIONS = 48


def effect_spread(z: ArrayLike, noise_variance: float) -> float:
    """σ, the standard deviation of the true effects: 0 where noise explains all of z's spread."""
    return float(np.sqrt(max(np.var(np.asarray(z, float), ddof=1) - noise_variance, 0)))


def overlap_moments(
    effects: ArrayLike, weights: ArrayLike, noise_sd: ArrayLike, genes: int, top: int, against: str
) -> tuple[Floats, Floats]:
    """The mean and standard deviation of the overlap, for any distribution of true effects.

    Parameters
    ----------
    effects, weights
        The values that a true effect takes, and how common each is. Where effects tie at the edge
        of the population's list, that list is filled at random.
    noise_sd
        The noise in each z: a number or an array, whose shape the results take.
    against
        ``"truth"`` or ``"replicate"``.
    """
    sizes, groups = np.unique(np.abs(np.asarray(effects, float)), return_inverse=True)
    shares = np.bincount(groups, np.asarray(weights, float))
    sizes, shares = sizes[shares > 0], shares[shares > 0] / shares.sum()
    stronger = np.cumsum(shares[::-1])[::-1] - shares
    in_truth = np.clip((top / genes - stronger) / shares, 0, 1)
    scaled = sizes / np.asarray(noise_sd, float)[..., None]
    threshold = _threshold(scaled, shares, top / genes)
    return _moments(scaled, shares, in_truth, threshold, genes, top, against)


def gaussian_overlap(
    sigma: float, n: ArrayLike, genes: int, top: int, against: str
) -> tuple[Floats, Floats]:
    """The mean and standard deviation of the overlap at each ``n``, for effects from N(0, σ²)."""
    samples = np.asarray(n, float)[..., None]
    if not np.all(samples >= FEWEST_SAMPLES):
        raise InputError(f"The Gaussian model needs sample sizes of at least {FEWEST_SAMPLES}.")
    signal = sigma * np.sqrt(samples - 3)
    edge = -special.ndtri(top / genes / 2)
    threshold = edge * np.hypot(1, signal)

    # Integrate over |effect| / σ in pieces, cut at the edge of the true list and around the step
    # in the chance of being listed, which sharpens without limit as n grows.
    step = (threshold + np.array([-_FAR, 0, _FAR])) / np.maximum(signal, 1e-12)
    fixed = np.broadcast_to([0, edge, edge + _FAR], step.shape)
    cuts = np.sort(np.concatenate([fixed, np.clip(step, 0, edge + _FAR)], axis=-1))
    nodes, node_weights = np.polynomial.legendre.leggauss(_NODES)
    halves = np.diff(cuts)[..., None] / 2
    flat = (*signal.shape[:-1], halves.shape[-2] * _NODES)
    sizes = (cuts[..., :-1, None] + halves * (nodes + 1)).reshape(flat)
    shares = (halves * node_weights).reshape(flat) * np.exp(-(sizes**2) / 2) * np.sqrt(2 / np.pi)
    return _moments(sizes * signal, shares, 1.0 * (sizes > edge), threshold, genes, top, against)


def gaussian_required(
    sigma: float, genes: int, top: int, target: float, against: str, assurance: float | None = None
) -> int | None:
    """The fewest samples whose overlap reaches ``target``; None if 100 million do not.

    The mean overlap must reach it or, with ``assurance``, that share of studies.
    """
    if assurance is not None and not 0 < assurance < 1:
        raise InputError(f"The assurance must lie between 0 and 1, such as 0.9; got {assurance}.")
    margin = 0 if assurance is None else special.ndtri(assurance)

    def enough(sizes: Ints) -> Bools:
        mean, sd = gaussian_overlap(sigma, sizes, genes, top, against)
        return mean - margin * sd >= target

    return least_size(enough, FEWEST_SAMPLES, MOST_SAMPLES)


def chance_listed(effects: Floats, threshold: Floats) -> Floats:
    """The chance that a gene is listed; both arguments are in units of the noise."""
    return special.ndtr(effects - threshold) + special.ndtr(-effects - threshold)


def _threshold(effects: Floats, shares: Floats, listed_share: float) -> Floats:
    high = effects[..., -1:] - special.ndtri(listed_share / 2)
    low = np.zeros_like(high)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        too_many = (chance_listed(effects, middle) @ shares)[..., None] > listed_share
        low, high = np.where(too_many, middle, low), np.where(too_many, high, middle)
    return high


def _moments(
    effects: Floats,
    shares: Floats,
    in_truth: Floats,
    threshold: Floats,
    genes: int,
    top: int,
    against: str,
) -> tuple[Floats, Floats]:
    def average(values: Floats) -> Floats:
        return (shares * values).sum(axis=-1, keepdims=True)

    listed = chance_listed(effects, threshold)
    doubt = listed * (1 - listed)
    # The density of genes at the threshold says who makes way when others rise above it.
    log_density = np.logaddexp(-((effects - threshold) ** 2) / 2, -((effects + threshold) ** 2) / 2)
    density = np.exp(log_density - log_density.max(axis=-1, keepdims=True))
    if against == "truth":
        other = in_truth
    elif against == "replicate":
        other = listed
    else:
        raise InputError(f"against must be 'replicate' or 'truth'; got {against!r}.")
    marginal = average(other * density) / average(density)
    if against == "truth":
        variance = average(doubt * (in_truth * (1 - 2 * marginal) + marginal**2))
    else:
        variance = average(doubt * (doubt + 2 * (listed - marginal) ** 2))
    mean = np.minimum(average(other * listed) * genes / top, 1)
    sd = np.sqrt(np.maximum(variance, 0) * genes) / top
    return mean[..., 0][()], sd[..., 0][()]
