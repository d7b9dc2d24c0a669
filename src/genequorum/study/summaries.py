"""What a preparation learns about each gene once it is rescaled."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import name_some
from genequorum.core.notes import Note
from genequorum.core.parallel import map_blocks
from genequorum.core.wording import count_of
from genequorum.study.extremes import find_wild, most_wild
from genequorum.study.rescalings import Rescaling
from genequorum.study.selection import Selection, count_rows

MOST_MISSING = 0.5
_SUSPECT_SAMPLE = 20  # genes in which it is wild


@dataclass(frozen=True, eq=False)
class Summary:
    """One entry per gene. ``fill`` is the mean, or the median of a gene with missing values."""

    columns: Ints
    missing: Ints
    varies: Bools
    wild: Ints
    """The row of the gene's wildest value, or -1."""
    fill: Floats
    spread: Floats
    low: Floats
    high: Floats

    def usable(self, samples: int) -> Bools:
        return self.varies & (self.missing <= MOST_MISSING * samples)

    def describe(self, ids: pd.Index, names: pd.Index, cleaned: bool) -> list[Note]:
        """What was dropped, filled and capped."""
        samples, inputs = len(ids), len(names)
        usable = self.usable(samples)
        sparse = self.missing > MOST_MISSING * samples
        dropped = {
            "barely expressed": inputs - len(usable),
            "missing in more than half of the samples": sparse.sum(),
            "constant or nearly so" if cleaned else "constant": (~self.varies & ~sparse).sum(),
        }
        notes = []
        if reasons := ", ".join(f"{count:,} {why}" for why, count in dropped.items() if count):
            notes.append(Note(f"Kept {usable.sum():,} of {inputs:,} genes; dropped {reasons}."))
        if filled := self.missing[usable].sum():
            share = filled / usable.sum() / samples
            gaps = count_of(filled, "missing or infinite values")
            size = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
            text = f"Filled {gaps} ({size}) with the gene's median."
            notes.append(Note(text, warning=bool(share > 0.2)))
        if len(wild := names[self.columns[(self.wild >= 0) & usable]]):
            found = f"In {name_some(wild, 3)}, a wild value lies far beyond the gene's others"
            if cleaned:
                notes.append(Note(f"{found}, and is capped at the nearest of them."))
            else:
                notes.append(Note(f"{found}, and decides the score. Scale 'log' caps it.", True))
            held = np.bincount(self.wild[(self.wild >= 0) & usable])
            if held.max() >= max(len(wild) / 2, _SUSPECT_SAMPLE):
                text = (
                    f"Sample {ids[held.argmax()]!r} holds the wild value in {held.max():,} genes. "
                    "Check its quality, and consider leaving it out."
                )
                notes.append(Note(text, warning=True))
        return notes


def summarise(data: Selection, columns: Ints, rescaling: Rescaling) -> Summary:
    rescale = rescaling.bind(data)

    def work(part: slice) -> Summary:
        block = data.block(columns[part])
        constant = _constant(block)  # as given: library sizes would make such a gene vary
        summary = _summarise_block(rescale(block, columns[part]), columns[part], rescaling)
        summary.varies[constant] = False
        return summary

    parts = map_blocks(work, (data.shape[0], len(columns)))
    joined = (np.concatenate([getattr(one, f.name) for one in parts]) for f in fields(Summary))
    return Summary(*joined)


def _constant(block: Floats) -> Ints:
    suspects = np.flatnonzero(~((block[0] < block[-1]) | (block[0] > block[-1])))
    part = block[:, suspects]
    return suspects[np.fmin.reduce(part, axis=0) == np.fmax.reduce(part, axis=0)]


def _summarise_block(block: Floats, columns: Ints, rescaling: Rescaling) -> Summary:
    samples, genes = block.shape
    if rescaling.bound:
        np.clip(block, -rescaling.bound, rescaling.bound, out=block)
    least, greatest = block.min(axis=0), block.max(axis=0)
    missing = np.zeros(genes, int)
    gaps = np.flatnonzero(np.isnan(least))
    if gaps.size:
        missing[gaps], medians = _fill_with_medians(block, gaps)
        least, greatest = block.min(axis=0), block.max(axis=0)
    mean, spread = _moments(block, least, greatest)
    gap, ratio, most = rescaling.least_wild_gap(), rescaling.wild_ratio, most_wild(samples)
    # A wild value is nearly alone in its half of the way from the mean, so few genes need sorting.
    above = count_rows(block > mean / 2 + greatest / 2)
    below = count_rows(block < mean / 2 + least / 2)
    suspects = np.flatnonzero(np.minimum(above, below) <= most)
    found = find_wild(block[:, suspects], ratio, gap)
    capped, wild = suspects[found.columns], np.full(genes, -1)
    wild[capped] = np.abs(block[:, capped] - (found.low / 2 + found.high / 2)).argmax(axis=0)
    # New samples may go well beyond the range seen, but not wildly.
    margin = np.maximum(ratio * (greatest - least), gap)
    low, high = least - margin, greatest + margin
    if rescaling.bound:
        low[:], high[:], wild[:] = -rescaling.bound, rescaling.bound, -1
    elif rescaling.cleans and len(capped):
        low[capped] = np.where(least[capped] < found.low, found.low, low[capped])
        high[capped] = np.where(greatest[capped] > found.high, found.high, high[capped])
        least[capped], greatest[capped] = found.low, found.high
        inside = np.clip(block[:, capped], found.low, found.high)
        mean[capped], spread[capped] = _moments(inside, found.low, found.high)
    varies = greatest > least
    if rescaling.cleans:  # where one or two values are all that differs, they alone would decide
        ends = (count_rows(block[:, suspects] == end[suspects]) for end in (least, greatest))
        varies[suspects] &= np.maximum(*ends) < samples - most
    if gaps.size:
        mean[gaps] = medians
    return Summary(columns, missing, varies, wild, mean, spread, low, high)


def _moments(block: Floats, least: Floats, greatest: Floats) -> tuple[Floats, Floats]:
    """Mean and standard deviation, from values scaled to 0..1 so that any units are safe."""
    span = np.where(greatest > least, greatest - least, 1)
    scaled = block - least
    scaled /= span
    mean = scaled.sum(axis=0) / len(block)
    variance = np.maximum(np.einsum("ij,ij->j", scaled, scaled) / len(block) - mean**2, 0)
    return least + span * mean, span * np.sqrt(variance)


def _fill_with_medians(block: Floats, columns: Ints) -> tuple[Ints, Floats]:
    """Fill the gaps in these columns; return how many each had, and its median."""
    part = block[:, columns]
    absent = np.isnan(part)
    missing = count_rows(absent)
    known = np.maximum(len(block) - missing, 1)
    middle = np.take_along_axis(np.sort(part.T, axis=1).T, np.stack([known - 1, known]) // 2, 0)
    medians = np.nan_to_num(middle.mean(axis=0))
    block[:, columns] = np.where(absent, medians, part)
    return missing, medians
