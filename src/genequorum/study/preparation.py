"""From values as given to values fit for statistics: fit on some samples, apply to any."""

import operator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.core.parallel import map_blocks
from genequorum.study.rescalings import LOGGED_BELOW, Rescaling
from genequorum.study.scales import SCALES, check_scale, detect_scale
from genequorum.study.selection import Selection
from genequorum.study.summaries import Summary, summarise

EXPRESSED_SHARE = 0.05
_PER_GENE = ("fill", "spread", "low", "high")


@dataclass(frozen=True, eq=False, repr=False)
class Preparation:
    """Gene filter, normalisation, log and imputation. Each sample is transformed on its own.

    Nothing here looks at which sample has which outcome.
    """

    scale: str
    """One of ``SCALES``; never ``auto``."""
    inputs: int
    """How many columns ``transform`` takes."""
    kept: Ints
    """The columns of the input that ``transform`` returns."""
    rescaling: Rescaling
    fill: Floats
    """Each kept gene's typical rescaled value, which stands in for missing ones."""
    spread: Floats
    low: Floats
    high: Floats
    """The caps on each kept gene; ``as-is`` values are never capped."""
    share: float = EXPRESSED_SHARE
    notes: tuple[Note, ...] = ()

    @classmethod
    def fit(
        cls,
        values: Floats,
        scale: str,
        share: float = EXPRESSED_SHARE,
        names: tuple[pd.Index, pd.Index] | None = None,
    ) -> "Preparation":
        """Learn from samples × genes, NaN where missing.

        Counts and unlogged genes are kept if expressed in ``share`` of the samples. The ``names``
        of the samples and genes serve only the notes.
        """
        check_scale(scale)
        found = detect_scale(values) if scale == "auto" else scale
        data = Selection(values)
        fitted, summary = cls._learn(data, found, share, *SCALES[found].fit(data, share))
        ids, genes = names or map(pd.RangeIndex, values.shape)
        notes = summary.describe(ids, genes, fitted.rescaling.cleans)
        if what := fitted.rescaling.describe():
            notes.insert(
                0, Note(f"The data are taken as {what}. To change that, set scale (--scale).")
            )
        return replace(fitted, notes=tuple(notes))

    def refit(self, values: Floats, rows: Ints | None = None) -> "Preparation":
        """Learn the same steps again from other samples, such as a fold's training ``rows``."""
        data = Selection(values, rows)
        return self._learn(data, self.scale, self.share, *self.rescaling.refit(data, self.share))[0]

    @classmethod
    def _learn(
        cls, data: Selection, scale: str, share: float, rescaling: Rescaling, expressed: Ints | None
    ) -> tuple["Preparation", Summary]:
        samples, inputs = data.shape
        columns = np.arange(inputs) if expressed is None else expressed
        summary = summarise(data, columns, rescaling) if len(columns) else None
        if summary is None or not (good := summary.usable(samples)).any():
            raise InputError(
                "No gene is left: each is constant, barely expressed or mostly missing. Check the "
                "expression values and their scale (--scale)."
            )
        per_gene = {name: getattr(summary, name)[good] for name in _PER_GENE}
        return cls(scale, inputs, columns[good], rescaling, **per_gene, share=share), summary

    def transform(self, values: Floats, rows: Ints | None = None) -> Floats:
        """Samples × input columns to samples × kept genes: float32, with nothing missing.

        With ``rows``, only those samples. If nothing changes, ``values`` itself is returned.
        """
        data = self._select(values, rows)
        untouched = not self.rescaling.cleans and np.array_equal(self.kept, np.arange(self.inputs))
        if untouched and rows is None and values.dtype == np.float32:
            with np.errstate(all="ignore"):
                if np.isfinite(values.sum()):
                    return values
        x = np.empty((data.shape[0], len(self.kept)), np.float32)
        rescale = self.rescaling.bind(data)

        def work(part: slice) -> None:
            block = data.block(self.kept[part])
            complete = np.isfinite(block).all()
            if not complete:
                block[np.isinf(block)] = np.nan
            block = rescale(block, self.kept[part])
            if not complete:
                np.copyto(block, self.fill[part], where=np.isnan(block))
            if self.rescaling.cleans:
                np.maximum(block, self.low[part], out=block)
                np.minimum(block, self.high[part], out=x[:, part])
            else:
                x[:, part] = block

        map_blocks(work, x.shape)
        return x

    def restrict(self, genes: Ints) -> tuple["Preparation", Ints]:
        """The preparation of a few kept genes, and the input columns that it needs.

        ``genes`` are positions in the output of ``transform``. The result takes just those
        input columns (the whole profile, for raw counts) and returns just these genes.
        """
        rescaling, needed = self.rescaling.restrict(self.kept[genes])
        position = np.zeros(self.inputs, int)
        position[needed] = np.arange(len(needed))
        per_gene = {name: getattr(self, name)[genes] for name in _PER_GENE}
        kept = position[self.kept[genes]]
        return replace(self, inputs=len(needed), kept=kept, rescaling=rescaling, **per_gene), needed

    def scale_warning(self, values: Floats) -> Note | None:
        """A warning if new samples × input columns are plainly on another scale."""
        data = self._select(values, None).part(slice(None, None, max(len(values) // 200, 1)))
        block = self.rescaling.bind(data)(data.block(self.kept), self.kept)
        distances = np.abs(block - self.fill) / np.where(self.spread > 0, self.spread, np.nan)
        distances = distances[np.isfinite(distances)]
        if not len(distances):
            return None
        typical = float(np.median(distances))
        if self.rescaling.expects_unlogged(self.fill) and np.nanmax(data.values) < LOGGED_BELOW:
            finding = "look logged, but the training data were not"
        elif typical > 3 + 3 / np.sqrt(len(distances)):
            finding = f"typically lie {typical:,.0f} standard deviations from the training data"
        else:
            return None
        return Note(
            f"The new values {finding}, so they seem to be on another scale and predictions "
            "cannot be trusted. Give values that were processed as the training data were.",
            warning=True,
        )

    def _select(self, values: Floats, rows: Ints | None) -> Selection:
        if np.ndim(values) != 2 or values.shape[1] != self.inputs:
            raise InputError(
                f"Expected samples × {self.inputs:,} genes; got the shape {np.shape(values)}."
            )
        return Selection(values, rows)

    def __repr__(self) -> str:
        return f"Preparation(scale={self.scale!r}, {len(self.kept):,} of {self.inputs:,} genes)"

    def to_dict(self) -> dict[str, Any]:
        own = {
            name: getattr(self, name) for name in ("scale", "inputs", "share", "kept", *_PER_GENE)
        }
        learnt = {one.name: getattr(self.rescaling, one.name) for one in fields(self.rescaling)}
        return _plain(own) | {"rescaling": _plain(learnt)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Preparation":
        try:
            learnt = {name: _numbers(one) for name, one in stored["rescaling"].items()}
            restored = cls(
                stored["scale"],
                operator.index(stored["inputs"]),
                _numbers(stored["kept"]),
                SCALES[stored["scale"]](**learnt),
                **{name: _numbers(stored[name]).astype(np.float32) for name in _PER_GENE},
                share=float(stored["share"]),
            )
            restored._check()
        except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise InputError(f"The stored preparation is damaged ({cause}).") from error
        return restored

    def _check(self) -> None:
        if self.kept.dtype.kind != "i" or self.kept.min() < 0 or self.kept.max() >= self.inputs:
            raise ValueError("its genes are not among its inputs")
        if {getattr(self, name).shape for name in _PER_GENE} != {(len(self.kept),)}:
            raise ValueError("its lists differ in length")
        for one in fields(self.rescaling):
            if (one.type is float) == bool(np.ndim(getattr(self.rescaling, one.name))):
                raise ValueError(f"its {one.name} has the wrong shape")
        if (self.low > self.high).any() or not self.rescaling.fits(self.inputs):
            raise ValueError("its parameters contradict each other")


def _plain(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: np.asarray(value).tolist() for name, value in parameters.items()}


def _numbers(stored: Any) -> Any:
    array = np.array(stored)
    if array.dtype.kind not in "if" or not (np.abs(array) <= np.finfo(np.float32).max).all():
        raise ValueError("a number is missing")
    return array if array.ndim else array.item()
