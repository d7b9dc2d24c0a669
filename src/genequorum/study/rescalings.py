"""Ways to bring values to a scale on which a correlation makes sense."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self, TypeAlias

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.parallel import map_blocks
from genequorum.study.extremes import FAR
from genequorum.study.selection import Selection, count_rows, probe

BlockMap: TypeAlias = Callable[[Floats, Ints], Floats]
"""Takes a block of values, which it may overwrite, and the input columns that they came from."""

FEWEST_EXPRESSED = 3
LOGGED_BELOW = 25  # no log2 of a measured abundance is larger


@dataclass(frozen=True, eq=False)
class Rescaling:
    """Leaves values as they are. Subclasses hold only numbers and arrays, which are stored."""

    wild_ratio: ClassVar[float] = FAR
    """A value is wild if it lies this many times the range of a gene's others beyond them."""
    bound: ClassVar[float | None] = None
    """Where given, every rescaled value is capped at this size."""
    cleans: ClassVar[bool] = False
    """Whether wild values are capped, and genes that hardly ever vary are dropped."""

    @classmethod
    def fit(cls, data: Selection, share: float) -> tuple[Self, Ints | None]:
        """Learn the rescaling. Also say which genes are expressed in that ``share`` of samples."""
        return cls(), None

    def refit(self, data: Selection, share: float) -> tuple[Self, Ints | None]:
        return self.fit(data, share)

    def bind(self, data: Selection) -> BlockMap:
        """The function that rescales blocks of these samples."""
        return lambda block, columns: block

    def least_wild_gap(self) -> float:
        return 0

    def restrict(self, columns: Ints) -> tuple[Self, Ints]:
        """The rescaling of these input columns alone, and the columns that it needs."""
        return self, columns

    def fits(self, inputs: int) -> bool:
        """Whether stored parameters are sound for this many input columns."""
        return True

    def expects_unlogged(self, typical: Floats) -> bool:
        """Whether genes with these rescaled levels cannot all lie below ``LOGGED_BELOW``."""
        return False

    def describe(self) -> str:
        return ""


@dataclass(frozen=True, eq=False)
class Logged(Rescaling):
    """Logs or alike. They stay, unless one lies further out than the whole matrix spans."""

    wild_ratio: ClassVar[float] = 2
    cleans: ClassVar[bool] = True

    span: float

    @classmethod
    def fit(cls, data: Selection, share: float) -> tuple[Self, Ints | None]:
        low, high = np.nanquantile(probe(data), [0.01, 0.99])
        return cls(float(f"{high - low:.2g}")), None

    def least_wild_gap(self) -> float:
        return self.span

    def fits(self, inputs: int) -> bool:
        return self.span >= 0

    def describe(self) -> str:
        return "values on a log scale or alike, and are not transformed"


@dataclass(frozen=True, eq=False)
class Unlogged(Rescaling):
    """TPM, FPKM, RSEM or intensities: log2(value + offset), with negative values as zero."""

    wild_ratio: ClassVar[float] = 1
    cleans: ClassVar[bool] = True

    offset: float

    @classmethod
    def fit(cls, data: Selection, share: float) -> tuple[Self, Ints | None]:
        def survey(columns: slice) -> tuple[Ints, float, int]:
            block = data.block(columns)
            below = -block[block < 0] if np.fmin.reduce(block, axis=None) < 0 else np.empty(0)
            return count_rows(block > 0), float(np.log(below).sum(dtype=float)), len(below)

        positive, logs, negatives = zip(*map_blocks(survey, data.shape), strict=True)
        # Negative intensities are pure noise. An offset of their size keeps the log from
        # magnifying it.
        noise = (
            np.exp(sum(logs) / sum(negatives)) if sum(negatives) > np.prod(data.shape) / 100 else 1
        )
        expressed = np.concatenate(positive) >= fewest_expressed(data, share)
        return cls(max(float(f"{noise:.2g}"), 1)), np.flatnonzero(expressed)

    def bind(self, data: Selection) -> BlockMap:
        def rescale(block: Floats, columns: Ints) -> Floats:
            block += np.float32(self.offset)
            return np.log2(np.maximum(block, np.float32(self.offset), out=block), out=block)

        return rescale

    def least_wild_gap(self) -> float:
        return 2

    def fits(self, inputs: int) -> bool:
        return self.offset > 0

    def expects_unlogged(self, typical: Floats) -> bool:
        return bool(2 ** float(typical.max()) - self.offset > 4 * LOGGED_BELOW)

    def describe(self) -> str:
        negatives = ", with negative values as 0" if self.offset > 1 else ""
        return f"unlogged values, and become log2(value + {self.offset:g}){negatives}"


def fewest_expressed(data: Selection, share: float) -> int:
    samples = data.shape[0]
    return max(min(FEWEST_EXPRESSED, samples // 3), round(share * samples), 1)
