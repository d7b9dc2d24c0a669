"""How much of one given list a new study would find again."""

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.parallel import map_seeded
from genequorum.ranking.lists import top_list
from genequorum.samples.simulation import Populations, draw_units, population

_STUDIES = 2


def replicate_list(
    listed: Ints, populations: Populations, seed: int, noise: Floats, information: float
) -> Floats:
    """The list's overlap with single simulated studies, over all populations."""
    shared = (listed, populations, seed, noise.reshape(-1, noise.shape[-1]), information)
    units = draw_units(populations.draws)
    return np.concatenate(map_seeded(_overlaps, shared, units, seed, "Replicating the list"))


def _overlaps(
    shared: tuple[Ints, Populations, int, Floats, float], draws: range, rng: np.random.Generator
) -> Floats:
    listed, populations, seed, noise, information = shared
    overlaps = []
    for draw in draws:
        means = population(populations, seed, draw) * np.float32(np.sqrt(information))
        for row in rng.choice(len(noise), _STUDIES):
            overlaps.append(np.isin(top_list(means + noise[row], len(listed)), listed).mean())
    return np.array(overlaps)
