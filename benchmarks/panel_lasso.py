"""Default panels beside R's cv.glmnet, on the same random splits of the cohorts in ../shared.

    python benchmarks/panel_lasso.py survival|continuous|binary [--splits N] [--cache FOLDER]

Needs Rscript with glmnet and jsonlite. The lasso takes minutes; with --cache it is fitted once.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import genequorum as gq
from genequorum.outcomes.binary import Binary
from genequorum.outcomes.continuous import Continuous
from genequorum.outcomes.survival import TimeToEvent
from genequorum.panel.folds import deal

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "shared" / "bench"))
import cohorts  # noqa: E402

# cohort, outcome (with "=VALUE" for one group against the rest), training sizes
TASKS = {
    "survival": [
        ("nki295", "survival", [197]),
        ("tcga_kirc_1500", "survival", [230]),
        ("tcga_kirc_mirna_counts", "survival", [340]),
    ],
    "continuous": [
        ("tcga_luad", "rppa_Cyclin_B1-R-V", [60, 200]),
        ("tcga_brca_1500", "age", [150, 500]),
        ("tcga_kirc_mirna_counts", "age", [300]),
        ("chiaretti_all", "age", [80]),
    ],
    "binary": [
        ("golub", "cancer", [24]),
        ("chiaretti_all", "lineage", [24]),
        ("chiaretti_all", "relapse", [60]),
        ("chiaretti_all", "mol_biol=NEG", [70]),
        ("vantveer78", "event", [50]),
        ("lenz_dlbcl", "dead_3y", [80, 200]),
        ("nki295", "event", [180]),
        ("tcga_luad", "sex", [50]),
        ("tcga_luad", "dead_3y", [150]),
        ("tcga_luad", "TP53_mut", [50, 250]),
        ("tcga_luad", "KRAS_mut", [250]),
        ("tcga_luad", "KEAP1_mut", [50, 250]),
        ("tcga_brca_1500", "er", [40, 300]),
        ("tcga_brca_1500", "her2", [300]),
        ("tcga_brca_1500", "histology=Infiltrating Lobular Carcinoma", [100, 300]),
        ("tcga_kirc_1500", "dead_3y", [120]),
        ("tcga_kirc_1500", "grade=G2", [150]),
        ("tcga_kirc_1500", "sex", [100]),
        ("tcga_blca_1500", "dead_3y", [120]),
        ("tcga_blca_1500", "late_stage", [250]),
        ("tcga_hnsc_1500", "grade=G3", [100, 250]),
        ("tcga_hnsc_1500", "late_stage", [150]),
        ("tcga_gbm_counts", "subtype=mesenchymal", [70]),
        ("tcga_gbm_counts", "subtype=classical", [70]),
        ("tcga_kirc_mirna_counts", "dead_3y", [100, 250]),
        ("tcga_kirc_mirna_counts", "sex", [150]),
        ("tcga_kirc_mirna_counts", "late_stage", [300]),
    ],
}
KINDS = {
    "survival": ("cox", gq.PanelSurvival, lambda y: TimeToEvent(y[:, 0], y[:, 1] == 1)),
    "continuous": ("gaussian", gq.PanelRegressor, Continuous),
    "binary": ("binomial", gq.PanelClassifier, Binary),
}


def load(cohort, outcome):
    column, _, group = outcome.partition("=")
    table, y = cohorts.load(cohort, column)
    if group:
        y = pd.read_csv(cohorts.DATA / cohort / "samples.csv")[column].dropna() == group
    return table.to_numpy(), np.asarray(y, float)


def fit_lasso(x, y, kind, samples, splits, cache):
    """Each split's training rows, the lasso's predictions for the others, and its genes."""
    stored = json.loads(cache.read_text()) if cache.exists() else []
    if len(stored) >= splits:
        return stored[:splits]
    family, _, as_outcome = KINDS[kind]
    outcome, rng = as_outcome(y), np.random.default_rng(0)
    train = []
    for _ in range(splits):
        order = np.argsort(deal(outcome, np.arange(len(y)), len(y), rng))
        train.append(sorted(order[np.linspace(0, len(y) - 1, samples).astype(int)].tolist()))
    train = train[len(stored) :]
    task = {"first": len(stored), "family": family, "shape": x.shape, "train": train}
    task |= {"y": y.tolist(), "strata": outcome.strata.tolist()}
    with tempfile.TemporaryDirectory() as folder:
        x.astype(np.float32).tofile(Path(folder, "x.bin"))
        Path(folder, "task.json").write_text(json.dumps(task))
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
        fits = json.loads(Path(folder, "fits.json").read_text())
    stored += [fit | {"train": rows} for fit, rows in zip(fits, train, strict=True)]
    cache.write_text(json.dumps(stored))
    return stored


def compare(kind, splits, cache):
    _, estimator, as_outcome = KINDS[kind]
    for cohort, name, sizes in TASKS[kind]:
        x, y = load(cohort, name)
        for samples in sizes:
            task = f"{cohort} {name[:20]} {samples}"
            for seed, lasso in enumerate(fit_lasso(x, y, kind, samples, splits, cache / task)):
                train = np.isin(np.arange(len(y)), lasso["train"])
                model = estimator(random_state=seed).fit(x[train], y[train])
                eta = np.column_stack([x[~train] @ model.coef_ + model.intercept_, lasso["eta"]])
                unseen = as_outcome(y[~train])
                main = unseen.tallies(eta, np.zeros(len(eta), int))[0]
                row = {"task": task}
                for column, prefix in enumerate(("", "lasso ")):
                    row[prefix + main.name] = main.estimates[column]
                    row[prefix + "loss"] = unseen.deviance(eta[:, column]) / 2 / len(eta)
                yield row | {"genes": len(model.genes_), "lasso genes": lasso["genes"]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=TASKS)
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--cache", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = args.cache or Path(scratch)
        cache.mkdir(exist_ok=True)
        rows = pd.DataFrame(compare(args.kind, args.splits, cache))
    by_task = rows.groupby("task", sort=False).mean()
    by_task.loc["mean"] = by_task.mean()
    print(by_task.round(3).to_string())
