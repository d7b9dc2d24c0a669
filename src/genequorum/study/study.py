"""The one validated input of every analysis."""

from dataclasses import FrozenInstanceError
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.io.limits import MOST_SAMPLES
from genequorum.outcomes.interface import Outcome
from genequorum.study import screening
from genequorum.study.cohort import Cohort, assemble
from genequorum.study.columns import Groups
from genequorum.study.covariates import CovariateCoding
from genequorum.study.design import Design
from genequorum.study.labelling import label
from genequorum.study.preparation import EXPRESSED_SHARE, Preparation
from genequorum.study.scales import check_scale
from genequorum.study.units import Units


class Study:
    """An expression matrix and an outcome, matched, checked and prepared. It is immutable.

    Whatever is dropped, changed or doubtful is in ``notes``, and logged once as the study is made.
    Labelled inputs are joined by sample id, arrays by position. No input is modified.

    Parameters
    ----------
    expression
        A DataFrame, array (dense or sparse) or AnnData, with samples in rows.
    outcome
        Two groups or a quantity, as a Series, an array or the name of a column (of ``.obs`` or of
        the DataFrame); or a ``Survival``.
    scale
        ``"auto"`` tells ``"counts"``, ``"unlogged"``, ``"log"`` and ``"ranks"`` (z-scores with
        extreme tails) apart. ``"as-is"`` changes no value.
    covariates
        What to adjust for: a DataFrame, Series, array or column names.
    subject
        Who each sample came from. A subject's samples are averaged where they share an outcome,
        and paired where they do not.
    groups
        ``(case, control)``, or ``(case, "rest")``. For survival, ``(event, censored)``.
    layer
        The layer of an AnnData, in place of ``X``.
    kind
        ``"continuous"`` takes a few whole numbers, such as grades, for a quantity.

    Raises
    ------
    InputError
        With the cause and the remedy, if the input cannot be used.
    """

    samples: pd.Index
    measured: pd.Index
    """The genes as given: the columns of ``values``."""
    values: Floats
    """Samples × measured genes as given: float32, read-only, NaN where missing."""
    preparation: Preparation
    genes: pd.Index
    """The genes that the preparation keeps: the columns of ``x``."""
    x: Floats
    """Samples × genes, prepared: float32, read-only, finite, with no constant column."""
    outcome: Outcome
    outcome_name: str
    coding: CovariateCoding
    covariates: Floats
    """Samples × ``coding.names``; it may have no columns."""
    subjects: Ints | None
    """The subject of each sample, as codes from 0, where subjects repeat."""
    units: Units
    notes: tuple[Note, ...]
    sources: tuple[str, ...]
    """The paths of the files that were read, if any."""

    def __init__(
        self,
        expression: Any,
        outcome: Any,
        *,
        scale: str = "auto",
        covariates: Any = None,
        subject: Any = None,
        groups: Groups = None,
        layer: str | None = None,
        kind: str | None = None,
    ) -> None:
        check_scale(scale)
        labelled = label(expression, outcome, covariates, subject, layer)
        cohort = assemble(labelled, groups, kind, terse=scale == "as-is")
        del labelled  # it may hold a copy of the matrix
        self._prepare(cohort, scale, ())

    @classmethod
    def _from_cohort(cls, cohort: Cohort, scale: str, sources: tuple[str, ...]) -> "Study":
        study = cls.__new__(cls)
        study._prepare(cohort, scale, sources)
        return study

    def _prepare(self, cohort: Cohort, scale: str, sources: tuple[str, ...]) -> None:
        if len(cohort.samples) > MOST_SAMPLES:
            raise InputError(
                f"{len(cohort.samples):,} samples are past the limit of {MOST_SAMPLES:,}. "
                "Take fewer, or check that samples are in rows."
            )
        design = Design(cohort)
        # A gene expressed only in the rarest group must survive the filter.
        sizes = np.unique(cohort.outcome.strata, return_counts=True)[1]
        share = min(EXPRESSED_SHARE, 0.7 * float(sizes.min() / sizes.sum()))
        preparation = Preparation.fit(
            cohort.values, scale, share, (cohort.samples, cohort.measured)
        )
        genes = cohort.measured[preparation.kept]
        x = preparation.transform(cohort.values)
        units = Units(design.pool(x), design.outcome, design.adjustment)
        top, names = screening.strongest(units), cohort.samples[design.rows]
        warnings = [
            *screening.leakage(cohort.values[:, preparation.kept[top]], cohort.numbers, genes[top]),
            *screening.lone_values(units, top, genes, names),
            *screening.near_copies(units, names),
        ]
        if preparation.scale in ("unlogged", "log"):
            warnings += screening.common_shift(units)
        if preparation.scale in ("unlogged", "counts"):
            warnings += screening.logged_samples(cohort.values, cohort.samples)
        vars(self).update(
            samples=cohort.samples,
            measured=cohort.measured,
            values=cohort.values,
            preparation=preparation,
            genes=genes,
            x=x,
            outcome=cohort.outcome,
            outcome_name=cohort.name,
            coding=cohort.coding,
            covariates=cohort.covariates,
            subjects=cohort.subjects,
            units=units,
            notes=(*cohort.notes, *preparation.notes, *design.notes, *warnings),
            sources=sources,
        )
        for holder in (self, self.outcome, preparation, units, units.outcome, units.association):
            for array in vars(holder).values():
                if isinstance(array, np.ndarray):
                    array.flags.writeable = False
        for note in self.notes:
            note.announce()

    @property
    def n(self) -> int:
        """How many independent subjects there are."""
        return self.units.n

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"A Study is immutable; make a new one to change {name!r}.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __repr__(self) -> str:
        size = f"{len(self.samples):,} samples"
        if self.subjects is not None:
            paired = "" if self.units.adjustment.pairs is None else "paired "
            size += f" ({self.n:,} {paired}subjects)"
        adjusted = f", adjusted for {', '.join(self.coding.levels)}" if self.coding.levels else ""
        return (
            f"A study of {size} and {len(self.genes):,} genes (scale: {self.preparation.scale}).\n"
            f"Outcome {self.outcome_name}: {self.outcome.describe()}{adjusted}."
        )


def expect_study(given: object) -> None:
    if not isinstance(given, Study):
        raise InputError(
            f"Expected a Study; got {type(given).__name__}. Make one with "
            "Study(expression, outcome) or read_study."
        )
