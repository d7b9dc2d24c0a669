"""Warnings on data that run without error but would mislead."""

import numpy as np
import pandas as pd
from scipy import special

from genequorum.core.arrays import Floats, Ints
from genequorum.core.columns import standardised
from genequorum.core.errors import name_some
from genequorum.core.notes import Note
from genequorum.core.parallel import gene_blocks, one_blas_thread
from genequorum.core.wording import count_of
from genequorum.study.extremes import FEWEST_SAMPLES
from genequorum.study.rescalings import LOGGED_BELOW
from genequorum.study.units import Units

_TOP = 50
_SAME = 0.9999  # a correlation that no measured gene reaches
_COMPARED_GENES = 400
_FEWEST_COMPARED_GENES = 40


def strongest(units: Units) -> Ints:
    """The top list, strongest first; in a small matrix, the stronger half."""
    strength = -np.abs(units.association.z)
    size = max(min(_TOP, len(strength) // 2), 1)
    top = np.argpartition(strength, size - 1)[:size]
    return top[np.argsort(strength[top], kind="stable")]


def leakage(raw: Floats, numbers: Floats, genes: pd.Index) -> list[Note]:
    """Warn of genes, given as measured, that restate a column of the outcome."""
    raw = np.where(np.isnan(raw), np.nanmean(raw, axis=0, dtype=float), raw)
    copies = genes[(np.abs(standardised(numbers).T @ standardised(raw)) > _SAME).any(axis=0)]
    text = (
        f"{name_some(copies)} equal{'s' * (len(copies) == 1)} the outcome, up to its units. "
        "That is leakage, not biology: unless removed, it flatters every figure."
    )
    return [Note(text, warning=True)] * bool(len(copies))


def lone_values(units: Units, top: Ints, genes: pd.Index, samples: pd.Index) -> list[Note]:
    """Warn of genes that are in the top list only through one sample's outlying value."""
    x = units.x[:, top].astype(float)
    if len(x) < FEWEST_SAMPLES:
        return []
    squares = np.square(standardised(x))
    rows, columns = squares.argmax(axis=0), np.arange(len(top))
    # One value's share of the sum of squares is Beta distributed, if the gene is normal.
    share = np.minimum(squares.max(axis=0) * len(x) / (len(x) - 1), 1)
    outlying = len(x) * special.betainc((len(x) - 2) / 2, 0.5, 1 - share) < 1e-6
    x[rows, columns] = np.median(x, axis=0)
    before, after = np.abs(units.association.z[top]), np.abs(units.association.test.scores(x)[0])
    decided = np.flatnonzero(outlying & (after < before.min()) & (after < 0.6 * before))
    if not len(decided):
        return []
    text = (
        f"One outlying value decides the place of {len(decided)} of the top {len(top)} genes: "
        f"{name_some(genes[top[decided]], 3)} (the first in sample {samples[rows[decided[0]]]!r}). "
        "Check those values, or set scale (--scale) to ranks."
    )
    return [Note(text, warning=True)]


def near_copies(units: Units, samples: pd.Index) -> list[Note]:
    """Warn of samples far closer to each other than to any but a replicate."""
    count, genes = units.x.shape
    if genes < _FEWEST_COMPARED_GENES or count < 6:
        return []
    x = standardised(units.x[:, :: max(genes // _COMPARED_GENES, 1)]).astype(np.float32)
    lengths = np.einsum("ij,ij->i", x, x)
    subjects = np.arange(count) if units.adjustment.pairs is None else units.adjustment.pairs
    further = min(4, count // 2 - 1)
    pairs: set[tuple[int, ...]] = set()
    for part in gene_blocks((count, count), 2**20):
        with one_blas_thread():
            distances = lengths[part, None] + lengths - 2 * x[part] @ x.T
        distances[subjects[part, None] == subjects] = np.inf
        nearest = distances.argmin(axis=1)
        # Close for this matrix, and for their neighbourhood: a tight subtype is no replicate.
        usual = np.partition(distances, further, axis=1)[:, further]
        limit = np.minimum(0.2 * usual, 0.3 * lengths.mean())
        close = np.flatnonzero(distances.min(axis=1) < limit)
        pairs |= {tuple(sorted((row + part.start, nearest[row]))) for row in close}
    if not pairs:
        return []
    examples = "; ".join(f"{samples[a]!r} and {samples[b]!r}" for a, b in sorted(pairs)[:3])
    text = (
        f"Nearly identical pairs of samples: {len(pairs):,} ({examples}). If they come from one "
        "subject, say so with subject (--subject): counted twice, they make every figure too "
        "hopeful."
    )
    return [Note(text, warning=True)]


def common_shift(units: Units) -> list[Note]:
    """Warn if the typical gene follows the outcome, as it does between unnormalised samples."""
    z = units.association.z
    if len(z) < _FEWEST_COMPARED_GENES:
        return []
    p = units.association.test.significance(np.median(z, keepdims=True))[1]
    text = (
        "Most genes move the same way with the outcome, so the samples may differ in depth or "
        "brightness. Normalise them, or give raw or estimated counts with scale (--scale) counts."
    )
    return [Note(text, warning=True)] * bool(p[0] < 0.01)


def logged_samples(values: Floats, samples: pd.Index) -> list[Note]:
    """Warn of samples that are on a log scale among others that are not, as in a careless merge."""
    highest = np.fmax.reduce(values, axis=1)
    low = highest < LOGGED_BELOW
    if values.shape[1] < _FEWEST_COMPARED_GENES or low.all() or not low.any():
        return []
    text = (
        f"No value reaches {LOGGED_BELOW} in {count_of(low.sum(), 'samples')} "
        f"({name_some(samples[low], 3)}), unlike the rest. Bring any that are already logged to "
        "the others' scale, and leave out any that failed."
    )
    return [Note(text, warning=True)] * bool(np.median(highest[~low]) > 20 * LOGGED_BELOW)
