"""Parquet."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from genequorum.io.cells import cell_text, parse_numbers
from genequorum.io.grids import label_columns
from genequorum.io.limits import check_size
from genequorum.io.tables import Grid, Request, Sheet

_BLOCK_CELLS = 2**21
_BLOCK_COLUMNS = 1_000  # Arrow spends some kilobytes on each open column
_LARGEST_FOOTER = 2**31 - 1  # the default refuses files with very many columns


def claims(path: Path) -> bool:
    return path.suffix.lower() in {".parquet", ".pq"}


def read_sheet(path: Path, request: Request) -> Sheet:
    table = pd.read_parquet(path)
    unnamed = isinstance(table.index, pd.RangeIndex) and table.index.name is None
    return Sheet(table if unnamed else table.reset_index(allow_duplicates=True))


def read_grid(path: Path, request: Request) -> Grid:
    # The plain reader, since ParquetFile indexes every column's path before it reads any.
    reader = pq.ParquetReader()
    reader.open(
        str(path),
        thrift_string_size_limit=_LARGEST_FOOTER,
        thrift_container_size_limit=_LARGEST_FOOTER,
    )
    rows, width = reader.metadata.num_rows, reader.metadata.num_columns
    check_size(rows, width)
    values = np.empty((width, rows), np.float32)
    numeric = np.ones(width, bool)
    names: list[str] = []
    labels, flaws = {}, {}
    step = min(max(_BLOCK_CELLS // max(rows, 1), 1), _BLOCK_COLUMNS)
    for start in range(0, width, step):
        block = reader.read_all(range(width)[start : start + step], use_threads=False)
        names += map(str.strip, block.column_names)
        if rows and all(map(_is_number, set(block.schema.types))):
            values[start : start + step] = _as_array(block)
            continue
        for at, column in enumerate(block.columns, start):
            if _is_number(column.type):
                values[at] = column.to_numpy()
                continue
            labels[at] = _as_text(column)
            values[at], flawed = parse_numbers(pa.array(labels[at], pa.string()))
            numeric[at] = 2 * flawed.sum() <= (flawed | ~np.isnan(values[at])).sum()
            if flawed.any():
                flaws[at] = (int(flawed.argmax()), labels[at][flawed.argmax()])
    for at in set(label_columns(names, request.columns)) - set(labels):
        labels[at] = _as_text(reader.read_column(at))
    columns = pd.Index(names, dtype=object)
    return Grid(values.T, columns, numeric, dict(sorted(labels.items())), flaws)


def _is_number(kind: Any) -> bool:
    return pa.types.is_floating(kind) or pa.types.is_integer(kind)


def _as_array(block: Any) -> Any:
    """Columns × rows."""
    batch = block.combine_chunks().to_batches()[0]
    return batch.to_tensor(null_to_nan=True, row_major=False).to_numpy().T


def _as_text(column: Any) -> pd.Index:
    return pd.Index(list(map(cell_text, column.to_pylist())), dtype=object)
