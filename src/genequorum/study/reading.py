"""From files to a study."""

from pathlib import Path
from typing import Any

import pandas as pd

from genequorum.study.responses import Survival
from genequorum.study.study import Study


def _read(path: Any) -> pd.DataFrame:
    name = Path(path).name
    if name.endswith(".parquet"):
        table = pd.read_parquet(path)
    else:
        table = pd.read_csv(path, sep="," if ".csv" in name else "\t")
    table = table.set_index(table.columns[0])
    return table.set_axis(table.index.astype(str))


def read_study(
    expression: Any,
    samples: Any = None,
    *,
    outcome: str | None = None,
    time: str | None = None,
    event: str | None = None,
    groups: Any = None,
    covariates: Any = (),
    subject: str | None = None,
    where: Any = None,
    scale: str = "auto",
    layer: str | None = None,
    sheet: str | None = None,
) -> Study:
    """Read an expression file and a sample sheet, and join them by sample id."""
    table, labels = _read(expression), _read(samples)
    if table.columns.isin(labels.index).sum() > table.index.isin(labels.index).sum():
        table = table.T
    for column, wanted in (where or {}).items():
        labels = labels[labels[column].astype(str).isin(pd.Series(wanted).astype(str))]
    labels = labels.dropna(subset=[outcome] if outcome else [time, event])
    if groups and groups[1] != "rest":
        labels = labels[labels[outcome].isin(groups)]
    labels = labels.loc[table.index.intersection(labels.index)]
    study = Study(
        table.loc[labels.index],
        labels[outcome] if outcome else Survival(labels[time], labels[event]),
        scale=scale,
        covariates=labels[list(covariates)],
        subject=labels[subject] if subject else None,
        groups=groups,
    )
    study.sources = (str(expression), str(samples))
    return study
