"""Tables as TSV and results as JSON."""

import json
import math
import re
from typing import Any

import numpy as np
import pandas as pd

# What a spreadsheet would run as a formula. A lone sign or a signed number is harmless.
_FORMULA = re.compile(r"^(?![+-][\d.]*$)(?=\s*[=+\-@]|[\t\r])")


def as_tsv(table: pd.DataFrame) -> str:
    """The index comes first. Text that a spreadsheet would run gets a leading apostrophe."""
    table = table.reset_index()
    for name in table.columns:
        if not pd.api.types.is_numeric_dtype(table[name]):
            table[name] = [_FORMULA.sub("'", str(text), count=1) for text in table[name]]
    return table.to_csv(sep="\t", index=False, float_format="%.6g", lineterminator="\n")


def as_json(content: Any) -> str:
    """Strict JSON, in which a number that is missing or infinite is null."""
    return json.dumps(plain(content), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def plain(content: Any) -> Any:
    if isinstance(content, dict):
        return {str(key): plain(value) for key, value in content.items()}
    if isinstance(content, list | tuple | np.ndarray):
        return [plain(value) for value in content]
    if isinstance(content, np.generic):
        content = content.item()
    return None if isinstance(content, float) and not math.isfinite(content) else content
