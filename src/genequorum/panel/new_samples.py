"""New samples' genes and covariates, matched by name to what a panel needs."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Floats
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.study.alignment import align
from genequorum.study.covariates import CovariateCoding
from genequorum.study.expression import as_expression
from genequorum.study.preparation import Preparation

_MOST_ABSENT = 0.02  # of a profile of counts: losing more shifts library sizes noticeably


def prepare_genes(
    expression: Any, layer: str | None, measured: list[str], preparation: Preparation
) -> tuple[pd.Index, Floats]:
    """The samples' ids, and the panel's genes on the prepared scale. Doubts are announced."""
    given = as_expression(
        expression.to_frame().T if isinstance(expression, pd.Series) else expression, layer
    )
    positions = given.genes.get_indexer(measured)
    present = positions >= 0
    genes = pd.Index(measured)[preparation.kept]
    if len(absent := genes[~present[preparation.kept]]):
        raise InputError(
            f"The new samples lack {len(absent)} of the panel's genes: {name_some(absent, 50)}. "
            f"Genes are columns, matched by name; these have {name_some(given.genes, 3)}."
        )
    if (~present).mean() > _MOST_ABSENT:
        raise InputError(
            f"The panel was trained on raw counts, so library sizes need its whole profile, but "
            f"{(~present).sum():,} of those {len(measured):,} genes are absent, such as "
            f"{name_some(pd.Index(measured)[~present], 3)}. Give the counts of all genes."
        )
    values = np.full((len(given.samples), len(measured)), np.nan, np.float32)
    values[:, present] = replace(given, columns=given.columns[positions[present]]).load()

    gaps = np.isnan(values[:, preparation.kept])
    if (empty := gaps.all(axis=1)).any():
        raise InputError(
            f"No gene of the panel has a value in {name_some(given.samples[empty])}. "
            "Leave those samples out."
        )
    if gaps.any():
        text = (
            f"Samples {name_some(given.samples[gaps.any(axis=1)])} lack values of "
            f"{name_some(genes[gaps.any(axis=0)])}. The training data's typical values stand in, "
            "which draws those predictions towards the average."
        )
        Note(text, warning=True).announce()
    if not present.all():
        Note(f"Library sizes leave out {(~present).sum():,} genes that are absent.").announce()
    if warning := preparation.scale_warning(values):
        warning.announce()
    return given.samples, preparation.transform(values)


def code_covariates(covariates: Any, samples: pd.Index, coding: CovariateCoding) -> Floats:
    """Tables and Series are joined by sample id; arrays by position, in the order of training."""
    if covariates is None or not coding.levels:
        columns = {}
    elif isinstance(covariates, pd.DataFrame | dict):
        columns = dict(covariates.items())
    else:
        table = pd.DataFrame(covariates)
        if table.shape[1] != len(coding.levels):
            raise InputError(f"Give a column for each covariate: {name_some(coding.levels)}.")
        labelled = isinstance(covariates, pd.Series)
        columns = {
            name: column if labelled else column.to_numpy()
            for name, (_, column) in zip(coding.levels, table.items(), strict=True)
        }
    aligned = {name: align(one, samples, "covariate")[0].array for name, one in columns.items()}
    return coding.transform(pd.DataFrame(aligned, index=samples))
