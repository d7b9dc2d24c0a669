"""Each gene's own effect: the evidence on how such effects are distributed, and draws of them.

A remainder is a sparse effect, which most genes lack, plus a normal core. The core holds both the
noise and the small effects on every gene; only the prior and the measured noise tell those apart.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from genequorum.core.arrays import Floats, Ints
from genequorum.samples import prior
from genequorum.samples.sampling import pick, pick_in_rows

_BIN_EDGES = np.r_[np.arange(0, 6, 0.15), np.arange(6, 13.6, 0.3)]
_ATOM_EDGES = np.arange(0, 13.5, 0.2)
_SCALE_RANGE = (0.7, 12)
_CORE_WIDTHS = 80
_SHARES = 20
_FULL_BIN = 3000  # no model fits a bin's count to much better than 2%, however many genes it holds


@dataclass(frozen=True, eq=False)
class GeneEffects:
    """The likelihood of the remainders, over a grid of core widths and sparse components.

    Attributes
    ----------
    width_edges
        The edges of the grid's cells for the core's standard deviation.
    joint
        Widths × sparse components: likelihood times prior, given that there is one. The last
        column is the likelihood with none.
    core, kernel
        The chance of each bin for a gene with no sparse effect, and with one of each size.
    slabs
        Shapes and scales × sizes: the distributions that a sparse effect may follow.
    """

    remainder: Floats
    bins: Ints
    width_edges: Floats
    joint: Floats
    core: Floats
    kernel: Floats
    slabs: Floats
    shares: Floats

    @classmethod
    def of(cls, remainder: Floats, independence: float, unit: float) -> "GeneEffects":
        """``unit`` is the correlation that one standard deviation of the remainder stands for."""
        genes = len(remainder)
        bins = np.searchsorted(_BIN_EDGES, np.abs(remainder), side="right") - 1
        counts = np.bincount(bins, minlength=len(_BIN_EDGES) - 1)
        typical = float(np.clip(np.median(np.abs(remainder)) / 0.6745, 0.2, None))
        slack = 1.06 + 3 / np.sqrt(genes)
        widest = max(min(remainder.std(), 1.1 * typical), 1) * slack
        edges = np.geomspace(min(0.8 * typical, 0.95), widest, _CORE_WIDTHS + 1)
        widths = np.sqrt(edges[1:] * edges[:-1])

        core = _bin_chances(0, widths[:, None])
        kernel = _bin_chances(_middles(_ATOM_EDGES)[:, None], widths[:, None, None])
        slabs, scales, slab_chances = _slabs(unit)
        shares = np.geomspace(min(2 / genes, 0.1), 0.3, _SHARES)
        log_likelihood = independence * np.array(
            [
                _log_likelihoods(counts, genes * plain, genes * sparse, shares)
                for plain, sparse in zip(core, slabs @ kernel, strict=True)
            ]
        )

        by_count = prior.SPARSE_GENES_TIMES_EFFECT.weights(np.outer(scales * unit, shares * genes))
        chances = np.append(slab_chances[:, None] * by_count, 1)
        joint = np.exp(log_likelihood - log_likelihood.max()) * chances + 1e-300
        return cls(remainder, bins, edges, joint, core, kernel, slabs, shares)

    def by_width(self, zero: float) -> Floats:
        """Each core width's likelihood, where ``zero`` is the chance of no sparse component."""
        return (1 - zero) * self.joint[:, :-1].sum(axis=1) + zero * self.joint[:, -1]

    def draw(
        self, width: int, zero: float, dense_share: Floats, rng: np.random.Generator
    ) -> Floats:
        """Every gene's effect, given the core's width and the real share of its variance."""
        sd = float(np.sqrt(self.width_edges[width] * self.width_edges[width + 1]))
        sparse = np.zeros_like(self.remainder)
        weights = np.append((1 - zero) * self.joint[width, :-1], zero * self.joint[width, -1])
        slab, share = divmod(int(pick(weights, 1, rng)[0]), len(self.shares))
        if slab < len(self.slabs):
            by_size = self.kernel[width].T * (self.slabs[slab] * self.shares[share])
            affected = by_size.sum(axis=1)
            chance = affected / (affected + (1 - self.shares[share]) * self.core[width] + 1e-300)
            genes = np.flatnonzero(rng.random(len(sparse), np.float32) < chance[self.bins])
            atoms = pick_in_rows(by_size[self.bins[genes]], rng)
            # Genes spread within an atom, unless the slab says that their effects are equal.
            places = rng.random(1 if self.slabs[slab].max() > 0.999 else len(genes))
            sizes = _ATOM_EDGES[atoms] + places * np.diff(_ATOM_EDGES)[atoms]
            upward = rng.random(len(genes)) < special.expit(
                2 * sizes * self.remainder[genes] / sd**2
            )
            sparse[genes] = np.where(upward, sizes, -sizes)
        doubt = sd * np.sqrt(dense_share * (1 - dense_share))
        normal = rng.standard_normal(len(sparse), np.float32)
        return sparse + dense_share * (self.remainder - sparse) + doubt * normal


