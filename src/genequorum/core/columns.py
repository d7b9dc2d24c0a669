"""Columns scaled so that their products are correlations."""

import numpy as np

from genequorum.core.arrays import Floats


def standardised(x: Floats) -> Floats:
    """Centred columns of length 1, in double precision. A constant column becomes 0."""
    centred = x - x.mean(axis=0, dtype=float)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)
