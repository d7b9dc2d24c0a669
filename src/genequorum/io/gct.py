"""The Broad Institute's GCT matrices, versions 1.2 and 1.3."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError
from genequorum.io.delimited import add_lines, open_text, opening, split_rows
from genequorum.io.grids import GridBuilder
from genequorum.io.layout import fit_row
from genequorum.io.limits import check_size
from genequorum.io.tables import Grid, Request, Sheet


def claims(path: Path) -> bool:
    return re.match(r"#1\.[23]\s+\d+\t\d+", opening(path)) is not None


def read_grid(path: Path, request: Request) -> Grid:
    with open_text(path) as stream:
        rows = split_rows(iter(stream.readline, ""), "\t")
        _, sizes, header = islice(rows, 3)
        genes, samples, *more = (int(size) for size in sizes if size)
        gene_fields, sample_fields = more or (1, 0)
        check_size(genes, samples)
        first = 1 + gene_fields
        traits = [fit_row(row, len(header)) for row in islice(rows, sample_fields)]
        builder = GridBuilder(header)
        add_lines(builder, stream, "\t")
    grid = builder.finish()
    found = (len(grid.values), sum(map(bool, header[first:])))
    if found != (genes, samples):
        raise InputError(
            f"Its second line promises {genes:,} genes × {samples:,} samples, but it holds "
            f"{found[0]:,} × {found[1]:,}. Fetch it again, or correct that line."
        )
    table = pd.DataFrame({row[0]: row[first : first + samples] for row in traits}, dtype=object)
    return replace(
        grid,
        numeric=grid.numeric & (np.arange(len(header)) >= first),
        labels={0: grid.labels[0]},
        samples_in_rows=False,
        sheet=Sheet(table, positional=True) if traits else None,
    )