def _log_likelihoods(counts: Ints, plain: Floats, sparse: Floats, shares: Floats) -> Floats:
    """For each slab at each share, and then for none, from the counts that each part expects."""
    # Single precision holds the log of a ratio near 1 well enough.
    seen, plain, sparse, shares = (
        one.astype(np.float32) for one in (counts, plain, sparse, shares)
    )
    mixed = plain + shares[:, None] * (sparse - plain)[:, None]
    expected = np.vstack([mixed.reshape(-1, len(seen)), plain])
    fit = seen * np.log((expected + 1e-30) / np.maximum(seen, 1)) + (seen - expected)
    return (fit @ (1 / (1 + seen / _FULL_BIN))).astype(float)


def _middles(edges: Floats) -> Floats:
    return (edges[1:] + edges[:-1]) / 2


def _bin_chances(effect: Floats | float, sd: Floats) -> Floats:
    middles = _middles(_BIN_EDGES)
    density = sum(np.exp(-0.5 * ((middles + sign * effect) / sd) ** 2) for sign in (-1, 1))
    return density * np.diff(_BIN_EDGES) / (sd * np.sqrt(2 * np.pi))


def _slabs(unit: float) -> tuple[Floats, Floats, Floats]:
    """For each shape and scale: the chance of each size, the diluted scale, and the prior."""
    # A narrow shape needs a finer grid of scales to fit as well as it can.
    coarse, atoms = np.geomspace(*_SCALE_RANGE, 12), _middles(_ATOM_EDGES)
    shapes: dict[str, tuple[Floats, Callable[[Floats], Floats]]] = {
        "equal": (atoms[atoms >= _SCALE_RANGE[0]], lambda size: 1.0 * (size > 1)),
        "bump": (
            np.geomspace(*_SCALE_RANGE, 32),
            lambda size: special.ndtr((size - 1) / prior.BUMP_WIDTH),
        ),
        "normal": (coarse, special.ndtr),
        "laplace": (coarse, lambda size: -np.exp(-size * np.sqrt(2))),
        "t": (coarse, lambda size: special.stdtr(3, size * np.sqrt(3))),
    }
    below, all_scales, chances = [], [], []
    for shape, (chance, dilution) in prior.SPARSE_SHAPES.items():
        scales, distribution = shapes[shape]
        below.append(distribution(_ATOM_EDGES / scales[:, None]))
        all_scales.append(scales / dilution)
        weights = prior.SPARSE_EFFECT.weights(scales * unit) * np.gradient(np.log(scales))
        chances.append(chance * weights / weights.sum())
    sizes = np.diff(np.vstack(below)) + 1e-200
    return sizes / sizes.sum(axis=1, keepdims=True), np.hstack(all_scales), np.hstack(chances)
