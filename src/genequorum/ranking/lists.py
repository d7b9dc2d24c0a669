"""Top lists."""

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError


def check_top(top: int, genes: int) -> None:
    """Refuse a list so long that any two would overlap by half through chance alone."""
    if not isinstance(top, int | np.integer) or top < 1:
        raise InputError(f"The list length (top) must be a whole number from 1; got {top!r}.")
    if 2 * top > genes:
        raise InputError(
            f"A top-{top} list needs at least {2 * top:,} genes to choose from; there are "
            f"{genes:,}. Set top (--top) to {max(genes // 2, 1):,} or less."
        )


def top_list(z: Floats, top: int) -> Ints:
    """The positions of the ``top`` strongest scores in either direction, in no order."""
    return np.argpartition(-np.abs(z), top - 1)[:top]


def overlap(first: Floats, second: Floats, top: int) -> float:
    """The share of genes that the top lists of two score vectors have in common."""
    return len(np.intersect1d(top_list(first, top), top_list(second, top))) / top
