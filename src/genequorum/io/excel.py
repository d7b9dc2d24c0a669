"""Excel and OpenDocument workbooks."""

from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook

from genequorum.core.notes import Note
from genequorum.io.cells import cell_text
from genequorum.io.grids import GridBuilder
from genequorum.io.layout import (
    PROBED_ROWS,
    Row,
    build_sheet,
    find_matrix_header,
    find_named_header,
)
from genequorum.io.tables import Grid, Request, Sheet


def claims(path: Path) -> bool:
    return path.suffix.lower() in {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def sheet_names(path: Path) -> list[str]:
    return CalamineWorkbook.from_path(path).sheet_names


def read_grid(path: Path, request: Request) -> Grid:
    """Read the worksheet asked for, or else the largest."""
    book = CalamineWorkbook.from_path(path)
    names = [request.sheet] if request.sheet else book.sheet_names
    worksheet = max(
        (_worksheet(book, name) for name in names), key=lambda one: one.height * one.width
    )
    rows = _text_rows(book, worksheet.name)
    header, start = find_matrix_header(rows[:PROBED_ROWS], worksheet.name)
    builder = GridBuilder(header, request.columns)
    builder.add_rows(rows[start:])
    grid = builder.finish()
    return replace(grid, notes=(*_choice("expression", worksheet.name, names), *grid.notes))


def read_sheet(path: Path, request: Request) -> Sheet:
    """Read the worksheet asked for, or else the first that has the columns sought."""
    book = CalamineWorkbook.from_path(path)
    names = [request.sheet] if request.sheet else book.sheet_names
    for name in names:
        rows = _text_rows(book, name)
        if rows and find_named_header(rows[:PROBED_ROWS], request.columns) is not None:
            break
    else:
        name = names[0]
        rows = _text_rows(book, name)
    return replace(build_sheet(rows, request.columns), notes=_choice("samples", name, names))


def _worksheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _text_rows(book: CalamineWorkbook, name: str) -> list[Row]:
    rows = (list(map(cell_text, row)) for row in _worksheet(book, name).to_python())
    return list(filter(any, rows))


def _choice(content: str, name: str, names: list[str]) -> tuple[Note, ...]:
    text = f"Read the {content} from worksheet {name!r}, of {len(names)}; --sheet picks another."
    return (Note(text),) if len(names) > 1 else ()
