"""Whether the performance that select_panel reports can be believed. Needs ../shared.

python benchmarks/panel_honesty.py shuffled    100 shuffled outcomes of a real cohort
python benchmarks/panel_honesty.py held-out    reported against held-out AUC on the scorer's splits
python benchmarks/panel_honesty.py golub       train on Golub's 38, save, load, predict the other 34
"""

import argparse
import json
import logging
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from panel_lasso import cohorts, load
from sklearn.metrics import roc_auc_score

import genequorum as gq


def shuffled():
    x, y = load("vantveer78", "event")
    rng = np.random.default_rng(0)
    panels = [gq.select_panel(gq.Study(x, rng.permutation(y)), rng=rng) for _ in range(100)]
    table = pd.DataFrame(panel.performance.loc["AUC"] for panel in panels)
    print(f"mean AUC {table['estimate'].mean():.3f}, sd {table['estimate'].std():.3f}")
    print(f"interval holds 0.5 in {((table['low'] < 0.5) & (table['high'] > 0.5)).mean():.0%}")
    print(f"no panel in {np.mean([not panel.genes for panel in panels]):.0%}")


def held_out():
    rows = []
    for task in json.loads((cohorts.DATA.parent / "bench" / "panel_tasks.json").read_text()):
        x, y = load(task["cohort"], task["outcome"])
        for seed, split in enumerate(task["splits"]):
            train = np.isin(np.arange(len(y)), split["train"])
            panel = gq.select_panel(gq.Study(x[train], y[train], scale="as-is"), rng=seed)
            if panel.genes:
                risk = panel.predict(x[~train])["probability"]
            else:  # the reported AUC is that of the panel which was not recommended
                model = gq.PanelClassifier(random_state=seed).fit(x[train], y[train])
                risk = model.decision_function(x[~train])
            unseen = roc_auc_score(y[~train], risk)
            reported, low, high, _ = panel.performance.loc["AUC"]
            row = {"task": task["name"], "reported": reported, "held_out": unseen}
            row |= {"error": abs(reported - unseen), "width": high - low}
            rows.append(row | {"holds": low <= unseen <= high, "has_panel": bool(panel.genes)})
    by_task = pd.DataFrame(rows).groupby("task", sort=False).mean()
    by_task.loc["mean"] = by_task.mean()
    print(by_task.round(3).to_string())


def golub():
    values = pd.read_parquet(cohorts.DATA / "golub" / "expression.parquet").set_index("sample")
    labels = pd.read_csv(cohorts.DATA / "golub" / "samples.csv", index_col="sample")
    train = (labels["split"] == "train").to_numpy()
    study = gq.Study(values[train], labels["cancer"][train])
    for seed in range(10):
        with tempfile.TemporaryDirectory() as folder:
            gq.select_panel(study, rng=seed).save(Path(folder, "panel.json"))
            panel = gq.load_panel(Path(folder, "panel.json"))
        called = panel.predict(values[~train])["predicted"].to_numpy()
        print(f"seed {seed}: {(called == labels['cancer'][~train]).sum()} of 34", panel.genes)


if __name__ == "__main__":
    studies = {"shuffled": shuffled, "held-out": held_out, "golub": golub}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    logging.getLogger("genequorum").setLevel(logging.ERROR)
    studies[parser.parse_args().study]()
