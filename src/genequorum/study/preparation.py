"""From values as given to values fit for statistics: fit on some samples, apply to any."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.notes import Note


@dataclass(frozen=True, eq=False)
class Preparation:
    """Gene filter, normalisation, log and imputation. Each sample is transformed on its own."""

    scale: str
    kept: Ints
    """The columns of the input that ``transform`` returns."""
    fill: Floats
    notes: tuple[Note, ...] = ()

    @classmethod
    def fit(cls, values: Floats, scale: str) -> "Preparation":
        if scale == "auto":
            scale = "linear" if np.nanquantile(values[:20], 0.99) > 50 else "log"
        values = _rescale(values, scale)
        kept = np.flatnonzero(np.nanmax(values, axis=0) > np.nanmin(values, axis=0))
        return cls(scale, kept, np.nanmean(values[:, kept], axis=0))

    def refit(self, values: Floats) -> "Preparation":
        """Learn the same steps again from other samples, such as the training part of a fold."""
        return self.fit(values, self.scale)

    def transform(self, values: Floats) -> Floats:
        """Samples × input columns to samples × kept genes: float32, with nothing missing."""
        chosen = _rescale(values[:, self.kept], self.scale)
        return np.where(np.isfinite(chosen), chosen, self.fill).astype(np.float32)

    def restrict(self, genes: Ints) -> tuple["Preparation", Ints]:
        """The preparation of a few kept genes, and the input columns that it needs.

        ``genes`` are positions in the output of ``transform``. The result takes just those
        input columns (the whole profile, for raw counts) and returns just these genes.
        """
        return replace(self, kept=np.arange(len(genes)), fill=self.fill[genes]), self.kept[genes]

    def to_dict(self) -> dict[str, Any]:
        return {"scale": self.scale, "kept": self.kept.tolist(), "fill": self.fill.tolist()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Preparation":
        return cls(stored["scale"], np.array(stored["kept"], int), np.array(stored["fill"], float))


def _rescale(values: Floats, scale: str) -> Floats:
    return np.log2(np.maximum(values, 0) + 1) if scale == "linear" else values
