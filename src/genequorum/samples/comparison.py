"""Do two cohorts' lists agree as well as the same biology would have them?"""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats, Seed
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.core.parallel import one_blas_thread
from genequorum.core.wording import percent
from genequorum.plots import samples as plots
from genequorum.ranking.lists import check_top, top_list
from genequorum.samples.design import Design, check_share
from genequorum.samples.models import tails
from genequorum.samples.noise import mixed_noise
from genequorum.samples.pilot import Pilot, check_pilot
from genequorum.samples.posterior import DRAWS, Posterior
from genequorum.samples.replication import replicate_list
from genequorum.study.study import Study, expect_study
from genequorum.study.units import Units

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Comparison:
    """The overlap of two studies' top lists, beside two yardsticks.

    Attributes
    ----------
    chance, chance_high, chance_p
        The mean overlap of unrelated lists, the most that is usual for such lists given the genes'
        correlation, and how often they overlap as much as these do.
    expected, expected_low, expected_high
        What the same biology would give at the two sizes. It is forecast from whichever study
        shows the clearer signal, for a study of the other's size.
    same_direction
        How many of the shared genes have effects of the same sign in both.
    """

    top: int
    genes: int
    sizes: tuple[int, int]
    level: float
    shared_genes: tuple[str, ...]
    same_direction: int
    chance: float
    chance_high: float
    chance_p: float
    expected: float
    expected_low: float
    expected_high: float

    @property
    def overlap(self) -> float:
        return len(self.shared_genes) / self.top

    @property
    def verdict(self) -> str:
        if self.overlap > self.chance_high and self.same_direction < 0.75 * len(self.shared_genes):
            return (
                "above chance, but in opposite directions (check that the cases are the same "
                "group in both)"
            )
        if self.overlap < self.expected_low:
            return "less than the same biology would give"
        if self.overlap <= self.chance_high:
            return "no more than chance, but studies this small could show no more"
        if self.overlap > self.expected_high:
            return "above chance, and more than forecast (check that no samples are in both)"
        return "above chance, and what the same biology would give"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ranges = {
            "Chance": (0, self.chance, self.chance_high),
            "Same biology": (self.expected_low, self.expected, self.expected_high),
        }
        return plots.overlap_beside(self.overlap, ranges, self.top, ax)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"overlap": self.overlap, "verdict": self.verdict}

    def __repr__(self) -> str:
        return (
            f"The top-{self.top} lists share {len(self.shared_genes)} genes ({self.overlap:.0%}; "
            f"{self.same_direction} in the same direction): {self.verdict}.\n"
            f"Chance gives {self.chance:.1%} among {self.genes:,} common genes, and up to "
            f"{self.chance_high:.0%} with genes as correlated as these.\n"
            f"The same biology would give {self.expected:.0%} at sizes {self.sizes[0]:,} and "
            f"{self.sizes[1]:,} ({percent(self.level)} interval {self.expected_low:.0%} to "
            f"{self.expected_high:.0%})."
        )


@one_blas_thread()
def compare_studies(
    first: Study, second: Study, top: int = 50, *, level: float = 0.9, rng: Seed = None
) -> Comparison:
    """Compare the top lists of two independent studies, over the genes that both measure."""
    expect_study(first)
    expect_study(second)
    check_share("The level", level)
    if first.outcome.kind != second.outcome.kind:
        raise InputError(
            f"One outcome is {first.outcome.kind} and the other {second.outcome.kind}. "
            "Compare studies with the same kind of outcome."
        )
    genes = _common_genes(first, second)
    check_top(top, len(genes))
    rng = np.random.default_rng(rng)
    both = [
        replace(one.units, x=one.units.x[:, one.genes.get_indexer(genes)])
        for one in (first, second)
    ]
    for units in both:
        check_pilot(units)
    pilots = [Pilot.of(units, rng) for units in both]
    z = [units.association.z for units in both]
    lists = [top_list(one, top) for one in z]
    shared = np.intersect1d(lists[0], lists[1])
    shared = shared[np.argsort(-np.abs(z[0][shared]))]

    forecasts, by_chance = [], []
    for own, other in ((0, 1), (1, 0)):
        noise = mixed_noise(pilots[other].replicates, rng)
        posterior = Posterior(pilots[own], DRAWS, rng, _relative_strength(both[other], both[own]))
        seed, information = int(rng.integers(2**63)), pilots[other].df - 1
        forecasts.append(replicate_list(lists[own], posterior, seed, noise, information))
        unrelated = noise.reshape(-1, len(genes))
        by_chance += [np.isin(top_list(row, top), lists[own]).mean() for row in unrelated]
    low, middle, high = np.quantile(max(forecasts, key=np.mean), tails(level))
    chance: Floats = np.array(by_chance)
    return Comparison(
        top=int(top),
        genes=len(genes),
        sizes=(first.n, second.n),
        level=level,
        shared_genes=tuple(genes[shared]),
        same_direction=int((z[0][shared] * z[1][shared] > 0).sum()),
        chance=top / len(genes),
        chance_high=float(np.quantile(chance, tails(level)[2], method="higher")),
        chance_p=float((1 + (chance >= len(shared) / top - 1e-9).sum()) / (1 + len(chance))),
        expected=float(middle),
        expected_low=float(low),
        expected_high=float(high),
    )


def _common_genes(first: Study, second: Study) -> pd.Index:
    genes = first.genes.intersection(second.genes, sort=False)
    if genes.empty:
        raise InputError(
            f"The studies have no gene name in common: one has {name_some(first.genes, 3)}; the "
            f"other {name_some(second.genes, 3)}. Give both the same kind of gene id."
        )
    if len(genes) < max(len(first.genes), len(second.genes)):
        Note(
            f"Both lists are drawn from the {len(genes):,} genes that the studies have in common "
            f"(of {len(first.genes):,} and {len(second.genes):,})."
        ).announce()
    return genes


def _relative_strength(planned: Units, seen: Units) -> float:
    """How much larger a t statistic is, per subject, with another balance of groups or events."""
    designs = Design.of(planned), Design.of(seen)
    if designs[0].shares.keys() != designs[1].shares.keys():
        return 1
    return float(np.sqrt(designs[0].efficiency / designs[1].efficiency))
