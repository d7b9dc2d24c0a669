"""Time genequorum beside its peers in one run, and print the ratios. Needs ../shared.

    python benchmarks/speed.py [--only TEXT] [--rfast RSCRIPT]

Our time is wall time, and a peer's is its user CPU time; each is the least of a few runs. Rscript
needs limma, survival and glmnet. Rfast may live in another R, whose Rscript --rfast names.
"""

import argparse
import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import genequorum as gq

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
COMMAND = Path(sys.executable).with_name("genequorum")


def wall(work, repeats=5):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def user_time(work, repeats=5, who=resource.RUSAGE_SELF):
    def once():
        start = resource.getrusage(who).ru_utime
        work()
        return resource.getrusage(who).ru_utime - start

    return min(once() for _ in range(repeats))


def run(*command):
    # One BLAS thread, or idle threads that spin would be charged to the peer.
    alone = {} if command[0] == COMMAND else {"OPENBLAS_NUM_THREADS": "1"}
    settings = {"env": os.environ | alone, "capture_output": True, "text": True}
    return subprocess.run(list(map(str, command)), check=True, **settings).stdout


def in_r(work, x, y, follow_up=(), repeats=3, rscript="Rscript"):
    with tempfile.TemporaryDirectory() as folder:
        for name, values in {"x": x.T, "y": y, "time": follow_up}.items():
            np.asarray(values, float).tofile(Path(folder, name))
        return float(
            run(rscript, Path(__file__).with_name("peers.R"), work, folder, len(x), repeats)
        )


@cache
def simulated(samples):
    rng = np.random.default_rng(0)
    y = rng.permutation(samples) % 2
    x = rng.standard_normal((samples, 20)) @ rng.normal(0, 0.15, (20, 20_000))
    return x + rng.standard_normal(x.shape) + np.outer(y, rng.standard_t(3, 20_000) * 0.1), y


@cache
def lung(samples):
    table = pd.read_parquet(DATA / "tcga_luad" / "expression.parquet").set_index("sample")
    y = pd.read_csv(DATA / "tcga_luad" / "samples.csv")["KEAP1_mut"].to_numpy()
    x = np.log2(table.loc[:, (table >= 10).mean() >= 0.25].to_numpy(float) + 1)
    return x[~np.isnan(y)][:samples], y[~np.isnan(y)][:samples].astype(int)


def golub():
    x = pd.read_parquet(DATA / "golub" / "expression.parquet").set_index("sample").to_numpy(float)
    samples = pd.read_csv(DATA / "golub" / "samples.csv")
    train = (samples["split"] == "train").to_numpy()
    return x[train], (samples["cancer"] == "AML").to_numpy(int)[train]


def single_genes(data, rscript):
    x, y = data()
    return wall(lambda: gq.fit_single_genes(x, y), 9), in_r(
        "rfast", x, y, repeats=9, rscript=rscript
    )


def ranking(survival, with_study):
    """A Study scores its genes as it is made, so they are scored afresh here."""
    x, y = simulated(500)
    follow_up = np.random.default_rng(1).exponential(size=len(y))
    make = partial(gq.Study, x, gq.Survival(follow_up, y) if survival else y, scale="as-is")
    study = make()

    def rank():
        del study.units.__dict__["association"]
        return gq.rank_genes(study)

    ours = wall((lambda: gq.rank_genes(make())) if with_study else rank, 9)
    return ours, in_r("coxph", x, y, follow_up, 1) if survival else in_r("limma", x, y)


def simulation():
    rng = np.random.default_rng(0)

    def brute_force():
        x = rng.standard_normal((600, 20_000), np.float32)
        x -= x.mean(axis=0)
        r = x[:, :100].sum(axis=1) @ x / np.linalg.norm(x, axis=0)
        return (np.argpartition(-np.abs(r), 100)[:100] < 100).mean()

    ours = wall(
        lambda: gq.simulate_overlap([600], genes=20_000, informative=100, replicates=200, rng=0)
    )
    return ours / 200, user_time(brute_force)


def classifier(samples):
    x, y = lung(samples)
    return wall(lambda: gq.PanelClassifier(random_state=0).fit(x, y)), in_r("glmnet", x, y)


def report():
    files = [DATA / "tcga_luad" / name for name in ("expression.parquet", "samples.csv")]
    with tempfile.TemporaryDirectory() as folder:
        ours = wall(
            lambda: run(
                COMMAND, "report", *files, "--outcome", "KEAP1_mut", "-o", folder, "--force"
            ),
            2,
        )
    return ours, in_r("nested", *lung(513), repeats=1)


def planning():
    x, y = simulated(100)

    def plan():
        plan = gq.plan_samples(gq.Study(x, y, scale="as-is"), rng=0)
        return plan.curve([100, 200, 400]), plan.required(0.5)

    return wall(plan), in_r("glmnet", x, y)


def reading(samples_in_rows):
    x, y = simulated(500)
    table = pd.DataFrame(x.round(4)).add_prefix("g").add_prefix("s", axis=0)
    with tempfile.TemporaryDirectory() as folder:
        matrix, sheet = Path(folder, "x.tsv"), Path(folder, "samples.csv")
        (table if samples_in_rows else table.T).to_csv(matrix, sep="\t", index_label="id")
        pd.DataFrame({"y": y}, table.index).to_csv(sheet, index_label="id")
        ours = wall(lambda: gq.read_study(matrix, sheet, outcome="y"), 3)
        return ours, user_time(lambda: pd.read_csv(matrix, sep="\t", index_col=0), 3)


def help_text():
    peer = user_time(
        lambda: run(sys.executable, "-c", "import pandas"), who=resource.RUSAGE_CHILDREN
    )
    return wall(lambda: run(COMMAND, "--help")), peer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="rows whose name contains this")
    parser.add_argument("--rfast", default="Rscript", help="an Rscript that has Rfast")
    options = parser.parse_args()
    rows = {
        "fit_single_genes, 38 × 7,129": ("Rfast", 2, partial(single_genes, golub, options.rfast)),
        "fit_single_genes, 500 × 20,000": (
            "Rfast",
            2,
            partial(single_genes, partial(simulated, 500), options.rfast),
        ),
        "rank_genes, two groups, 500 × 20,000": ("limma", 10, partial(ranking, False, False)),
        "The same with Study's copy and checks": ("limma", "", partial(ranking, False, True)),
        "rank_genes, survival, 500 × 20,000": (
            "a loop of coxph",
            200,
            partial(ranking, True, False),
        ),
        "simulate_overlap, a replicate at n = 600": ("NumPy brute force", 100, simulation),
        "PanelClassifier.fit, 513 × 15,869": ("cv.glmnet", 2, partial(classifier, 513)),
        "PanelClassifier.fit, 100 × 15,869": ("cv.glmnet", 2, partial(classifier, 100)),
        "genequorum report, tcga_luad": ("ten folds of cv.glmnet", 1, report),
        "plan_samples, 100 × 20,000": ("cv.glmnet", 1, planning),
        "read_study, TSV, genes in rows": ("pandas.read_csv", 1, partial(reading, False)),
        "read_study, TSV, samples in rows": ("pandas.read_csv", 1, partial(reading, True)),
        "genequorum --help": ("import pandas", 1, help_text),
    }
    logging.disable(logging.WARNING)
    print("| Work | Ours (s) | Peer | Its time (s) | Ratio | Target |\n|---|---|---|---|---|---|")
    for name, (peer, target, measure) in rows.items():
        if options.only in name:
            ours, theirs = measure()
            print(
                f"| {name} | {ours:.3g} | {peer} | {theirs:.3g} | {theirs / ours:.1f} | {target} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
