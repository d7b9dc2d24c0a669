"""Raw counts to log-CPM, with library sizes by Robinson and Oshlack's (2010) TMM, as in edgeR."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.parallel import map_blocks
from genequorum.study.rescalings import LOGGED_BELOW, BlockMap, Rescaling, fewest_expressed
from genequorum.study.selection import Selection, count_rows

FEWEST_READS = 10
PRIOR_COUNT = 2
_RATIO_TRIM, _LEVEL_TRIM = 0.3, 0.05
_GENES_IN_FOLDS = 2_000  # enough to put a library size within a few percent of that from all genes


@dataclass(frozen=True, eq=False)
class Counts(Rescaling):
    """Each sample is scaled against one stored reference, so it needs no other sample."""

    wild_ratio: ClassVar[float] = 1
    cleans: ClassVar[bool] = True

    profile: Ints
    """The input columns that make up a library."""
    compared: Ints
    """The input columns on which a sample is compared with the reference."""
    reference: Floats
    """All zero where the libraries are too shallow for TMM, which makes every factor 1."""
    reference_size: float
    mean_factor: float
    mean_size: float

    @classmethod
    def fit(
        cls, data: Selection, share: float, most: int | None = None
    ) -> tuple[Self, Ints | None]:
        totals = _refuse_empty(_library_sizes(data, np.arange(data.shape[1])))
        profile = _expressed(data, share, FEWEST_READS * totals / np.median(totals))
        sizes = _library_sizes(data, profile)
        # Where the genes with so many reads hold a minority of them, they are not the expressed
        # ones but the lucky ones. TMM, which skips zeros, would inflate the shallower libraries.
        shallow = np.median(sizes / totals) < 0.5
        if shallow:
            profile = _expressed(data, share, np.ones(len(totals)))
            sizes = _library_sizes(data, profile)
        if not len(profile):
            raise InputError(
                f"No gene is expressed in {fewest_expressed(data, share)} samples. "
                "If the values are not raw counts, set scale (--scale)."
            )
        compared = profile[:: -(-len(profile) // (most or len(profile)))]
        chosen = _choose_reference(data, compared, _refuse_empty(sizes))
        reference = np.nan_to_num(data.part(slice(chosen, chosen + 1)).block(compared)[0])
        reference *= not shallow
        fitted = cls(profile, compared, reference, float(sizes[chosen]), mean_factor=1, mean_size=1)
        factors = fitted.factors(data, sizes)
        mean_factor = float(np.exp(np.log(factors).mean()))
        mean_size = float(np.mean(sizes * factors) / mean_factor)
        fitted = replace(fitted, mean_factor=mean_factor, mean_size=mean_size)
        data.memo[fitted] = sizes * (factors / mean_factor)
        return fitted, profile

    def refit(self, data: Selection, share: float) -> tuple[Self, Ints | None]:
        return self.fit(data, share, _GENES_IN_FOLDS)

    def factors(self, data: Selection, sizes: Floats) -> Floats:
        """Each sample's normalisation factor."""

        def compare(rows: slice) -> Floats:
            counts = data.part(rows).block(self.compared).astype(float)
            return _tmm(
                counts, sizes[rows, None], self.reference.astype(float), self.reference_size
            )

        parts = map_blocks(compare, (len(self.compared), len(sizes)), cells=2**16)
        return np.concatenate(parts) / self.mean_factor

    def bind(self, data: Selection) -> BlockMap:
        if self not in data.memo:
            sizes = _refuse_empty(_library_sizes(data, self.profile))
            data.memo[self] = sizes * self.factors(data, sizes)
        # edgeR's prior count grows with the library, so a zero has one value in every sample.
        shrinkage = 1e6 / (1 + 2 * PRIOR_COUNT / self.mean_size)
        scales = (shrinkage / data.memo[self]).astype(np.float32)[:, None]
        prior = np.float32(shrinkage * PRIOR_COUNT / self.mean_size)

        def rescale(block: Floats, columns: Ints) -> Floats:
            block *= scales
            block += prior
            return np.log2(np.maximum(block, prior, out=block), out=block)

        return rescale

    def least_wild_gap(self) -> float:
        return 2

    def restrict(self, columns: Ints) -> tuple[Self, Ints]:
        compared = np.searchsorted(self.profile, self.compared)
        return replace(self, profile=np.arange(len(self.profile)), compared=compared), self.profile

    def fits(self, inputs: int) -> bool:
        columns = np.concatenate([self.profile, self.compared])
        within = columns.dtype.kind == "i" and columns.min() >= 0 and columns.max() < inputs
        positive = min(self.reference_size, self.mean_factor, self.mean_size) > 0
        return bool(within and positive and self.reference.shape == self.compared.shape)

    def expects_unlogged(self, typical: Floats) -> bool:
        return bool(self.reference.max() > 4 * LOGGED_BELOW)

    def describe(self) -> str:
        sizes = ", with library sizes by TMM" if self.reference.any() else " (too few for TMM)"
        return f"raw counts, and become log2 counts per million{sizes}"


