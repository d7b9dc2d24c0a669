"""The overlap between random halves of the pilot: the one point of the curve that can be seen."""

import numpy as np

from genequorum.core.arrays import Bools
from genequorum.core.parallel import map_blocks
from genequorum.ranking.lists import overlap
from genequorum.samples.pilot import outcome_direction, unit_columns
from genequorum.study.units import Units

_SPLITS = 24


class Halves:
    """Each gene's strength in both halves of many splits, which keep the outcome in balance."""

    def __init__(self, units: Units, rng: np.random.Generator) -> None:
        first = _first_halves(units, rng)
        inside = np.vstack([first, ~first]).astype(np.float32)
        sizes = inside.sum(axis=1, keepdims=True)
        direction = outcome_direction(units).astype(np.float32)
        directions = inside * (direction - (inside @ direction)[:, None] / sizes)
        self._strengths = np.empty((len(inside), units.x.shape[1]), np.float32)

        def score(block: slice) -> None:
            columns = unit_columns(units.x[:, block], units.adjustment)
            squares = inside @ np.square(columns) - np.square(inside @ columns) / sizes
            self._strengths[:, block] = directions @ columns / np.sqrt(np.maximum(squares, 1e-5))

        map_blocks(score, units.x.shape)
        self.information = (units.adjustment.residual_df + 2) / 2 - 3

    def overlap(self, top: int) -> float:
        pairs = zip(self._strengths[:_SPLITS], self._strengths[_SPLITS:], strict=True)
        return float(np.mean([overlap(first, second, top) for first, second in pairs]))


def _first_halves(units: Units, rng: np.random.Generator) -> Bools:
    """Splits × rows. Every other subject of a shuffle within strata goes to the first half."""
    pairs = units.adjustment.pairs
    strata = units.outcome.strata if pairs is None else np.zeros(units.n)
    order = np.argsort(strata + rng.random((_SPLITS, units.n)), axis=1)
    first = np.argsort(order, axis=1) % 2 == 0
    return first if pairs is None else first[:, pairs]
