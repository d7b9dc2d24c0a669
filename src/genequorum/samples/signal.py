"""Is any gene associated with the outcome? A permutation test over all genes at once."""

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.core.parallel import map_blocks
from genequorum.samples.pilot import outcome_direction, unit_columns
from genequorum.study.units import Units

PERMUTATIONS = 399
SIGNAL_LEVEL = 0.05
_POWERS = np.array([2, 4, 8, 16])  # low powers see many weak genes, high powers a few strong ones


def signal_p_value(units: Units, rng: np.random.Generator) -> float:
    """The p-value of the most telling sum of powered scores, allowing for the choice among them.

    Scores are divided by their pooled sandwich variance, so that groups that differ in spread
    alone do not count as signal.
    """
    directions = _permuted_directions(units, rng).astype(np.float32)

    def power_sums(block: slice) -> tuple[Floats, Floats]:
        columns = unit_columns(units.x[:, block], units.adjustment)
        powered = directions @ columns
        sums = np.empty((len(_POWERS), len(directions)))
        for row in sums:
            row[:] = np.square(powered, out=powered).sum(axis=1)
            np.maximum(powered, 1e-15, out=powered)  # subnormal floats are slow
        return sums, np.einsum("ij,ij->i", columns, columns)

    samples, genes = units.x.shape
    blocks = map_blocks(power_sums, (max(samples, len(directions)), genes))
    sums, spread = (np.sum(parts, axis=0, dtype=float) for parts in zip(*blocks, strict=True))
    statistics = sums / (np.square(directions) @ spread * samples / genes) ** (_POWERS[:, None] / 2)
    as_large = (statistics[:, None, :] >= statistics[:, :, None] * (1 - 1e-5)).sum(axis=2)
    best = as_large.min(axis=0)
    return float(np.mean(best <= best[0]))


def _permuted_directions(units: Units, rng: np.random.Generator) -> Floats:
    """The outcome's direction, then those of its permutations (Freedman and Lane's scheme)."""
    direction, pairs = outcome_direction(units), units.adjustment.pairs
    if pairs is None:
        permuted = rng.permuted(np.tile(direction, (PERMUTATIONS, 1)), axis=1)
    else:
        permuted = direction * rng.choice([-1, 1], (PERMUTATIONS, units.n))[:, pairs]
    permuted = units.adjustment.remove(permuted.T).T
    lengths = np.linalg.norm(permuted, axis=1, keepdims=True)
    return np.vstack([direction, permuted / np.maximum(lengths, 1e-9)])
