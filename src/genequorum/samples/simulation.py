"""Top lists of simulated studies, at every sample size at once.

A study's z is its population's effects plus one vector of noise over the root of its information.
The same vector serves for all sizes, which keeps the curves smooth.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from genequorum.core.arrays import Floats, Ints, Seed
from genequorum.core.parallel import map_seeded
from genequorum.ranking.lists import top_list
from genequorum.samples.noise import STUDIES

INFORMATION = np.geomspace(1, 2**17, 25)
"""The grid of one over the variance of z: n - 3 in a plain design."""

_CANDIDATES = 6  # times the list's length
_DRAWS_PER_UNIT = 10


class Populations(Protocol):
    """The populations that may lie behind a study, all equally likely."""

    @property
    def draws(self) -> int: ...

    def effects(self, draw: int, rng: np.random.Generator) -> Floats:
        """Every gene's true z in one population."""


@dataclass(frozen=True, eq=False)
class Simulated:
    """What simulated studies showed, for one list length.

    Attributes
    ----------
    mean, variance, error
        By ``against``, draws × ``INFORMATION``: the expected overlap, its variance between
        studies, and the variance that simulation adds to ``mean``.
    true_lists
        Draws × top: each population's own list.
    """

    mean: dict[str, Floats]
    variance: dict[str, Floats]
    error: dict[str, Floats]
    true_lists: Ints


def draw_units(draws: int) -> list[range]:
    return [
        range(first, min(first + _DRAWS_PER_UNIT, draws))
        for first in range(0, draws, _DRAWS_PER_UNIT)
    ]


def population(populations: Populations, seed: int, draw: int) -> Floats:
    """One population's effects, the same each time, so that all answers share one posterior."""
    return populations.effects(draw, np.random.default_rng([seed, draw]))


def simulate(populations: Populations, seed: int, noise: Floats, top: int, rng: Seed) -> Simulated:
    """Run a few studies in each population. ``noise`` is sets × studies × genes."""
    edges = np.array([np.partition(np.abs(one), -top)[:, -top].copy() for one in noise])
    shared = (populations, seed, noise, np.maximum(edges, 1e-9), top)
    label = f"Simulating top-{top} lists"
    units = map_seeded(_simulate_unit, shared, draw_units(populations.draws), rng, label)
    pairs, truth, lists = (np.concatenate(parts) for parts in zip(*units, strict=True))

    # Pairs of studies with none in common are independent, so the mean of their products is an
    # unbiased estimate of the squared expectation. Both variances follow from it.
    first, second = np.triu_indices(STUDIES, 1)
    each = pairs[..., first, second]
    members = np.eye(STUDIES)[first] + np.eye(STUDIES)[second]
    apart = members @ members.T == 0
    squared = ((each @ apart) * each).sum(axis=-1) / apart.sum()
    truth_variance = truth.var(axis=-1, ddof=1)
    return Simulated(
        mean={"replicate": each.mean(axis=-1), "truth": truth.mean(axis=-1)},
        variance={"replicate": np.square(each).mean(axis=-1) - squared, "truth": truth_variance},
        error={"replicate": each.mean(axis=-1) ** 2 - squared, "truth": truth_variance / STUDIES},
        true_lists=lists,
    )


def _simulate_unit(
    shared: tuple[Populations, int, Floats, Floats, int], draws: range, rng: np.random.Generator
) -> tuple[Floats, Floats, Ints]:
    populations, seed, noise, edges, top = shared
    results = [
        _studies(population(populations, seed, draw), noise[one], edges[one], top, rng)
        for draw, one in zip(draws, np.array(draws) % len(noise), strict=True)
    ]
    pairs, truth, lists = (np.array(parts) for parts in zip(*results, strict=True))
    return pairs, truth, lists


def _studies(
    effects: Floats, noise: Floats, edges: Floats, top: int, rng: np.random.Generator
) -> tuple[Floats, Floats, Ints]:
    """Overlaps between studies (sizes × studies × studies), with the truth, and the true list."""
    genes = len(effects)
    strength = np.square(effects)
    ties = np.count_nonzero(strength) < top
    true_list = top_list(strength + (1e-30 * rng.random(genes) if ties else 0), top)
    strength /= max(strength[true_list].min(), 1e-12)

    # At any size, a listed gene is far out in effect, in noise or in both: the rest can be skipped.
    count = min(_CANDIDATES * top + 50, genes)
    reach = np.square(noise / edges[:, None]) + strength
    candidates = np.argpartition(reach, -count)[:, -count:]
    errors = np.take_along_axis(noise, candidates, 1) * rng.choice(
        np.array([-1, 1], np.float32), (STUDIES, 1)
    )
    z = np.abs(effects[candidates] + errors / np.sqrt(INFORMATION, dtype=np.float32)[:, None, None])
    listed = z >= np.partition(z, -top)[..., -top, None]

    union, places = np.unique(candidates, return_inverse=True)
    member = np.zeros((len(INFORMATION), STUDIES, len(union)), np.float32)
    member[:, np.arange(STUDIES)[:, None], places.reshape(candidates.shape)] = listed
    member *= top / listed.sum(
        axis=-1, keepdims=True, dtype=np.float32
    )  # genes tied at the edge share it
    pairs = np.minimum(member @ member.mT / top, 1) * (1 - np.eye(STUDIES))
    return pairs, member[..., np.isin(union, true_list)].sum(axis=-1) / top, true_list