def _expressed(data: Selection, share: float, reads: Floats) -> Ints:
    """The genes that reach each sample's number of ``reads`` in that ``share`` of samples."""
    least = reads.astype(np.float32)[:, None]
    reached = map_blocks(lambda genes: count_rows(data.block(genes) >= least), data.shape)
    return np.flatnonzero(np.concatenate(reached) >= fewest_expressed(data, share))


def _library_sizes(data: Selection, profile: Ints) -> Floats:
    included = np.zeros(data.shape[1], np.float32)
    included[profile] = 1

    def total(rows: slice) -> Floats:
        block = data.part(rows).block(slice(None))
        block *= included
        return np.fmax(block, 0, out=block).sum(axis=1, dtype=float)

    return np.concatenate(map_blocks(total, data.shape[::-1]))


def _refuse_empty(sizes: Floats) -> Floats:
    if not sizes.all():
        raise InputError(
            f"The samples at positions {name_some(np.flatnonzero(sizes == 0) + 1)} have no reads "
            "in the expressed genes. Leave them out."
        )
    return sizes


def _choose_reference(data: Selection, compared: Ints, sizes: Floats) -> int:
    """The sample whose upper quartile is nearest the mean, or the fullest where most are zero."""

    def summarise(rows: slice) -> Floats:
        ordered = np.sort(np.fmax(data.part(rows).block(compared), 0), axis=1)
        below, share = divmod(0.75 * (len(compared) - 1), 1)
        pair = ordered[:, int(below) :][:, :2].astype(float)
        quartile = pair[:, 0] + share * (pair[:, -1] - pair[:, 0])
        return np.column_stack([quartile, np.sqrt(ordered).sum(axis=1, dtype=float)])

    quartiles, fullness = np.vstack(map_blocks(summarise, (len(compared), len(sizes)))).T
    quartiles = quartiles / sizes
    if np.median(quartiles) < 1e-20:
        return int(fullness.argmax())
    return int(np.abs(quartiles - quartiles.mean()).argmin())


def _tmm(counts: Floats, sizes: Floats, reference: Floats, reference_size: float) -> Floats:
    """The weighted, trimmed mean of each row's log ratios to the reference."""
    usable = (counts > 0) & (reference > 0)
    counts, reference = np.where(usable, counts, np.nan), np.where(reference > 0, reference, np.nan)
    shares, reference_shares = counts / sizes, reference / reference_size
    ratios = np.log2(shares / reference_shares)
    levels = np.log2(shares) + np.log2(reference_shares)
    variances = (1 - shares) / counts + (1 - reference_shares) / reference
    known = usable.sum(axis=1, keepdims=True)
    kept = _central(ratios, known, _RATIO_TRIM) & _central(levels, known, _LEVEL_TRIM)
    weights = np.divide(1, variances, out=np.zeros_like(ratios), where=kept & (variances > 0))
    total = weights.sum(axis=1)
    return 2 ** ((weights * np.where(kept, ratios, 0)).sum(axis=1) / np.where(total > 0, total, 1))


def _central(values: Floats, known: Ints, trim: float) -> Bools:
    """Which values of each row survive trimming at both ends; tied ones share their mean rank."""
    ordered = np.sort(values, axis=1)
    first = np.floor(known * trim).astype(int) + 1
    last = np.maximum(known + 1 - first, 1)
    low, high = (np.take_along_axis(ordered, rank - 1, axis=1) for rank in (first, last))

    def mean_rank(edge: Floats) -> Floats:
        below, up_to = (np.count_nonzero(one, axis=1) for one in (ordered < edge, ordered <= edge))
        return (below + up_to + 1)[:, None] / 2

    low = np.where(mean_rank(low) >= first, low, np.nextafter(low, np.inf))
    high = np.where(mean_rank(high) <= last, high, np.nextafter(high, -np.inf))
    return (values >= low) & (values <= high)
