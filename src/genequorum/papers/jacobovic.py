"""Jacobovic's experiment: independent normal genes, and an outcome that is the sum of a few.

Sample correlations are drawn from their exact joint distribution, with no samples × genes matrix.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats, Seed
from genequorum.core.errors import InputError
from genequorum.core.parallel import map_seeded
from genequorum.outcomes.correlation import LARGEST_CORRELATION
from genequorum.ranking.lists import check_top
from genequorum.samples.gaussian import FEWEST_SAMPLES, effect_spread

MOST_GENES = 10**7
MOST_INFORMATIVE = 5000  # their Wishart factor is informative × informative
_BATCH = 25  # replicates to a unit of parallel work
_BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))


class SparseModel(NamedTuple):
    """The first ``informative`` of ``genes`` independent standard normals add up to the outcome."""

    genes: int
    informative: int

    def draw_z(self, n: int, rng: np.random.Generator) -> Floats:
        """Fisher's z of every gene in one study of ``n`` samples."""
        informative = _informative_correlations(self.informative, n, rng)
        null = _null_correlations(self.genes - self.informative, n, rng)
        return np.concatenate([np.arctanh(informative), np.arctanh(null)], dtype=np.float32)


def simulate_overlap(
    n: int | Iterable[int],
    *,
    genes: int = 20_000,
    informative: int = 100,
    replicates: int = 1000,
    rng: Seed = None,
) -> pd.DataFrame:
    """Compare the true overlap in Jacobovic's sparse model with the Gaussian model's estimate.

    Each replicate is a study of ``n`` samples that lists its ``informative`` strongest genes.

    Returns
    -------
    DataFrame
        A row per ``n``. ``direct`` is the mean share of the informative genes that are listed.
        ``approximated`` is that share in a second study, simulated from the Gaussian model fitted
        to the first. ``direct_sd`` and ``approximated_sd`` are standard deviations between
        replicates, and ``negative_variance`` is the share whose σ² had to be clipped at zero.
    """
    sizes = [_whole("n", size, FEWEST_SAMPLES) for size in (n if isinstance(n, Iterable) else [n])]
    if not sizes:
        raise InputError("Give at least one sample size, such as [600, 800].")
    model = SparseModel(
        _whole("genes", genes, 2, MOST_GENES),
        _whole("informative", informative, 1, MOST_INFORMATIVE),
    )
    check_top(model.informative, model.genes)
    replicates = _whole("replicates", replicates, 1)
    counts = [min(_BATCH, replicates - start) for start in range(0, replicates, _BATCH)]
    units = [(size, count) for size in sizes for count in counts]
    batches = map_seeded(_replicate, model, units, rng, "Simulating studies")
    direct, approximated, clipped = np.concatenate(batches).T.reshape(3, len(sizes), replicates)
    return pd.DataFrame(
        {
            "n": sizes,
            "direct": direct.mean(axis=1),
            "direct_sd": direct.std(axis=1),
            "approximated": approximated.mean(axis=1),
            "approximated_sd": approximated.std(axis=1),
            "negative_variance": clipped.mean(axis=1),
        }
    )


def _replicate(model: SparseModel, unit: tuple[int, int], rng: np.random.Generator) -> Floats:
    n, count = unit
    top = model.informative
    results = np.empty((count, 3))
    for row in results:
        z = model.draw_z(n, rng)
        sigma = effect_spread(z, 1 / (n - 3))
        effects, noise = _normal_pairs(model.genes, rng)
        # Noise is symmetric and alike for all genes, so the true list can be moved to the front.
        effects = np.partition(-np.abs(effects), top - 1)
        observed = effects * np.float32(sigma * np.sqrt(n - 3)) + noise
        row[:] = _share_listed(z, top), _share_listed(observed, top), sigma == 0
    return results


def _normal_pairs(count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Box and Muller's transform, which vectorises and so outruns the generator's own normals."""
    length, angle = rng.random((2, count), np.float32)
    length, angle = np.sqrt(-2 * np.log1p(-length)), angle * (2 * np.pi)
    return length * np.cos(angle), length * np.sin(angle)


def _share_listed(z: Floats, top: int) -> float:
    """The share of the first ``top`` genes that are among the ``top`` strongest."""
    strength = np.abs(z)
    return float(np.mean(strength[:top] >= np.partition(strength, -top)[-top]))


def _informative_correlations(count: int, n: int, rng: np.random.Generator) -> Floats:
    """Correlations need only inner products, which Bartlett's factor of a Wishart matrix has."""
    rank = min(count, n - 1)
    factor = np.zeros((count, rank))
    below = np.tri(count, rank, -1, dtype=bool)
    factor[below] = rng.standard_normal(np.count_nonzero(below))
    np.fill_diagonal(factor, np.sqrt(rng.chisquare(n - 1 - np.arange(rank))))
    outcome = factor.sum(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->i", factor, factor) * (outcome @ outcome))
    return np.clip(factor @ outcome / lengths, -LARGEST_CORRELATION, LARGEST_CORRELATION)


def _null_correlations(count: int, n: int, rng: np.random.Generator) -> Floats:
    """Each is one coordinate of a random direction in n - 1 dimensions.

    In the plane of two coordinates, its angle is uniform and its squared length is
    Beta(1, (n - 3) / 2), which has a closed inverse.
    """
    length, angle = rng.random((2, count), np.float32)
    squared = -np.expm1(np.log1p(-length) * (2 / (n - 3)))
    return np.minimum(np.sqrt(squared), _BELOW_ONE) * np.cos(angle * np.pi)


def _whole(name: str, value: object, least: int, most: int = 10**9) -> int:
    if (
        isinstance(value, int | float | np.integer | np.floating)
        and least <= value <= most
        and value % 1 == 0
    ):
        return int(value)
    raise InputError(f"{name} must be a whole number from {least} to {most:,}; got {value!r}.")
