"""Numbers and missing values, as people and spreadsheets write them."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genequorum.core.arrays import Bools, Floats

MISSING_LABEL = (
    r"|na|n/a|n\.a\.|nan|<na>|null|\.|\?|'?---?|#n/a|#(value|div/0|ref|num|null)!|#name\?"
    r"|n\.d\.|#nv|unknown|missing"
    r"|not[ _](available|reported|applicable|known|done|assessed|evaluable|evaluated|recorded)"
    r"|\[(not \w+|unknown|discrepancy|pending)\]"
)
# "None" and "-" can name a group, so they are missing only among numbers.
_MISSING_NUMBER = rf"{MISSING_LABEL}|none|-|[-+]?inf(inity)?"

_SPACE = "[ \u00a0\u202f']"
_EXPONENT = r"([eE][-+]?[0-9]+)?"
_NUMBER = rf"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}"
NUMBER_LIKE = rf"[-+]?[.,]?[0-9]+(([.,]|{_SPACE})[0-9]+)*\.?{_EXPONENT}"
_THOUSANDS = {".": f"(,|{_SPACE})", ",": rf"(\.|{_SPACE})", None: _SPACE}


def matches(cells: Any, pattern: str) -> Bools:
    """Which cells of an Arrow array match in full, in any letter case."""
    found = pc.match_substring_regex(cells, f"^({pattern})$", ignore_case=True)
    return found.to_numpy(zero_copy_only=False)


def _written_with(mark: str | None) -> str:
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}({_THOUSANDS[mark]}[0-9]{{3}})+)"
    return rf"[-+]?{whole}(\{mark or '.'}[0-9]+)?{_EXPONENT}"


def decimal_mark(cells: Any, semicolons: bool = False) -> str | None:
    """The decimal mark that some cells prove, or None: 1,234 and 1.234 prove neither.

    Spreadsheets separate by ``semicolons`` where the mark is a comma, which settles those two.
    """
    point, comma = matches(cells, _written_with(".")), matches(cells, _written_with(","))
    for_point, for_comma = (point & ~comma).sum(), (comma & ~point).sum()
    if for_point or for_comma:
        return "." if for_point >= for_comma else ","
    if not semicolons:
        return None
    # Among decimals that all have three places, a whole number would be written 523.000.
    grouped = matches(cells, r"[0-9]+\.[0-9]+").any() and matches(cells, "[1-9][0-9]{2}").any()
    return "," if grouped or matches(cells, "[-+]?[0-9]+,[0-9]+").any() else None


def with_points(cells: Any, mark: str | None) -> Any:
    """Respell the numbers among some cells with a decimal point and no thousands marks."""
    bare = pc.replace_substring_regex(cells, _THOUSANDS[mark], "")
    return pc.if_else(
        matches(cells, _written_with(mark)), pc.replace_substring(bare, ",", "."), cells
    )


def parse_numbers(cells: Any, mark: str | None = None) -> tuple[Floats, Bools]:
    """The number in each cell or NaN, and which cells are neither numbers nor missing."""
    cells = pc.replace_substring(pc.utf8_trim(cells, ' "\t\u00a0'), "−", "-")
    distinct = cells.dictionary_encode()
    spelled = with_points(distinct.dictionary, mark)
    readable = matches(spelled, _NUMBER)
    numbers = np.full(len(spelled), np.nan)
    numbers[readable] = pc.cast(pc.utf8_ltrim(spelled.filter(readable), "+"), pa.float64())
    flawed = ~readable & ~matches(spelled, _MISSING_NUMBER)
    codes = distinct.indices.to_numpy()
    return numbers[codes], flawed[codes]


def cell_text(cell: object) -> str:
    """A typed cell as the text that a spreadsheet shows: 12.0 is 12, and a missing cell empty."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())  # macOS stores accents apart
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace").strip()
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    return "" if pd.isna(cell) is True else str(cell)


def explain_flaw(text: str) -> str:
    """Why a cell is no number, and the remedy."""
    if "," in text and matches(pa.array([text]), NUMBER_LIKE)[0]:
        return (
            f"{text!r}, in which the comma could mark decimals or thousands. "
            "Save the numbers with a decimal point and no thousands marks."
        )
    return f"the text {text!r} among its numbers. Correct the cell, or empty it if it is missing."
