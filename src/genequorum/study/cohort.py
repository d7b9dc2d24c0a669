"""The samples that a study can use, with their values and labels in one order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.outcomes.interface import Outcome
from genequorum.study.columns import Groups, left_out, without_missing_codes
from genequorum.study.covariates import CovariateCoding, is_known
from genequorum.study.labelling import Labelled
from genequorum.study.responses import interpret
from genequorum.study.subjects import check_repeats, find_subjects, one_tissue_each

_MANY_GENES = 50
_FEWEST_KNOWN = 0.2  # of the values that the median sample has


@dataclass(frozen=True, eq=False)
class Cohort:
    """See ``Study`` and ``Reading`` for the fields."""

    samples: pd.Index
    measured: pd.Index
    values: Floats
    outcome: Outcome
    name: str
    numbers: Floats
    pairable: bool
    coding: CovariateCoding
    covariates: Floats
    subjects: Ints | None
    notes: tuple[Note, ...]


def assemble(labelled: Labelled, groups: Groups, kind: str | None, terse: bool) -> Cohort:
    """Keep the samples that have everything. If ``terse``, an obvious coding goes unsaid."""
    samples = labelled.expression.samples
    reading = interpret(labelled.outcome, groups, kind)
    if reading.objection:
        raise InputError(reading.objection)
    notes = [*labelled.expression.notes, *labelled.notes, *reading.notes]
    if not (terse and reading.obvious):
        notes.append(Note(reading.statement))
    known = reading.known.copy()
    covariates = []
    for given in labelled.covariates:
        column, doubts = without_missing_codes(given)
        covariates.append(column)
        lacking = known & ~is_known(column)
        if lacking.sum() == known.sum():
            raise InputError(f"The covariate {column.name!r} has no values. Leave it out.")
        notes += doubts + left_out(
            samples[lacking], f"with no {column.name!r}", 4 * lacking.sum() > known.sum()
        )
        known &= ~lacking
    rows = np.flatnonzero(known)
    if not len(rows):
        raise InputError("No sample has a known outcome. Check the outcome's column.")
    if labelled.subject is not None:
        check_repeats(labelled.subject)
    kept, dropped = one_tissue_each(samples[rows], reading.numbers[rows])
    rows = rows[kept]
    values = labelled.expression.take(rows).load()
    empty = _empty_samples(values)
    if empty.all():
        raise InputError("The expression holds no values for these samples. Is it the right file?")
    reason = "with no expression values, or hardly any"
    notes += dropped + left_out(samples[rows[empty]], reason, warning=True)
    if empty.any():
        rows, values = rows[~empty], values[~empty]
    clinical = pd.DataFrame({one.name: one.iloc[rows] for one in covariates}, samples[rows])
    coding = CovariateCoding.fit(clinical)
    subject = None if labelled.subject is None else labelled.subject.iloc[rows]
    subjects, found = find_subjects(samples[rows], subject)
    names = ", ".join(str(column.name) for column in labelled.outcome)
    return Cohort(
        samples[rows],
        labelled.expression.genes,
        values,
        reading.outcome.take(rows),
        names if len(labelled.outcome) == 1 else f"{reading.outcome.kind} ({names})",
        reading.numbers[rows],
        reading.pairable,
        coding,
        coding.transform(clinical),
        subjects,
        (*notes, *found),
    )


def _empty_samples(values: Floats) -> Bools:
    """The samples with next to no values, and those with only zeros where others have more."""
    highest = np.fmax.reduce(values, axis=1, initial=np.nan)  # fmax skips NaN
    empty = np.isnan(highest)
    if values.shape[1] < _MANY_GENES:
        return empty
    # In calls of 0 and 1, a row of zeros is a measurement.
    if np.mean(highest > 2) > 0.5:
        for row in np.flatnonzero(highest == 0):
            empty[row] = np.nanmin(values[row]) == 0
    # Filled in, such a sample would add to n and say nothing.
    known = np.array([len(row) - np.count_nonzero(np.isnan(row)) for row in values])
    return empty | (known < _FEWEST_KNOWN * np.median(known))
