"""Two ways to the expected overlap behind one interface: by simulation, and in closed form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import interpolate, ndimage

from genequorum.core.arrays import Floats, Ints
from genequorum.core.parallel import map_seeded
from genequorum.samples.gaussian import MOST_SAMPLES
from genequorum.samples.halves import Halves
from genequorum.samples.power import by_rank, rank_edges
from genequorum.samples.simulation import (
    INFORMATION,
    Populations,
    Simulated,
    population,
    simulate,
)


class OverlapModel(Protocol):
    """``information`` is one over the variance of z: n - 3 in a plain design."""

    @property
    def most_samples(self) -> int:
        """Beyond this, a target counts as out of reach."""

    @property
    def precision(self) -> float:
        """How far numerical error may lift a curve."""

    def band(
        self, information: Floats, top: int, against: str, level: float, margin: float
    ) -> Floats:
        """Rows low, estimate and high of the expected overlap less ``margin`` between-study sds."""

    def ranked_effects(self) -> tuple[Ints, Floats]:
        """The bounds of groups of ranks, and populations × groups: the sizes of true effects."""


def tails(level: float) -> list[float]:
    return [(1 - level) / 2, 0.5, (1 + level) / 2]


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """Independent genes, whose effects are a known pattern times a scale.

    Attributes
    ----------
    moments
        ``(scale, information, top, against)`` to the mean and sd of the overlap.
    scale_at
        The scale at each quantile of what is known about it.
    """

    pattern: Floats
    moments: Callable[[float, Floats, int, str], tuple[Floats, Floats]]
    scale_at: Callable[[float], float]
    most_samples: int = MOST_SAMPLES
    precision: float = 1e-6

    def band(
        self, information: Floats, top: int, against: str, level: float, margin: float
    ) -> Floats:
        scales = [self.scale_at(tail) for tail in tails(level)]
        moments = {scale: self.moments(scale, information, top, against) for scale in set(scales)}
        return np.sort([moments[scale][0] - margin * moments[scale][1] for scale in scales], axis=0)

    def ranked_effects(self) -> tuple[Ints, Floats]:
        quantiles = (np.arange(21) + 0.5) / 21
        edges = rank_edges(self.pattern)
        return edges, np.outer(
            [self.scale_at(one) for one in quantiles], by_rank(self.pattern, edges)
        )


@dataclass(frozen=True, eq=False)
class Simulation:
    """Studies simulated in each of many populations.

    Attributes
    ----------
    halves
        Those of the pilot. Without a pilot the populations are alike by assumption, so their
        spread is no uncertainty.
    """

    populations: Populations
    noise: Floats
    seed: int
    halves: Halves | None = None
    most_samples: int = 100_000
    precision: float = 0.03
    _runs: dict[int, Simulated] = field(default_factory=dict, repr=False)
    _curves: dict[tuple[int, str, float, float], Callable[[Floats], Floats]] = field(
        default_factory=dict, repr=False
    )

    def run(self, top: int) -> Simulated:
        if top not in self._runs:
            rng = np.random.default_rng([self.seed, top, 1])
            self._runs[top] = simulate(self.populations, self.seed, self.noise, top, rng)
        return self._runs[top]

    def band(
        self, information: Floats, top: int, against: str, level: float, margin: float
    ) -> Floats:
        key = (top, against, level, margin)
        if key not in self._curves:
            on_grid = self._band_on_grid(*key)
            self._curves[key] = interpolate.PchipInterpolator(np.log(INFORMATION), on_grid, axis=1)
        inside = np.clip(information, INFORMATION[0], INFORMATION[-1])
        return np.sort(np.clip(self._curves[key](np.log(inside)), 0, 1), axis=0)

    def _band_on_grid(self, top: int, against: str, level: float, margin: float) -> Floats:
        run = self.run(top)
        mean, variance = run.mean[against], run.variance[against]
        if self.halves is None:
            pooled = mean.mean(axis=0) - margin * np.sqrt(np.maximum(variance.mean(axis=0), 0))
            band = np.tile(pooled, (3, 1))
        else:
            curves = {
                one: _without_simulation_error(run.mean[one], run.error[one]) for one in run.mean
            }
            expected = self.halves.correct(curves[against], curves["replicate"], top)
            spread = np.sqrt(np.maximum(_among_neighbours(variance, mean), 0))
            band = np.quantile(expected - margin * spread, tails(level), axis=0, method="weibull")
        return np.maximum.accumulate(np.clip(band, 0, 1), axis=1)

    def ranked_effects(self) -> tuple[Ints, Floats]:
        return self._edges, self._summary[1]

    @cached_property
    def _edges(self) -> Ints:
        return rank_edges(population(self.populations, self.seed, 0))

    @property
    def mean_effects(self) -> Floats:
        return self._summary[0]

    @cached_property
    def _summary(self) -> tuple[Floats, Floats]:
        # Fewer, longer units than the simulation's: each returns a vector over all genes.
        draws = self.populations.draws
        units = [range(start, draws, 4) for start in range(4)]
        parts = map_seeded(
            _summarise, (self.populations, self.seed, self._edges), units, 0, "Summarising effects"
        )
        totals, ranked = zip(*parts, strict=True)
        return np.sum(totals, axis=0) / draws, np.vstack(ranked)


def _summarise(
    shared: tuple[Populations, int, Ints], draws: Sequence[int], _: np.random.Generator
) -> tuple[Floats, Floats]:
    populations, seed, edges = shared
    total, ranked = np.zeros(1), []
    for draw in draws:
        effects = population(populations, seed, draw)
        total = total + effects
        ranked.append(by_rank(effects, edges))
    return total, np.array(ranked)


def _among_neighbours(values: Floats, mean: Floats) -> Floats:
    """Average a noisy figure over the draws whose overlap is most alike, at each size."""
    order = np.argsort(mean, axis=0, kind="stable")
    ordered = np.take_along_axis(values, order, axis=0)
    smooth = ndimage.uniform_filter1d(ordered, max(len(values) // 4, 1), axis=0, mode="reflect")
    return np.take_along_axis(smooth, np.argsort(order, axis=0), axis=0)


def _without_simulation_error(mean: Floats, error: Floats) -> Floats:
    """Pull the draws together until they vary only as the expected overlaps do."""
    centre = mean.mean(axis=0)
    kept = 1 - np.maximum(error.mean(axis=0), 0) / np.maximum(mean.var(axis=0), 1e-12)
    return centre + (mean - centre) * np.sqrt(np.clip(kept, 0.1, 1))
