"""From files to a study."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.formats import Location, read_grid, read_sheet, worksheets
from genequorum.io.headings import id_rank, names_rows, plain
from genequorum.io.tables import Grid, Request, Sheet
from genequorum.study.cohort import assemble
from genequorum.study.columns import Groups, as_names
from genequorum.study.expression import Expression
from genequorum.study.labelling import Labelled
from genequorum.study.matching import refuse_repeats
from genequorum.study.orientation import layout_of, orient_by_genes, orient_by_samples
from genequorum.study.responses import Survival
from genequorum.study.scales import check_scale
from genequorum.study.sheets import SheetIds, Where, find_column, join_sheet, merge_sheets
from genequorum.study.study import Study


def read_study(
    expression: Location,
    samples: Location | Sequence[Location] | None = None,
    *,
    outcome: str | None = None,
    time: str | None = None,
    event: str | None = None,
    groups: Groups = None,
    covariates: Sequence[str] = (),
    subject: str | None = None,
    where: Where = None,
    scale: str = "auto",
    layer: str | None = None,
    sheet: str | None = None,
    kind: str | None = None,
) -> Study:
    """Read an expression file and a sample sheet, and join them by sample id.

    Parameters
    ----------
    expression
        Delimited text, a workbook, Parquet, .h5ad, a GEO series matrix, GCT, or a folder of count
        files. Samples may be its rows or its columns.
    samples
        The sample sheet, or several that share an id column. It may be left out if the expression
        file holds the outcome too.
    outcome, time, event
        The column of two groups or of a quantity; or the two columns of a survival outcome. A
        sheet with one column beside its ids needs none.
    covariates, subject
        Columns to adjust for, and the column that says who each sample came from.
    where
        Use only the samples whose column has this value, or one of these values.
    sheet
        The worksheet to read, in each workbook that has it.
    groups, scale, layer, kind
        As in ``Study``.

    Raises
    ------
    InputError
        With the cause and the remedy, if the files cannot be used.
    """
    check_scale(scale)
    columns = _Columns(_outcome_columns(outcome, time, event), _listed(covariates), subject, where)
    paths = [expression, *_listed(samples)]
    labelled = _read(paths, columns, layer, sheet)
    cohort = assemble(labelled, groups, kind, terse=scale == "as-is")
    del labelled  # frees the file's own copy of the matrix
    return Study._from_cohort(cohort, scale, tuple(os.fspath(path) for path in paths))


def read_expression(
    path: Location, genes: Collection[str], *, layer: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read new samples, even a single one, with no sample sheet.

    The axis that holds any of ``genes`` is taken for the genes. The result is samples × all the
    file's genes, with float32 values as given, and repeated names told apart as in ``Study``.
    """
    request = Request(layer=layer, sheet=worksheets([path], sheet)[0])
    expression = orient_by_genes(read_grid(path, request), genes)
    refuse_repeats(expression.samples, "the expression")
    for note in expression.notes:
        note.announce()
    return pd.DataFrame(expression.load(), expression.samples, expression.genes, copy=False)


@dataclass(frozen=True, eq=False)
class Labels:
    """Columns of a sample sheet, indexed by the samples asked for; NaN where one has no row."""

    outcome: Any
    """A Series or a ``Survival`` of two, for ``read_outcome``; None if none was named."""
    covariates: pd.DataFrame
    """For ``CovariateCoding.transform``."""


def read_labels(
    path: Location | Sequence[Location],
    samples: Sequence[str] | pd.Index,
    *,
    outcome: str | None = None,
    time: str | None = None,
    event: str | None = None,
    covariates: Sequence[str] = (),
    sheet: str | None = None,
) -> Labels:
    """Read a sample sheet, or several, and join it to these sample ids as ``read_study`` does."""
    columns = _Columns(_outcome_columns(outcome, time, event), _listed(covariates))
    samples, paths = as_names(pd.Index(samples)), _listed(path)
    found = _read_sheets(paths, worksheets(paths, sheet), columns)
    table, notes = join_sheet(found, samples, _ids(found, columns))
    for note in notes:
        note.announce()
    table = table.reindex(range(len(samples))).set_axis(samples)
    parts = [find_column(table, name) for name in columns.outcome]
    clinical = {name: find_column(table, name) for name in columns.covariates}
    given = Survival(*parts) if time else parts[0] if parts else None
    return Labels(given, pd.DataFrame(clinical, samples))


