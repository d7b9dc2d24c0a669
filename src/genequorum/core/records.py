"""Tables as JSON holds them."""

from typing import Any

import pandas as pd


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """One dictionary per row, with a named index as a column and None for what is missing."""
    table = table.reset_index(drop=table.index.name is None)
    return table.astype(object).where(table.notna(), None).to_dict("records")
