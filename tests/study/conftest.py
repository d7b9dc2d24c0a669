import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table():
    """Log values of 30 samples × 60 genes; g0 is higher in every other sample."""
    values = np.random.default_rng(0).normal(8, 1, (30, 60))
    values[:, 0] += 3 * (np.arange(30) % 2)
    return pd.DataFrame(values, [f"s{at}" for at in range(30)], [f"g{at}" for at in range(60)])


@pytest.fixture
def y(table):
    return pd.Series(np.arange(30) % 2, table.index, name="y")


@pytest.fixture
def said():
    """The text of a study's notes, or only of its warnings."""

    def text(study, warnings=False):
        return "\n".join(note.text for note in study.notes if note.warning or not warnings)

    return text