@dataclass(frozen=True)
class _Columns:
    outcome: list[str]
    covariates: list[str]
    subject: str | None = None
    where: Where = None

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.outcome, *self.covariates, *_listed(self.subject), *(self.where or ()))


def _listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def _outcome_columns(outcome: str | None, time: str | None, event: str | None) -> list[str]:
    if (time is None) != (event is None) or (outcome is not None and time is not None):
        raise InputError(
            "Name either an outcome (--outcome), or both a time and an event (--time, --event)."
        )
    return [name for name in (outcome, time, event) if name is not None]


def _read_sheets(paths: list[Location], names: list[str | None], columns: _Columns) -> Sheet:
    requests = (Request(columns.names, sheet=name) for name in names)
    return merge_sheets(list(map(read_sheet, paths, requests)))


def _ids(sheet: Sheet, columns: _Columns) -> SheetIds | None:
    return None if sheet.positional else SheetIds(sheet.table, columns.outcome)


def _read(
    paths: list[Location], columns: _Columns, layer: str | None, name: str | None
) -> Labelled:
    first, *others = worksheets(paths, name)
    sheet = None
    if others:
        others = [
            None if path == paths[0] else one for path, one in zip(paths[1:], others, strict=True)
        ]
        sheet = _read_sheets(paths[1:], others, columns)
    grid = read_grid(paths[0], Request(() if sheet else columns.names, layer, first))
    if sheet and grid.sheet and not set(map(plain, columns.names)) <= set(map(plain, sheet.table)):
        sheet = merge_sheets([grid.sheet, sheet])  # the sheet adds columns to the file's own
    sheet = sheet or grid.sheet
    ids = _ids(sheet, columns) if sheet else None
    if sheet is None:
        expression, sheet = _split_clinical(grid, columns.names)
    elif ids:
        expression = orient_by_samples(grid, ids)
    else:
        in_rows = grid.samples_in_rows
        layout = layout_of(
            grid, grid.values.shape[0] == len(sheet.table) if in_rows is None else in_rows
        )
        expression = layout.expression()
    table, notes = join_sheet(sheet, expression.samples, ids, columns.where)
    expression = expression.take(table.index.to_numpy())
    table = table.set_axis(expression.samples)
    subject = find_column(table, columns.subject) if columns.subject else _patients(table, notes)
    return Labelled(
        expression,
        [find_column(table, one) for one in columns.outcome or [_only_outcome(sheet)]],
        [find_column(table, one) for one in columns.covariates],
        subject,
        tuple(notes),
    )


def _split_clinical(grid: Grid, names: Sequence[str]) -> tuple[Expression, Sheet]:
    """Part a table with a row per sample into its genes and the columns that were named."""
    sought = set(map(plain, names))
    clinical = [at for at in grid.labels if plain(grid.title(at)) in sought]
    if not clinical:
        raise InputError(
            f"The expression file has no column {name_some(names[:1]) or 'named as the outcome'}. "
            "Give a sample sheet too, or name a column of this file (--outcome)."
        )
    table = pd.DataFrame({grid.title(at): texts for at, texts in grid.labels.items()})
    note = Note(
        "With no sample sheet, every other column of numbers counts as a gene. Remove clinical "
        "ones, or name them as covariates."
    )
    # With no sheet to confirm them, whole numbers under a gene's name are counts, not ids.
    gene = grid.numeric[0] and grid.title(0) and not names_rows(grid.title(0))
    expression = layout_of(grid, True, clinical + [0] * bool(gene)).expression(clinical)
    return expression, Sheet(table, (note,), positional=True)


def _only_outcome(sheet: Sheet) -> str:
    names = [str(name) for name in sheet.table.columns if name and not id_rank(name)]
    if not sheet.positional and len(names) == sheet.table.shape[1]:
        names = names[1:]
    if len(names) != 1:
        raise InputError(
            "Name the outcome (--outcome), or a time and an event (--time, --event). "
            f"The columns are {name_some(names, 30)}."
        )
    return names[0]


def _patients(table: pd.DataFrame, notes: list[Note]) -> pd.Series | None:
    """cBioPortal's patient column, if it repeats."""
    if not {"PATIENT_ID", "SAMPLE_ID"} <= set(table.columns):
        return None
    patients = find_column(table, "PATIENT_ID")
    if patients[patients != ""].dropna().is_unique:
        return None
    notes.append(Note("Some samples share a PATIENT_ID, which is taken as their subject."))
    return patients
