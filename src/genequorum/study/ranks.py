"""Normal scores by rank, for values with extreme tails."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import ClassVar, Self

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.parallel import map_blocks
from genequorum.study.extremes import most_wild
from genequorum.study.rescalings import BlockMap, Rescaling
from genequorum.study.selection import Selection, count_rows

_SCORES = np.linspace(-2, 2, 9, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Ranks(Rescaling):
    """Normal scores, interpolated between nine stored quantiles of each gene."""

    bound: ClassVar[float | None] = 2.5
    cleans: ClassVar[bool] = True

    quantiles: Floats

    @classmethod
    def fit(cls, data: Selection, share: float) -> tuple[Self, Ints | None]:
        shares = np.array([NormalDist().cdf(float(score)) for score in _SCORES])[:, None]

        def quantiles(columns: slice) -> Floats:
            ordered = np.sort(data.block(columns).T, axis=1).T  # NaN comes last
            known = np.maximum(count_rows(~np.isnan(ordered)), 1)
            # Never the outermost value, which may be wild.
            margin = np.minimum(most_wild(len(ordered)), (known - 1) // 2)
            at = np.clip(np.rint(shares * (known - 1)).astype(int), margin, known - 1 - margin)
            return np.nan_to_num(np.take_along_axis(ordered, at, axis=0))

        return cls(np.hstack(map_blocks(quantiles, data.shape))), None

    def bind(self, data: Selection) -> BlockMap:
        return self._normal_scores

    def _normal_scores(self, block: Floats, columns: Ints) -> Floats:
        knots = self.quantiles[:, columns].astype(np.float32)
        tied = knots[:, None] == knots
        scores = (tied * _SCORES[:, None]).sum(axis=1) / tied.sum(axis=1, dtype=np.float32)
        widths, span = np.diff(knots, axis=0), knots[-1] - knots[0]
        slopes = np.diff(scores, axis=0) / np.where(widths > 0, widths, np.inf)
        # Beyond the outer quantiles the line goes on, at the gene's mean slope.
        result = block - np.clip(block, knots[0], knots[-1])
        result *= (scores[-1] - scores[0]) / np.where(span > 0, span, np.inf)
        result += scores[0]
        step = np.empty_like(block)
        for start, end, slope in zip(knots, knots[1:], slopes, strict=False):
            np.minimum(np.maximum(block, start, out=step), end, out=step)
            step -= start
            step *= slope
            result += step
        return result

    def restrict(self, columns: Ints) -> tuple[Self, Ints]:
        return replace(self, quantiles=self.quantiles[:, columns]), columns

    def fits(self, inputs: int) -> bool:
        shaped = np.shape(self.quantiles) == (len(_SCORES), inputs)
        return shaped and bool((np.diff(self.quantiles, axis=0) >= 0).all())

    def describe(self) -> str:
        return "values with extreme tails, and become normal scores by their rank within each gene"
