"""The noise of future studies: sets × studies × genes, standard normal for each gene."""

import numpy as np

from genequorum.core.arrays import Floats

STUDIES = 6
_MOST_SETS = 24
_FEWEST_SETS = 6
_MOST_CELLS = 20_000_000


def _sets(genes: int) -> int:
    return int(np.clip(_MOST_CELLS // (STUDIES * genes), _FEWEST_SETS, _MOST_SETS))


def mixed_noise(replicates: Floats, rng: np.random.Generator) -> Floats:
    """Mixtures of a pilot's replicates, which keep the genes' correlation.

    The mixtures of one set are orthogonal. Independent ones would resemble each other, and so
    share genes, merely for being made of the same few replicates.
    """
    count, genes = replicates.shape
    mixing = np.linalg.qr(rng.standard_normal((_sets(genes), count, STUDIES)))[0].mT
    noise = (mixing.reshape(-1, count) / np.sqrt(count)).astype(np.float32) @ replicates
    # Each value is now a correlation over ``count`` dimensions; Fisher's z makes it normal.
    np.arctanh(np.clip(noise, -0.999, 0.999, out=noise), out=noise)
    noise *= np.float32(np.sqrt(count - 2))
    return noise.reshape(-1, STUDIES, genes)


def module_noise(
    genes: int, correlation: float, module_size: int, rng: np.random.Generator
) -> Floats:
    """Noise that is equally correlated within each run of ``module_size`` genes."""
    shape = (_sets(genes), STUDIES)
    noise = rng.standard_normal((*shape, genes), np.float32)
    noise *= np.float32(np.sqrt(1 - correlation))
    shared = rng.standard_normal((*shape, -(-genes // module_size)), np.float32)
    noise += (shared * np.float32(np.sqrt(correlation)))[..., np.arange(genes) // module_size]
    return noise
