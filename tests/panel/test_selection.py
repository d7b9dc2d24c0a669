import json
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import genequorum as gq

QUICK = {"folds": 5, "repeats": 1, "rng": 0}


def noise(samples, genes, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(samples, genes))).add_prefix("g"), rng


def outcome_of(kind, eta, rng):
    if kind == "survival":
        return gq.Survival(rng.exponential(np.exp(-eta)), rng.random(len(eta)) < 0.8)
    y = np.asarray(eta) + rng.logistic(size=len(eta))
    return y if kind == "continuous" else np.where(y > 0, "$ill$", "control")


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_the_reported_interval_holds_the_performance_on_new_samples(kind):
    x, rng = noise(2150, 80)
    eta = (2 * x["g0"] - 1.5 * x["g1"]).to_numpy()
    panel = gq.select_panel(gq.Study(x[:150], outcome_of(kind, eta[:150], rng)), **QUICK)
    assert panel.genes[:2] == ["g0", "g1"]
    assert panel.table["chosen"].iloc[:2].tolist() == [1, 1]
    assert panel.smallest == 2
    external = panel.evaluate(x[150:], outcome_of(kind, eta[150:], rng))
    reported = panel.performance.iloc[0]
    assert reported["low"] < external.performance["estimate"].iloc[0] < reported["high"]
    assert reported["high"] - reported["low"] < 0.3
    assert panel.learning_curve.index[-1] == 120
    assert panel.learning_curve["estimate"].iloc[-1] == pytest.approx(reported["estimate"])

    json.dumps([panel.to_dict(), external.to_dict()], allow_nan=False)
    drawings = [lambda ax: panel.plot(ax, {"AIC": 70}), panel.plot_learning_curve, external.plot]
    for draw in (*drawings, *(diagnostic.plot for diagnostic in panel.diagnostics)):
        ax = Figure().subplots()
        assert draw(ax) is ax
        assert ax.lines


def test_noise_gives_no_panel_and_chance_performance():
    panels = [
        gq.select_panel(gq.Study(noise(40, 300, seed)[0], np.arange(40) % 2), **QUICK)
        for seed in range(12)
    ]
    assert sum(bool(panel.genes) for panel in panels) <= 2
    aucs = [panel.performance.loc["AUC", "estimate"] for panel in panels]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.08)


def test_replicates_do_not_leak_across_folds():
    x, rng = noise(30, 200)
    subject = np.repeat(np.arange(30), 3)
    values = x.to_numpy()[subject] + 0.1 * rng.normal(size=(90, 200))
    leaky = gq.select_panel(gq.Study(values, subject % 2), **QUICK)
    grouped = gq.select_panel(gq.Study(values, subject % 2, subject=subject), **QUICK)
    assert leaky.performance.loc["AUC", "estimate"] > 0.85
    assert not grouped.genes
    assert grouped.learning_curve.index[-1] == 24


def test_near_copies_give_one_gene_and_its_stand_ins():
    x, rng = noise(150, 200)
    y = outcome_of("binary", 3 * x["g0"], rng)
    x.iloc[:, :5] = x[["g0"]].to_numpy() + 0.1 * rng.normal(size=(150, 5))
    panel = gq.select_panel(gq.Study(x, y), **QUICK)
    copies = set(x.columns[:5])
    assert len(copies & set(panel.genes)) == 1
    assert {panel.genes[0], *panel.table["stand_ins"].iloc[0]} == copies


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_genes_must_add_to_the_covariates(kind):
    x, rng = noise(200, 40)
    age = pd.Series(60 + 10 * rng.normal(size=200), name="age")
    x["g0"] = age / 10 + 0.5 * x["g0"]
    clinical = 0.15 * (age - 60)
    proxy = gq.Study(x, outcome_of(kind, clinical, rng), covariates=age)
    assert not gq.select_panel(proxy, **QUICK).genes

    study = gq.Study(x, outcome_of(kind, clinical + 1.5 * x["g1"], rng), covariates=age)
    panel = gq.select_panel(study, **QUICK)
    assert panel.genes[0] == "g1"
    assert panel.covariate_coefficients["age"] == pytest.approx(0.15, abs=0.06)
    assert panel.over_covariates.low > 0
    assert panel.by_size.loc[0, "estimate"] == pytest.approx(panel.over_covariates.alone)


def test_a_gene_that_tracks_a_covariate_keeps_both_coefficients_right():
    x, rng = noise(300, 20)
    dose = pd.Series(rng.normal(size=300), name="dose")
    x["g0"] += 2 * dose
    y = 5 + 3 * x["g0"] - dose + 0.3 * rng.normal(size=300)
    panel = gq.select_panel(gq.Study(x, y, covariates=dose), **QUICK)
    fitted = [
        panel.intercept,
        panel.table.loc["g0", "coefficient"],
        *panel.covariate_coefficients.values(),
    ]
    assert fitted == pytest.approx([5, 3, -1], abs=0.1)


@pytest.mark.parametrize("method", ["auto", "bic"])
@pytest.mark.parametrize(
    ("samples", "outcome", "folds"),
    [
        (30, np.arange(30) < 3, 3),
        (6, np.arange(6) < 3, 3),
        (8, np.arange(8) ** 1.5, 4),
        (12, gq.Survival(np.arange(1.0, 13), np.arange(12) < 5), 5),
    ],
)
def test_tiny_studies_run_with_wide_intervals(samples, outcome, folds, method):
    study = gq.Study(noise(samples, 30)[0], outcome)
    panel = gq.select_panel(study, method=method, repeats=1, rng=0)
    json.dumps(panel.to_dict(), allow_nan=False)
    assert panel.folds == folds
    assert panel.performance["high"].iloc[0] - panel.performance["low"].iloc[0] > 0.3


def test_the_thread_count_changes_nothing():
    x, rng = noise(60, 100)
    study, results = gq.Study(x, outcome_of("binary", 3 * x["g0"], rng)), []
    for threads in (1, 3):
        with joblib.parallel_config(n_jobs=threads):
            results.append(gq.select_panel(study, **QUICK).to_dict())
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "option", [{"folds": 1}, {"repeats": 0}, {"level": 90}, {"max_genes": 2.5}]
)
def test_bad_options_are_named(option):
    with pytest.raises(gq.InputError, match=next(iter(option))):
        gq.select_panel(gq.Study(noise(20, 10)[0], np.arange(20) % 2), **option)


def test_selecting_and_loading_import_no_heavy_library():
    code = (
        "import sys, genequorum as gq; gq.select_panel, gq.load_panel;"
        "print({'sklearn', 'matplotlib', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_golubs_training_set_predicts_his_test_set(shared, tmp_path):
    values = pd.read_parquet(shared / "data/golub/expression.parquet").set_index("sample")
    labels = pd.read_csv(shared / "data/golub/samples.csv", index_col="sample")
    train = (labels["split"] == "train").to_numpy()
    study = gq.Study(values[train], labels["cancer"][train])
    gq.select_panel(study, rng=0).save(tmp_path / "panel.json")
    result = gq.load_panel(tmp_path / "panel.json").evaluate(values[~train], labels["cancer"])
    assert round(34 * result.performance.loc["accuracy", "estimate"]) >= 31
