"""The overlap between random halves of the pilot: the one point of the curve that can be seen."""

import numpy as np

from genequorum.core.arrays import Bools, Floats
from genequorum.core.parallel import map_blocks
from genequorum.ranking.lists import overlap
from genequorum.samples import prior
from genequorum.samples.pilot import outcome_direction, unit_columns
from genequorum.samples.sampling import normal_quantiles
from genequorum.samples.simulation import INFORMATION
from genequorum.study.units import Units

_SPLITS = 24
_CLEAR_OF_CHANCE = 0.2


class Halves:
    """Each gene's strength in both halves of many splits, which keep the outcome in balance.

    Parameters
    ----------
    shared_variance
        The share of the genes' variance on the shared axes, with which the model's error grows.
    boost
        As in ``Posterior``. A design that is more efficient needs less information to do as well.
    """

    def __init__(
        self, units: Units, shared_variance: float, boost: float, rng: np.random.Generator
    ) -> None:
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
        self._information = max(units.adjustment.residual_df / 2 - 2, 1) / boost**2
        self._weight = prior.given_shared(prior.HALVES_WEIGHT, shared_variance)
        self._error = prior.given_shared(prior.CURVE_ERROR, shared_variance)
        self._error *= np.sqrt(max(prior.SMALL_PILOT / units.n, 1))
        self._overlaps: dict[int, float] = {}

    def overlap(self, top: int) -> float:
        if top not in self._overlaps:
            pairs = zip(self._strengths[:_SPLITS], self._strengths[_SPLITS:], strict=True)
            self._overlaps[top] = float(np.mean([overlap(*pair, top) for pair in pairs]))
        return self._overlaps[top]

    def correct(self, curves: Floats, replicate: Floats, top: int) -> Floats:
        """Move draws × ``INFORMATION`` towards what the halves show, and allow for model error.

        ``replicate`` has the same draws' overlaps with a replicate, which is what halves measure.
        On the arcsine scale an overlap's error is about the same at every level.
        """
        forecast = np.median(_angle(replicate), axis=0)
        miss = _angle(self.overlap(top)) - np.interp(
            np.log(self._information), np.log(INFORMATION), forecast
        )
        angles, chance = _angle(curves), _angle(top / self._strengths.shape[1])
        # A curve that has not left chance has no shape to be wrong about.
        risen = np.clip((np.median(angles, axis=0) - chance) / _CLEAR_OF_CHANCE, 0, 1)
        errors = np.outer(normal_quantiles(len(curves)), self._error * risen)
        return np.sin(np.clip(angles + self._weight * miss + errors, chance, np.pi / 2)) ** 2


def _angle(share: Floats | float) -> Floats:
    return np.arcsin(np.sqrt(np.clip(share, 0, 1)))


def _first_halves(units: Units, rng: np.random.Generator) -> Bools:
    """Splits × rows. Every other subject of a shuffle within strata goes to the first half."""
    pairs = units.adjustment.pairs
    strata = units.outcome.strata if pairs is None else np.zeros(units.n)
    order = np.argsort(strata + rng.random((_SPLITS, units.n)), axis=1)
    first = np.argsort(order, axis=1) % 2 == 0
    return first if pairs is None else first[:, pairs]
