"""The samples' first two principal components."""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Floats
from genequorum.core.parallel import map_blocks, one_blas_thread

MOST_GENES = 2_000
_DIRECTIONS = 16
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Components:
    scores: Floats
    """Samples × 2."""
    shares: Floats
    """Each component's share of the variance of the genes used."""
    genes: int
    """How many genes were used."""


def principal_components(x: Floats) -> Components:
    """The first two components of a samples × genes matrix, from its 2,000 most variable genes."""
    variances = np.concatenate(map_blocks(lambda genes: x[:, genes].var(axis=0), x.shape))
    chosen = np.sort(np.argsort(-variances, kind="stable")[:MOST_GENES])
    centred = x[:, chosen].astype(np.float32)
    centred -= centred.mean(axis=0)
    # Subspace iteration from a fixed start: its cost is linear in the samples.
    basis = np.random.default_rng(0).standard_normal((len(x), _DIRECTIONS), np.float32)
    with one_blas_thread():
        for _ in range(_ROUNDS):
            basis = np.linalg.qr(centred @ np.linalg.qr(centred.T @ basis)[0])[0]
        turn, lengths, _ = np.linalg.svd((basis.T @ centred).astype(float), full_matrices=False)
    scores = np.zeros((len(x), 2))
    scores[:, : len(lengths)] = (basis @ turn * lengths)[:, :2]
    scores *= np.sign(scores[np.abs(scores).argmax(axis=0), [0, 1]])
    total = np.einsum("ij,ij->", centred, centred, dtype=float) or 1
    return Components(scores, np.square(scores).sum(axis=0) / total, len(chosen))
