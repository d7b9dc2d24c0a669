"""The posterior of every gene's true effect, given a pilot."""

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.samples import prior
from genequorum.samples.decomposition import decompose
from genequorum.samples.gene_effects import GeneEffects
from genequorum.samples.pilot import Pilot
from genequorum.samples.sampling import normal_quantiles, pick, pick_in_rows

DRAWS = 200
_AXIS_EFFECTS = np.r_[0, np.geomspace(0.01, 0.8, 20)]
_NOISE_QUANTILES = 31
_MODERATE = 4.0
_TAIL_GRID = np.geomspace(0.03, 1e5, 30)  # a t distribution as a mixture of these variances


class Posterior:
    """Draws of all true effects, as Fisher's z in a study whose noise has variance 1 / (n - 3).

    Parameters
    ----------
    boost
        Multiplies every t statistic's mean: the gain from a planned design other than the pilot's.
    """

    def __init__(
        self, pilot: Pilot, draws: int, rng: np.random.Generator, boost: float = 1
    ) -> None:
        self.draws = draws
        self._parts = parts = decompose(pilot)
        self._root_n = float(np.sqrt(pilot.df))
        self._boost = boost
        self._root_inflation = float(np.sqrt(pilot.inflation))
        self._to_future = float(np.sqrt(pilot.inflation / pilot.future_inflation))
        unit = float(np.median(parts.to_scores(np.ones_like(parts.remainder)))) / self._root_n
        self._genes = GeneEffects.of(parts.remainder, parts.independence, unit)

        # Axis effects × decays × axes: the variance of the signal in each coordinate.
        relative = (parts.variances / parts.variances[:1]) ** np.array(prior.AXIS_DECAYS)[:, None]
        shared = np.maximum(parts.variances - parts.bulk_variance, 0)
        self._signal = (_AXIS_EFFECTS[:, None, None] * self._root_n) ** 2 * relative * shared
        own = _own_variance(parts.remainder, parts.to_scores(parts.remainder)) - parts.bulk_variance
        self._tails = _t_likelihood(
            parts.coordinates, parts.variances + max(own, 0), self._signal, prior.AXIS_TAIL_DF
        )
        by_axes = np.log(self._tails.sum(axis=-1)).sum(axis=-1)
        chances = np.r_[prior.AXIS_EFFECT.zero, prior.AXIS_EFFECT.weights(_AXIS_EFFECTS[1:])]
        by_axes = np.exp(by_axes - by_axes.max()) * chances[:, None]

        self._noise = np.exp(parts.log_variance_sd * normal_quantiles(_NOISE_QUANTILES))
        self._sparse_zero = np.where(
            _AXIS_EFFECTS, prior.SPARSE_ZERO, prior.SPARSE_ZERO_WITHOUT_AXES
        )
        by_width = np.array([self._genes.by_width(zero) for zero in self._sparse_zero])
        joint = by_axes[..., None, None] * self._width_prior(relative) * by_width[:, None, None]
        chosen = rng.permutation(pick(joint + 1e-300, draws, rng))
        self._chosen = np.transpose(np.unravel_index(chosen, joint.shape))
        self.shared_variance = max(1 - parts.bulk_variance, 0)
        error = prior.given_shared(prior.EFFECT_ERROR, self.shared_variance)
        self._errors = np.exp(error * rng.permutation(normal_quantiles(draws)))

    def effects(self, draw: int, rng: np.random.Generator) -> Floats:
        axis_effect, decay, noise, width = self._chosen[draw]
        parts, edges = self._parts, self._genes.width_edges
        noise_share = 1.0
        if edges[width] ** 2 > self._noise[noise]:
            noise_share = float(self._noise[noise] / (edges[width] * edges[width + 1]))
        dense_share = 1 - noise_share / parts.module_excess
        if noise_share == 1 and axis_effect == 0:
            dense_share[:] = 0
        remainder = self._genes.draw(width, self._sparse_zero[axis_effect], dense_share, rng)
        t = parts.to_scores(remainder)
        own = _own_variance(remainder, t)

        tails = _TAIL_GRID[pick_in_rows(self._tails[axis_effect, decay], rng)]
        signal = self._signal[axis_effect, decay] * tails + own
        t += _shrink(parts.coordinates, parts.variances, signal, rng) @ parts.axes
        t += self._module_effect(_AXIS_EFFECTS[axis_effect], own, rng) * parts.module
        t *= float(self._errors[draw] * self._boost)
        return np.arcsinh(t / self._root_n) * self._to_future

    def z_in_pilot(self, effects: Floats) -> Floats:
        """The effects as the pilot's own design would show them."""
        return np.arcsinh(np.sinh(effects / self._to_future) / self._boost) * self._root_inflation

    def _module_effect(self, axis_effect: float, own: float, rng: np.random.Generator) -> Floats:
        coordinate = np.array([self._parts.module_coordinate])
        noise = np.array([self._parts.module_variance])
        scale = (max(axis_effect, prior.LEAST_MODULE_EFFECT) * self._root_n) ** 2 * noise
        signals = np.r_[0, scale * _TAIL_GRID] + own
        absent = _t_likelihood(coordinate, noise + own, 0 * scale, prior.MODULE_TAIL_DF).sum()
        present = _t_likelihood(coordinate, noise + own, scale, prior.MODULE_TAIL_DF)
        zero = prior.MODULE_ZERO if axis_effect else prior.MODULE_ZERO_WITHOUT_AXES
        weights = np.append(zero * absent, (1 - zero) * present)
        return _shrink(coordinate, noise, signals[pick(weights, 1, rng)], rng)

    def _width_prior(self, relative: Floats) -> Floats:
        """Axis effects × decays × noise levels × widths: the prior chance of each core width."""
        beyond_noise = self._genes.width_edges**2 - self._noise[:, None]
        dense = np.sqrt(np.maximum(beyond_noise, 0)) / self._root_n
        below = np.tile(prior.DENSE_EFFECT.below(dense), (len(_AXIS_EFFECTS), len(relative), 1, 1))
        if relative.size:
            last_axis = _AXIS_EFFECTS[1:, None] * np.sqrt(relative[:, -1])
            following = prior.DENSE_OVER_AXIS.below(dense / last_axis[..., None, None])
            below[1:] += prior.DENSE_FOLLOWS_AXES * (following - below[1:])
            below[0] += prior.DENSE_ZERO_WITHOUT_AXES * (1 - below[0])
        below *= beyond_noise > 0
        below[..., 0] = 0
        return np.diff(below)


def _own_variance(remainder: Floats, scores: Floats) -> float:
    """What genes' own effects add along any axis, whose robust fit ignores large ones."""
    moderate = scores * (np.abs(remainder) < _MODERATE)
    return float(moderate @ moderate) / len(moderate)


def _t_likelihood(coordinates: Floats, noise: Floats, signal: Floats, df: float) -> Floats:
    """Prior times likelihood at each point of the tail grid, for t signal plus normal noise."""
    chances = _TAIL_GRID ** (-df / 2) * np.exp(-df / 2 / _TAIL_GRID)
    total = signal[..., None] * _TAIL_GRID + noise[:, None]
    density = np.exp(-0.5 * coordinates[:, None] ** 2 / total) / np.sqrt(total)
    return density * chances / chances.sum() + 1e-300


def _shrink(coordinates: Floats, noise: Floats, signal: Floats, rng: np.random.Generator) -> Floats:
    """Draw normal means from their posterior."""
    share = signal / (signal + noise)
    return rng.normal(share * coordinates, np.sqrt(share * noise)).astype(np.float32)
