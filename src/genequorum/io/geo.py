"""GEO series matrices, whose sample lines become the sample table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from genequorum.core.errors import InputError
from genequorum.io.delimited import add_lines, open_text, opening, split_rows
from genequorum.io.grids import GridBuilder
from genequorum.io.layout import Row, fit_row
from genequorum.io.tables import Grid, Request, Sheet

_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"


def claims(path: Path) -> bool:
    return opening(path).lstrip('"').startswith(("!Series_", "!Sample_"))


def read_sheet(path: Path, request: Request) -> Sheet:
    with open_text(path) as stream:
        return Sheet(_sample_table(_preamble(split_rows(stream, "\t"))))


def read_grid(path: Path, request: Request) -> Grid:
    with open_text(path) as stream:
        rows = split_rows(iter(stream.readline, ""), "\t")
        table = _sample_table(_preamble(rows))
        header, first = next(rows, [_END]), next(rows, [_END])
        if first[0] == _END:
            raise InputError(
                "This series matrix holds no values, as is usual for sequencing studies. Give the "
                "series' supplementary counts as the expression, and this file as the samples."
            )
        builder = GridBuilder(header)
        builder.add_rows([first])
        add_lines(builder, stream, "\t", end=_END)
    grid = builder.finish()
    if "data_row_count" in table:
        promised = pd.to_numeric(table["data_row_count"], errors="coerce").min()
        if len(grid.values) < promised:
            raise InputError(
                f"It has {len(grid.values):,} of its {promised:,.0f} rows. Download it again."
            )
    return replace(grid, samples_in_rows=False, sheet=Sheet(table))


def _preamble(rows: Iterator[Row]) -> list[Row]:
    above = takewhile(lambda row: row[0] != _BEGIN, rows)
    return [row for row in above if row[0].startswith("!Sample_")]


def _sample_table(lines: list[Row]) -> pd.DataFrame:
    """Characteristics go by their own keys, since a line may hold another key for each sample."""
    width = max(map(len, lines), default=0)
    traits: list[dict[str, str]] = [{} for _ in range(width - 1)]
    fields: dict[str, Row] = {}
    for line in lines:
        field, *cells = fit_row(line, width)
        field = field.removeprefix("!Sample_")
        if not field.startswith("characteristics"):
            fields.setdefault(field, cells)
            continue
        channel = "" if field.endswith("ch1") else f"_{field[-3:]}"
        for sample, cell in zip(traits, cells, strict=True):
            key, colon, value = cell.partition(":")
            if cell:
                name = key.strip() + channel if colon else field
                while name in sample:
                    name += "+"
                sample[name] = value.strip() if colon else cell
    table = pd.DataFrame(traits, dtype=object).fillna("")
    return table.assign(**{name: cells for name, cells in fields.items() if name not in table})
