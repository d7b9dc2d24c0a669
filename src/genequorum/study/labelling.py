"""Joining an expression matrix and labels that are given in Python."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.study.alignment import align
from genequorum.study.columns import as_names
from genequorum.study.expression import (
    Expression,
    as_expression,
    is_anndata,
    is_unlabelled,
    with_row_names,
)
from genequorum.study.matching import refuse_repeats
from genequorum.study.responses import outcome_parts
from genequorum.study.sheets import find_column


@dataclass(frozen=True, eq=False)
class Labelled:
    """An expression matrix, and columns that are in the order of its samples."""

    expression: Expression
    outcome: list[pd.Series]
    covariates: list[pd.Series]
    subject: pd.Series | None
    notes: tuple[Note, ...]


def label(data: Any, outcome: Any, covariates: Any, subject: Any, layer: str | None) -> Labelled:
    """Join inputs given in Python. Text stands for a column of ``.obs`` or of the DataFrame."""
    parts = outcome_parts(outcome)
    roles = [
        *parts,
        *(clinical := _covariate_parts(covariates)),
        *["subject"] * (subject is not None),
    ]
    given = [*parts.values(), *clinical.values(), *[subject] * (subject is not None)]
    data, given = _look_up(data, given)
    named = [one for one in given if isinstance(one, pd.Series) and not is_unlabelled(one.index)]
    shared = [isinstance(data, pd.DataFrame) and _shares_index(one, data) for one in given]
    if isinstance(data, pd.DataFrame) and named:
        ids = named[0].index
        if ids.name is not None and ids.name != data.index.name and ids.name in data.columns:
            data = data.set_index(ids.name)
        elif _samples_in_columns(data, ids):
            data, shared = with_row_names(data).T, [False] * len(given)
    expression = as_expression(data, layer)
    samples = expression.samples
    refuse_repeats(samples, "the expression")
    # A column of ids may have taken the place of the index that these shared with the table.
    given = [
        one.set_axis(samples) if same else one for one, same in zip(given, shared, strict=True)
    ]
    if not (isinstance(data, pd.DataFrame) or is_anndata(data)):
        # An array follows the first labels that have names; other such labels are joined to those.
        if named and len(named[0]) == len(samples) and named[0].index.is_unique:
            samples = as_names(named[0].index)
            expression = replace(expression, samples=samples)
        else:
            named = []
        unnamed = [isinstance(one, pd.Series) and all(one is not x for x in named) for one in given]
        given = [pd.Index(one) if bare else one for one, bare in zip(given, unnamed, strict=True)]
    aligned = [align(one, samples, role) for role, one in zip(roles, given, strict=True)]
    columns = [column for column, _ in aligned]
    return Labelled(
        expression,
        columns[: len(parts)],
        columns[len(parts) :][: len(clinical)],
        None if subject is None else columns[-1],
        aligned[0][1],
    )


def _covariate_parts(covariates: Any) -> dict[str, Any]:
    if covariates is None:
        return {}
    if isinstance(covariates, pd.DataFrame | Mapping):
        return {str(name): column for name, column in covariates.items()}
    if isinstance(covariates, str | pd.Series):
        covariates = [covariates]
    elif not isinstance(covariates, list | tuple) or not all(
        isinstance(one, pd.Series) or (isinstance(one, str) and covariates.count(one) == 1)
        for one in covariates
    ):
        covariates = [column.to_numpy() for _, column in pd.DataFrame(covariates).items()]
    return {f"covariate {at}": one for at, one in enumerate(covariates, 1)}


def _look_up(data: Any, given: list[Any]) -> tuple[Any, list[Any]]:
    """Replace names by their columns, which then do not count as genes."""
    if not any(isinstance(one, str) for one in given):
        return data, given
    table = data.obs if is_anndata(data) else data
    if not isinstance(table, pd.DataFrame):
        raise InputError("An array has no named columns. Give the labels themselves.")
    found = {one: find_column(table, one) for one in given if isinstance(one, str)}
    if table is data:
        data = data.loc[:, ~data.columns.astype(str).isin([one.name for one in found.values()])]
    return data, [found[one] if isinstance(one, str) else one for one in given]


def _shares_index(given: Any, table: pd.DataFrame) -> bool:
    alike = isinstance(given, pd.Series) and given.index.name in (None, table.index.name)
    return alike and given.index.equals(table.index)


def _samples_in_columns(table: pd.DataFrame, ids: pd.Index) -> bool:
    if table.index.equals(ids):
        return False
    rows, columns = (as_names(axis).isin(as_names(ids)) for axis in table.axes)
    return bool(columns.sum() * columns.mean() > rows.sum() * rows.mean()) if table.size else False
