"""The embedded example."""

from pathlib import Path

from genequorum.study.reading import read_study
from genequorum.study.study import Study

_FOLDER = Path(__file__).parent / "data"


def example_study() -> Study:
    """Golub et al.'s (1999) leukaemia training set: 11 AML against 27 ALL, by 3,051 genes.

    The data are those of Bioconductor's multtest package (LGPL), already on a log scale.
    """
    return read_study(
        _FOLDER / "golub_expression.tsv.gz",
        _FOLDER / "golub_samples.csv",
        outcome="leukemia",
        groups=("AML", "ALL"),
    )
