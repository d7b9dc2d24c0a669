"""A ranking depends on the data, never on how they are arranged."""

import joblib
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import genequorum as gq

seeds = st.integers(0, 10_000)
kinds = st.sampled_from(["binary", "continuous", "survival"])
scales = st.sampled_from(["log", "unlogged", "counts", "ranks"])


def simulate(seed, kind, scale="log", genes=60):
    rng = np.random.default_rng(seed)
    ids = [f"s{at}" for at in range(30)]
    logs = rng.normal(8, 1, (30, genes))
    values = {
        "log": logs,
        "unlogged": 2**logs,
        "counts": rng.poisson(2**logs),
        "ranks": np.exp(1.5 * (logs - 8)) - 2,
    }[scale]
    sheet = pd.DataFrame(
        {
            "binary": np.arange(30) % 2,
            "continuous": rng.normal(size=30),
            "time": rng.integers(1, 12, 30),
            "event": (np.arange(30) % 3 > 0).astype(int),
        },
        ids,
    )
    outcome = gq.Survival(sheet["time"], sheet["event"]) if kind == "survival" else sheet[kind]
    return pd.DataFrame(values, ids, [f"g{at}" for at in range(genes)]), outcome, sheet


def assert_same_scores(first, second):
    first, second = (gq.rank_genes(study)["z"].sort_index() for study in (first, second))
    assert first.abs().max() > 0.1
    pd.testing.assert_series_equal(first, second, atol=2e-5, rtol=0)


@given(seeds, kinds, scales)
def test_order_of_samples_and_genes_is_immaterial(seed, kind, scale):
    table, outcome, _ = simulate(seed, kind, scale)
    shuffled = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    study = gq.Study(table, outcome)
    assert study.preparation.scale == scale
    assert_same_scores(study, gq.Study(shuffled, outcome))


@given(seeds, kinds, scales)
def test_orientation_is_immaterial(tmp_path_factory, seed, kind, scale):
    table, outcome, sheet = simulate(seed, kind, scale)
    folder = tmp_path_factory.mktemp("files")
    sheet.sample(frac=1, random_state=seed).to_csv(folder / "samples.csv")
    columns = {"time": "time", "event": "event"} if kind == "survival" else {"outcome": kind}
    for written in (table, table.T):
        written.to_csv(folder / "matrix.csv")
        read = gq.read_study(folder / "matrix.csv", folder / "samples.csv", **columns)
        assert_same_scores(read, gq.Study(table, outcome))


@given(seeds, kinds)
def test_units_of_a_gene_are_immaterial_as_is(seed, kind):
    table, outcome, _ = simulate(seed, kind)
    rng = np.random.default_rng(seed)
    converted = (table + rng.normal(0, 5, 60)) * 10 ** rng.uniform(-20, 20, 60)
    assert_same_scores(*(gq.Study(one, outcome, scale="as-is") for one in (table, converted)))


def test_thread_count_is_immaterial():
    table, outcome, _ = simulate(0, "binary", "counts", genes=150_000)
    prepared = []
    for threads in (1, 2):
        with joblib.parallel_config(n_jobs=threads):
            prepared.append(gq.Study(table, outcome).x)
    np.testing.assert_array_equal(*prepared)
