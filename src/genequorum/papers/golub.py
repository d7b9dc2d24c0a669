"""Golub's training and test sets, with the raw values that Li and Yang fitted."""

import os
from pathlib import Path

from genequorum.core.errors import InputError
from genequorum.study.reading import read_study
from genequorum.study.study import Study

BROAD_FILES = ("data_set_ALL_AML_train.csv", "data_set_ALL_AML_independent.csv", "actual.csv")
TABLE_FILES = ("expression.parquet", "samples.csv")
SHAPES = ((38, 7129), (34, 7129))


def read_golub(folder: str | os.PathLike[str]) -> tuple[Study, Study]:
    """Read the Broad Institute's files, or one matrix and a sheet with ``cancer`` and ``split``."""
    *broad, labels = (Path(folder, name) for name in BROAD_FILES)
    matrix, sheet = (Path(folder, name) for name in TABLE_FILES)
    if all(path.is_file() for path in (*broad, labels)):
        train, test = (_read(path, labels, None) for path in broad)
    elif matrix.is_file() and sheet.is_file():
        train, test = (_read(matrix, sheet, {"split": split}) for split in ("train", "test"))
    else:
        raise InputError(
            f"{folder} does not hold Golub's data. It needs {', '.join(BROAD_FILES)}; "
            f"or {' and '.join(TABLE_FILES)}."
        )
    shapes = (train.values.shape, test.values.shape)
    if shapes != SHAPES:
        raise InputError(
            f"Golub's training and test sets have {SHAPES} samples and genes, but those in "
            f"{folder} have {shapes}. Use the whole, unfiltered release."
        )
    return train, test


def _read(expression: Path, samples: Path, where: dict[str, str] | None) -> Study:
    return read_study(
        expression, samples, outcome="cancer", groups=("AML", "ALL"), where=where, scale="as-is"
    )
