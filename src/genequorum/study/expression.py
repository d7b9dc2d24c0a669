"""Any expression matrix as values, sample ids and gene names."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genequorum.core.arrays import Floats, Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.core.parallel import map_blocks
from genequorum.io.h5ad import check_layer
from genequorum.io.headings import edges, names_rows
from genequorum.io.limits import check_size
from genequorum.study.columns import as_names, as_numbers, is_numeric
from genequorum.study.genes import review_genes


@dataclass(frozen=True, eq=False)
class Expression:
    """Some rows and columns of a samples × genes array, dense or sparse, not yet copied."""

    source: Any
    rows: Ints
    columns: Ints
    samples: pd.Index
    genes: pd.Index
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(
        cls,
        source: Any,
        rows: Ints,
        columns: Ints,
        samples: pd.Index,
        genes: pd.Index,
        *notes: Note,
    ) -> "Expression":
        """Drop totals such as ``__no_feature``, and tell repeated gene names apart."""
        kept, genes, found = review_genes(genes)
        return cls(source, rows, columns[kept], samples, genes, (*notes, *found))

    def take(self, rows: Ints) -> "Expression":
        return replace(self, rows=self.rows[rows], samples=self.samples[rows])

    def load(self) -> Floats:
        """A new float32 array, with NaN for whatever is not finite."""
        values = np.empty((len(self.rows), len(self.columns)), np.float32)
        source = self.source.tocsr() if sparse.issparse(self.source) else self.source
        # Blocks follow the source's order in memory.
        by_gene = isinstance(source, np.ndarray) and source.strides[0] < source.strides[1]
        if by_gene:
            _copy(source.T, self.columns, self.rows, values.T)
        else:
            _copy(source, self.rows, self.columns, values)
        return values


def _copy(source: Any, rows: Ints, columns: Ints, target: Floats) -> None:
    whole = np.array_equal(columns, np.arange(source.shape[1]))

    @np.errstate(over="ignore")
    def copy(part: slice) -> None:
        block = source[rows[part]]
        block = block.toarray() if sparse.issparse(block) else block
        block = (block if whole else block.take(columns, axis=1)).astype(np.float32, copy=False)
        block[np.isinf(block)] = np.nan
        target[part] = block

    map_blocks(copy, (source.shape[1], len(rows)))


def is_anndata(data: Any) -> bool:
    return hasattr(data, "obs_names") and hasattr(data, "layers")


def as_expression(data: Any, layer: str | None = None) -> Expression:
    notes: list[Note] = []
    if is_anndata(data):
        check_layer(layer, list(data.layers), data.X is not None)
        source = data.layers[layer] if layer else data.X
        source = source.to_memory() if hasattr(source, "to_memory") else source
        samples, genes = data.obs_names, data.var_names
    elif layer:
        raise InputError("Only AnnData has layers. Leave out layer.")
    elif isinstance(data, pd.DataFrame):
        check_size(*data.shape)
        source, samples, genes, notes = _unpack(data)
    else:
        source = _as_array(data)
        samples, genes = (pd.RangeIndex(length) for length in source.shape)
    check_size(*source.shape)
    if 0 in source.shape:
        raise InputError("The expression matrix is empty. Give samples in rows, genes in columns.")
    if not sparse.issparse(source):
        source = np.asarray(source)
    rows, columns = (np.arange(length) for length in source.shape)
    return Expression.of(source, rows, columns, as_names(samples), as_names(genes), *notes)


def _as_array(data: Any) -> Any:
    expected = "The expression must be a DataFrame, AnnData or 2-D array of numbers"
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InputError(f"{expected}. To read a file, use read_study.")
    try:
        if np.ma.isMaskedArray(data):
            data = np.ma.filled(data.astype(float), np.nan)
        source = data if sparse.issparse(data) else np.asarray(data)
        source = source if source.dtype.kind in "fiub" else source.astype(float, casting="unsafe")
    except (TypeError, ValueError) as error:
        raise InputError(f"{expected}: {error}.") from error
    if source.ndim != 2:
        raise InputError(f"{expected}, samples × genes; got the shape {source.shape}.")
    return source


def with_row_names(table: pd.DataFrame) -> pd.DataFrame:
    """Put a column of ids or gene names in place of a default index."""
    if is_unlabelled(table.index):
        for at in _id_columns(table):
            if not is_numeric(table.iloc[:, at]):
                others = np.arange(table.shape[1]) != at
                return table.loc[:, others].set_axis(pd.Index(table.iloc[:, at]))
    return table


def _id_columns(table: pd.DataFrame) -> list[int]:
    """The columns headed like ids, or like the index of a file that pandas has read."""
    names = table.columns
    return [at for at in edges(len(names)) if names_rows(names[at]) or names[at] == "Unnamed: 0"]


def _unpack(table: pd.DataFrame) -> tuple[Floats, pd.Index, pd.Index, list[Note]]:
    """Set aside columns of words or ids."""
    table = with_row_names(table)
    kinds = table.dtypes.to_numpy()
    data = np.ones(len(kinds), bool)
    data[_id_columns(table)] = False
    if data.all() and all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in set(kinds)):
        return table.to_numpy(), table.index, table.columns, []
    values = np.empty(table.shape[::-1], np.float32)
    for at, (_, column) in enumerate(table.items()):
        data[at] &= is_numeric(column)
        if data[at]:
            values[at] = as_numbers(column)
    aside = Note(f"Set aside columns of ids or text: {name_some(table.columns[~data])}.")
    return values[data].T, table.index, table.columns[data], [aside] * (not data.all())


def is_unlabelled(index: pd.Index) -> bool:
    """Whether an index is just pandas' default numbering."""
    return index.name is None and index.equals(pd.RangeIndex(len(index)))
