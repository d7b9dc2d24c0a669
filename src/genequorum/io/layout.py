"""Where the header is, among the first rows of a text file or a worksheet."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from genequorum.core.errors import InputError
from genequorum.io.cells import NUMBER_LIKE, decimal_mark, with_points
from genequorum.io.headings import id_rank, names_rows, plain
from genequorum.io.tables import Sheet

Row: TypeAlias = list[str]
PROBED_ROWS = 100
_is_number = re.compile(NUMBER_LIKE).fullmatch


def find_matrix_header(rows: Sequence[Row], sample: str) -> tuple[Row, int]:
    """A matrix's column names and its first row of data. ``sample`` names a lone bare column."""
    full = _full_rows(rows)
    body = [at for at in full if not _is_comment(rows[at])] or full
    first_data = next((at for at in body if any(map(_is_number, rows[at]))), len(rows))
    above = [at for at in body if at < first_data]
    first = rows[body[0]]
    if above:  # rows of group names or units repeat themselves; the header does not
        at = max(reversed(above), key=lambda at: len(set(rows[at]) - {""}))
    elif not first[0] or names_rows(first[0]):  # the samples are numbered
        at = body[0]
    elif body[0] - 1 in full:
        at = body[0] - 1
    elif len(first) == 2 and len(rows[-1]) == 2:
        return ["gene", sample], body[0]
    else:
        at = body[0]
    return _complete(rows[at], rows[at + 1 :]), at + 1


def find_named_header(rows: Sequence[Row], columns: Sequence[str]) -> int | None:
    """The first row that holds one of these column names, and not as a value among others."""
    sought = {plain(name) for name in columns}
    full = sorted(_full_rows(rows), key=lambda at: _is_comment(rows[at]))
    # A header may leave most columns unnamed, and is then told from a title by its corner.
    sparse = [at for at in range(min(full)) if not rows[at][0] or names_rows(rows[at][0])]
    for at in full + sparse:
        for position, cell in enumerate(rows[at]):
            if cell and plain(cell) in sought:
                column = [row[position : position + 1] for row in rows]
                # A column 'relapse' may hold the label 'relapse'.
                if at == full[0] or names_rows(rows[at][0]) or column.count([cell]) == 1:
                    return at
    return None


def build_sheet(rows: Sequence[Row], columns: Sequence[str], semicolons: bool = False) -> Sheet:
    """A sample sheet from rows of text, none of them empty, with its numbers spelled plainly."""
    probe = rows[:PROBED_ROWS]
    at = find_named_header(probe, columns)
    if at is None:
        at = min(_full_rows(probe), key=lambda at: _is_comment(rows[at]))
    header = _complete(rows[at], probe[at + 1 :])
    body = [fit_row(row, len(header)) for row in rows[at + 1 :] if row != rows[at]]
    if not body:
        raise InputError("It has a header but no rows. Export the whole table again.")
    cells = [pa.array(column, pa.string()) for column in zip(*body, strict=True)]
    usual = decimal_mark(pa.concat_arrays([one[:PROBED_ROWS] for one in cells]), semicolons)
    sought = set(map(plain, columns))
    spelled = []
    for at, (name, one) in enumerate(zip(header, cells, strict=True)):
        ids = (at == 0 or id_rank(name)) and plain(name) not in sought  # 1,1 is no number there
        spelled.append((one if ids else with_points(one, decimal_mark(one) or usual)).to_pylist())
    return Sheet(pd.DataFrame(dict(enumerate(spelled)), dtype=object).set_axis(header, axis=1))


def fit_row(row: Row, width: int) -> Row:
    """Pad or trim a row's empty end to the header's width."""
    if any(row[width:]):
        raise InputError(
            f"The row that starts with {row[0]!r} has {len(row):,} fields, but the header has "
            f"{width:,}. Put quotes around text that holds the separator, or mend the row."
        )
    return row[:width] + [""] * (width - len(row))


def _is_comment(row: Row) -> bool:
    return row[0].startswith("#")


def _full_rows(rows: Sequence[Row]) -> list[int]:
    """The rows that fill most of the table's width, as titles and export details do not."""
    filled = [len(row) - row.count("") for row in rows]
    if not any(filled):
        raise InputError("It is empty. Export or download it again.")
    widest = max(count for row, count in zip(rows, filled, strict=True) if count)
    usual = sorted(filled)[len(filled) * 3 // 4]
    # A header over one column of values may leave the names' column unnamed.
    return [
        at
        for at, count in enumerate(filled)
        if 2 * count > min(widest, usual) or (usual == 2 and not rows[at][0] and count)
    ]


def _complete(header: Row, body: Sequence[Row]) -> Row:
    """The header with a name for each column, even where R has left out that of the row names."""
    header = [header[0].lstrip("# "), *header[1:]]
    named = max((at for at, name in enumerate(header) if name), default=0) + 1
    longer = [row for row in body if len(row) > named]
    beyond = sum(bool(row[named]) for row in longer)
    if len(header) == named and beyond and 2 * len(longer) > len(body):
        return ["", *header]
    if 2 * beyond > len(body) and header[0] and not any(map(names_rows, header)):
        raise InputError(
            "Its last column has no name, so the header may have slipped one column to the left. "
            "Give every column a name, starting with that of the ids."
        )
    return header
