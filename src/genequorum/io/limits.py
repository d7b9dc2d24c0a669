"""The largest matrix that is read."""

import os

from genequorum.core.errors import InputError

MOST_GENES = 2_000_000
MOST_SAMPLES = 50_000
MOST_VALUES = 2_000_000_000
BYTES_PER_VALUE = 12  # an analysis holds up to three float32 copies


def check_size(rows: int, columns: int) -> None:
    """Refuse a matrix, in either orientation, that is past the limits or this machine's memory."""
    shorter, longer = sorted((rows, columns))
    shape = f"A matrix of {rows:,} × {columns:,}"
    remedy = "Filter the genes or take fewer samples first."
    if longer > MOST_GENES or shorter > MOST_SAMPLES or rows * columns > MOST_VALUES:
        raise InputError(
            f"{shape} is past the limits of {MOST_GENES:,} genes, {MOST_SAMPLES:,} samples and "
            f"{MOST_VALUES:,} values. {remedy}"
        )
    needed = rows * columns * BYTES_PER_VALUE
    if needed > (memory := _memory()):
        raise InputError(
            f"{shape} needs about {needed / 1e9:.0f} GB of memory; this machine has "
            f"{memory / 1e9:.0f} GB. {remedy}"
        )


def _memory() -> float:
    if not hasattr(os, "sysconf"):  # Windows
        return float("inf")
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
