"""Which way round a file's matrix lies, and which of its columns are samples or genes."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genequorum.core.arrays import Bools, Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.cells import explain_flaw
from genequorum.io.headings import describes_genes, edges, id_rank, names_rows
from genequorum.io.limits import MOST_SAMPLES
from genequorum.io.tables import Grid
from genequorum.study.expression import Expression
from genequorum.study.matching import Ids
from genequorum.study.sheets import SheetIds


@dataclass(frozen=True, eq=False)
class Layout:
    """One way to read a grid: where its samples lie, and the column that names its rows."""

    grid: Grid
    samples_in_rows: bool
    names: int | None

    @property
    def row_names(self) -> pd.Index:
        if self.names is None:
            return pd.Index(
                [str(row + 1) for row in range(self.grid.values.shape[0])], dtype=object
            )
        names = self.grid.labels[self.names]
        if self.samples_in_rows or "" not in names:
            return names
        spare = [one for at, one in self.grid.labels.items() if names_rows(self.grid.title(at))]
        filled = [
            name or next((one[row] for one in spare if one[row]), f"row {row + 1}")
            for row, name in enumerate(names)
        ]
        return pd.Index(filled, dtype=object)

    @property
    def samples(self) -> pd.Index:
        return self.row_names if self.samples_in_rows else self.grid.columns

    def expression(self, clinical: Collection[int] = (), known: Ints | None = None) -> Expression:
        """The matrix without annotations, or the ``clinical`` columns.

        ``known`` are the columns that a sample sheet lists, which are samples whatever their names.
        """
        grid = self.grid
        data = self._data_columns()
        data[list(clinical)] = False
        if known is not None:
            if self.names in known:
                raise InputError(
                    f"The column {grid.title(self.names or 0)!r} is a sample, so no column names "
                    "the genes. Add one, or check that the header has not slipped to the left."
                )
            data[known] = True
        columns = np.flatnonzero(data)
        self._refuse_text(data)
        aside = [at for at in np.flatnonzero(~data) if at != self.names and at not in clinical]
        titles = [title for title in dict.fromkeys(grid.columns[aside]) if title]
        notes = list(grid.notes)
        if titles:
            notes.append(Note(f"Set aside columns of annotation or text: {name_some(titles, 8)}."))
        rows, names = np.arange(grid.values.shape[0]), grid.columns[columns]
        if self.samples_in_rows:
            return Expression.of(grid.values, rows, columns, self.row_names, names, *notes)
        if self.names is None:
            notes.append(Note("No column names the genes, so they go by row number.", warning=True))
        return Expression.of(grid.values.T, columns, rows, names, self.row_names, *notes)

    def _data_columns(self) -> Bools:
        grid = self.grid
        data = grid.numeric.copy()
        if -1 in grid.labels:  # the format keeps names apart from values
            return data
        data &= grid.columns != ""
        # Genes may be called anything, so among genes only the edges are suspected.
        for at in edges(len(data)) if self.samples_in_rows else range(len(data)):
            title = grid.columns[at]
            if names_rows(title) or (describes_genes(title) and not self.samples_in_rows):
                data[at] = False
        if self.names is not None:
            data[self.names] = False
        return data

    def _refuse_text(self, data: Bools) -> None:
        for column, (row, text) in self.grid.flaws.items():
            if data[column] or (not data.any() and column != self.names):
                raise InputError(
                    f"In row {self.row_names[row]!r} of the expression, column "
                    f"{self.grid.columns[column]!r} has {explain_flaw(text)}"
                )
        if not data.any():
            raise InputError("The expression file has no columns of numbers. Is it the right file?")


def layout_of(grid: Grid, samples_in_rows: bool, taken: Collection[int] = ()) -> Layout:
    """Name the rows by the first column of distinct words, or else of ids."""

    def merit(at: int) -> tuple[bool, ...]:
        title, names = grid.title(at), grid.labels[at]
        return (
            samples_in_rows and id_rank(title) > 0 and names.is_unique,
            not describes_genes(title) and 2 * names.nunique() > len(names),
            at < 0 or not grid.numeric[at],
            names_rows(title),
        )

    candidates = [at for at in grid.labels if at not in taken and _may_name_rows(grid, at)]
    return Layout(grid, samples_in_rows, max(candidates, key=merit, default=None))


def _may_name_rows(grid: Grid, at: int) -> bool:
    if at < 0 or not grid.numeric[at] or names_rows(grid.title(at)):
        return True
    column = grid.values[:, at]
    return (
        at == 0
        and not (np.floor(column) < column).any()
        and 2 * grid.labels[0].nunique() > len(column)
    )


def _layouts(grid: Grid, rows_are_samples: bool) -> Iterator[Layout]:
    """The ways to read a grid, with each column that could name the rows when they are sought."""
    for samples_in_rows in (False, True):
        if grid.samples_in_rows in (None, samples_in_rows):
            yield (usual := layout_of(grid, samples_in_rows))
            if samples_in_rows == rows_are_samples:
                others = (
                    at for at in grid.labels if at != usual.names and _may_name_rows(grid, at)
                )
                yield from (Layout(grid, samples_in_rows, at) for at in others)


def _best(layouts: list[Layout], score: Callable[[Layout], float], sought: str) -> Layout | None:
    scores = list(map(score, layouts))
    best = [one for one, value in zip(layouts, scores, strict=True) if value == max(scores) > 0]
    if len({one.samples_in_rows for one in best}) > 1:
        raise InputError(
            f"Both the rows and the columns of the expression match the {sought}. Give genes and "
            "samples names that differ, such as g1 and s1."
        )
    return best[0] if best else None


def orient_by_samples(grid: Grid, ids: SheetIds) -> Expression:
    """Read a grid so that its samples are the axis that matches a sheet's ids."""

    def score(layout: Layout) -> float:
        # Numbered genes match numbered samples too, but only in a small share.
        size = ids.most_matched(Ids(layout.samples.tolist()))
        return size**2 / len(layout.samples)

    layouts = [one for one in _layouts(grid, True) if len(one.samples) <= MOST_SAMPLES]
    layouts = [one for one in layouts if one.names is not None or not one.samples_in_rows]
    shortest = min((len(one.samples) for one in layouts), default=0)
    short = [one for one in layouts if len(one.samples) <= 2 * shortest]
    layout = _best(short, score, "sample ids")
    if layout is None or 2 * score(layout) < shortest:
        layout = _best(layouts, score, "sample ids")
    if layout is None:
        raise InputError(
            f"No sample id is in both files. The expression's columns are "
            f"{name_some(grid.columns, 4)} and its rows "
            f"{name_some(layout_of(grid, True).samples, 3)}"
            f"; the sample sheet has {ids.examples()}. Spell the ids alike in both."
        )
    if layout.samples_in_rows:
        return layout.expression()
    return layout.expression(known=np.unique(ids.match(Ids(grid.columns.tolist()))[0].samples))


def orient_by_genes(grid: Grid, genes: Collection[str]) -> Expression:
    """Read a grid so that its genes are the axis that holds these names."""
    sought = {gene.split("#")[0] for gene in genes} | set(genes)

    def score(layout: Layout) -> float:
        if layout.samples_in_rows:
            return len(sought.intersection(grid.columns))
        return 0 if layout.names is None else len(sought.intersection(layout.row_names))

    layout = _best(list(_layouts(grid, False)), score, "genes")
    if layout is None:
        raise InputError(
            f"The expression has none of the genes {name_some(genes)}. Its columns are "
            f"{name_some(grid.columns, 3)} and its rows "
            f"{name_some(layout_of(grid, False).row_names, 3)}. Name the genes alike."
        )
    return layout.expression()
