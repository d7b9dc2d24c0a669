"""The file formats. A new one is a module with ``claims`` and a reader, listed here."""

import csv
import lzma
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, TypeVar

import pyarrow as pa
from python_calamine import CalamineError

from genequorum.core.errors import InputError, name_some
from genequorum.io import cls, count_files, delimited, excel, gct, geo, h5ad, parquet
from genequorum.io.tables import Grid, Request, Sheet

Location: TypeAlias = str | os.PathLike[str]
Table = TypeVar("Table")
Format: TypeAlias = tuple[Callable[[Path], bool], Callable[[Path, Request], Table]]

# The first to claim a file reads it; delimited text takes the rest.
GRID_FORMATS: list[Format[Grid]] = [
    (module.claims, module.read_grid) for module in (parquet, excel, h5ad, count_files, geo, gct)
]
SHEET_FORMATS: list[Format[Sheet]] = [
    (module.claims, module.read_sheet) for module in (parquet, excel, cls, geo)
]

# What the parsing libraries raise for a damaged file.
_DAMAGE = (OSError, EOFError, KeyError, ValueError, csv.Error, zlib.error, lzma.LZMAError)


def read_grid(location: Location, request: Request) -> Grid:
    """Read a matrix file, or a folder of count files."""
    with _reading(location) as path:
        if request.layer and not h5ad.claims(path):
            raise InputError("Only .h5ad files have layers. Leave out layer (--layer).")
        read = next((read for claims, read in GRID_FORMATS if claims(path)), delimited.read_grid)
        return read(path, request)


def read_sheet(location: Location, request: Request) -> Sheet:
    """Read a sample sheet."""
    with _reading(location) as path:
        read = next((read for claims, read in SHEET_FORMATS if claims(path)), delimited.read_sheet)
        return read(path, request)


def worksheets(locations: Sequence[Location], sheet: str | None) -> list[str | None]:
    """For each file, ``sheet`` if it is a workbook with a worksheet of that name, else None."""
    if sheet is None:
        return [None] * len(locations)
    offered = []
    for location in locations:
        with _reading(location) as path:
            offered.append(excel.sheet_names(path) if excel.claims(path) else [])
    if not any(sheet in names for names in offered):
        known = name_some((name for names in offered for name in names), 20)
        raise InputError(
            f"There is no worksheet {sheet!r}. "
            + (f"Choose from {known}." if known else "No file is a workbook; leave out --sheet.")
        )
    return [sheet if sheet in names else None for names in offered]


@contextmanager
def _reading(location: Location) -> Iterator[Path]:
    """Name the file in whatever goes wrong with it."""
    if not isinstance(location, str | os.PathLike):
        raise InputError(
            f"Expected the path of a file; got {type(location).__name__}. "
            "For tables in memory, use Study(expression, outcome)."
        )
    path = Path(location).expanduser()
    try:
        if not path.exists():
            raise InputError("There is no such file. Check the path.")
        if not (path.is_file() or path.is_dir()):
            raise InputError("It is a pipe or a device. Write the table to a file first.")
        yield path
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (*_DAMAGE, pa.ArrowException, CalamineError) as error:
        raise InputError(
            f"{path}: It cannot be read ({error}). Check that it is complete, and that its "
            "extension names its format."
        ) from error
