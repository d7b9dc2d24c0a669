import json

import numpy as np
import pandas as pd
import pytest

import genequorum as gq
from genequorum.study.preparation import Preparation

rng = np.random.default_rng(0)
LOGS = rng.normal(rng.uniform(5, 11, 200), 0.7, (40, 200))
SKEWED = np.exp(rng.normal(0, 1.3, (40, 200)))
DATA = {
    "counts": ("counts", rng.poisson(2**LOGS)),
    "tpm": ("unlogged", 2**LOGS / (2**LOGS).sum(axis=1, keepdims=True) * 1e6),
    "fpkm": ("unlogged", 2 ** (1.5 * LOGS - 11)),
    "affymetrix": ("unlogged", np.round(2 ** (1.5 * LOGS - 5) + rng.normal(0, 100, LOGS.shape))),
    "z of unlogged": ("ranks", (SKEWED - SKEWED.mean(axis=0)) / SKEWED.std(axis=0)),
    "logs": ("log", LOGS),
    "protein logs": ("log", LOGS + 22),
    "logs with zeros": ("log", np.maximum(LOGS - 6, 0)[:, LOGS.mean(axis=0) > 6]),
    "log ratios": ("log", rng.normal(0, 0.4, LOGS.shape)),
    "wide z": ("log", rng.normal(0, 100, LOGS.shape)),
    "methylation": ("log", rng.beta(0.4, rng.uniform(0.3, 20, 200), LOGS.shape)),
    "genotypes": ("log", rng.binomial(2, 0.3, LOGS.shape)),
}
SCALES = ["counts", "tpm", "affymetrix", "z of unlogged", "logs"]


def values_of(name, gaps=False):
    values = DATA[name][1].astype(np.float32)
    if gaps:
        values[np.random.default_rng(1).random(values.shape) < 0.03] = np.nan
    return values


def stored(preparation):
    return Preparation.from_dict(json.loads(json.dumps(preparation.to_dict(), allow_nan=False)))


@pytest.mark.parametrize("name", DATA)
def test_scale_is_recognised_and_logs_stay_as_they_are(name):
    values = values_of(name)
    preparation = Preparation.fit(values, "auto")
    assert preparation.scale == DATA[name][0]
    assert np.array_equal(preparation.transform(values), values) == (DATA[name][0] == "log")


def test_unlogged_values_are_logged():
    values = values_of("tpm")
    x = Preparation.fit(values, "auto").transform(values)
    np.testing.assert_allclose(x, np.log2(values + 1), rtol=1e-6)


def test_ranks_keep_each_genes_order_and_tame_its_tail():
    values = values_of("z of unlogged")
    values[0, 0] = 3000
    x = Preparation.fit(values, "auto").transform(values)
    assert (np.diff(np.take_along_axis(x, values.argsort(axis=0), 0), axis=0) >= -1e-6).all()
    assert np.abs(x).max() <= 2.5
    np.testing.assert_allclose(x.std(axis=0), 1, atol=0.15)


@pytest.mark.parametrize("name", SCALES)
def test_a_sample_alone_in_a_batch_and_from_a_stored_panel_is_the_same(name):
    values = values_of(name, gaps=True)
    preparation = Preparation.fit(values[:30], "auto")
    batch = preparation.transform(values)
    assert np.isfinite(batch).all()
    np.testing.assert_array_equal(preparation.transform(values[[35]]), batch[[35]])
    genes = np.array([90, 3, 17])
    few, needed = preparation.restrict(genes)
    assert len(needed) == (len(preparation.kept) if name == "counts" else 3)
    np.testing.assert_array_equal(stored(few).transform(values[35:, needed]), batch[35:, genes])


@pytest.mark.parametrize("name", SCALES)
def test_refit_learns_only_from_its_rows(name):
    values, rows = values_of(name, gaps=True), np.arange(5, 35)
    preparation = Preparation.fit(values, "auto")
    expected = Preparation.fit(values[rows], preparation.scale).transform(values[rows])
    values[:5] *= 100
    np.testing.assert_array_equal(preparation.refit(values, rows).transform(values, rows), expected)


@pytest.mark.parametrize("scale", ["auto", "as-is", "ranks", "unlogged"])
def test_constant_genes_are_dropped_also_within_a_fold(table, y, scale):
    study = gq.Study(table.assign(g1=0.1, g2=0, g3=[*[5] * 20, *range(10)]), y, scale=scale)
    assert set(table.columns) - set(gq.rank_genes(study).dropna().index) == {"g1", "g2"}
    assert 3 not in study.preparation.refit(study.values, np.arange(20)).kept


def test_missing_values_follow_the_stated_rule(table, y, said):
    table.iloc[:16, 1] = np.nan
    table.iloc[:2, 2] = [np.nan, np.inf]
    study = gq.Study(table, y, scale="as-is")
    assert "g1" not in study.genes
    np.testing.assert_allclose(study.x[:2, 1], table["g2"][2:].median(), rtol=1e-6)
    assert "1 missing in more than half" in said(study)
    assert "Filled 2 missing or infinite" in said(study)


@pytest.mark.parametrize(
    ("trained", "other"),
    [
        ("logs", "tpm"),
        ("tpm", "logs"),
        ("counts", "logs"),
        ("z of unlogged", "logs"),
        ("logs", "log ratios"),
    ],
)
def test_new_data_on_another_scale_draw_a_warning(trained, other):
    values = values_of(trained)
    few, needed = Preparation.fit(values[:30], "auto").restrict(np.arange(5))
    few = stored(few)
    for rows in (slice(30, 40), slice(30, 31)):
        assert few.scale_warning(values[rows, needed]) is None
        assert few.scale_warning(values_of(other)[rows, needed]).warning


@pytest.mark.parametrize("name", SCALES)
def test_damage_to_a_stored_preparation_is_refused(name):
    sound = Preparation.fit(values_of(name), "auto").to_dict()
    damaged = [None, [], sound | {"kept": [10**6] * len(sound["kept"])}]
    for bad in (None, "x", [], [1.5], {"a": 1}, float("nan")):
        damaged += [sound | {key: bad} for key in sound if key != "share"]
        damaged += [
            sound | {"rescaling": sound["rescaling"] | {key: bad}} for key in sound["rescaling"]
        ]
    damaged += [
        sound | {"rescaling": {}},
        *({k: v for k, v in sound.items() if k != key} for key in sound),
    ]
    for content in damaged:
        with pytest.raises(gq.InputError, match="damaged"):
            Preparation.from_dict(content)


def test_raw_affymetrix_values_carry_over_to_other_samples(shared):
    table = pd.read_parquet(shared / "data/golub/expression.parquet").set_index("sample")
    sheet = pd.read_csv(shared / "data/golub/samples.csv")
    train = (sheet["split"] == "train").to_numpy()
    study = gq.Study(table[train], sheet["cancer"][train].to_numpy())
    z = study.units.association.z
    top = np.argsort(-np.abs(z))[:20]
    score = study.preparation.transform(table.to_numpy())[:, top] @ np.sign(z[top])
    middle = np.mean([score[train][study.outcome.y == group].mean() for group in (0, 1)])
    assert ((score > middle) == (sheet["cancer"] == "AML"))[~train].sum() >= 30
