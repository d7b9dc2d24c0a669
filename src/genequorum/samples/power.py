"""Discoveries and power at a false discovery rate, from the sizes of the true effects."""

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats, Ints
from genequorum.samples.gaussian import chance_listed


def rank_edges(effects: Floats) -> Ints:
    """Bounds of groups of ranks: steps of about 8%, and one where the effects run out."""
    steps = np.geomspace(1, len(effects), 120).round().astype(int)
    return np.unique(np.r_[0, steps, np.count_nonzero(effects)])


def by_rank(effects: Floats, edges: Ints) -> Floats:
    """The mean size of effect in each group of ranks, strongest first."""
    return np.add.reduceat(np.sort(np.abs(effects))[::-1], edges[:-1], dtype=float) / np.diff(edges)


def discoveries_and_power(
    ranked: Floats, edges: Ints, top: int, information: float, fdr: float
) -> tuple[Floats, Floats]:
    """For each population: how many genes Benjamini and Hochberg's rule finds, and its power.

    Power is the share found of the true top list (of its genes that have an effect). The rule's
    threshold is where the false discoveries that it allows for are ``fdr`` of those expected.
    """
    genes, counts = edges[-1], np.diff(edges)
    means = ranked * np.sqrt(information)

    low, high = np.zeros((len(ranked), 1)), np.full((len(ranked), 1), 9.0)
    for _ in range(16):
        middle = (low + high) / 2
        # The next discovery counts itself, so one gene passes at Bonferroni's threshold.
        found = np.maximum(chance_listed(means, middle) @ counts, 1)[:, None]
        allowed = 2 * genes * special.ndtr(-middle) <= fdr * found
        low, high = np.where(allowed, low, middle), np.where(allowed, middle, high)
    chances = chance_listed(means, high)
    in_top = np.diff(np.minimum(edges, top)) * (ranked > 0)
    return chances @ counts, (chances * in_top).sum(axis=1) / np.maximum(in_top.sum(axis=1), 1)
