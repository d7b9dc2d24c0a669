"""Measure the power and the false alarms of ``check_assumptions``.

    python benchmarks/assumption_checks.py [--pilots 100] [--only TEXT]

Prints, for each simulated setting, the share of pilots with each verdict; then the verdicts on the
public cohorts in ../shared/data, if they are there. The whole run takes about five minutes.
"""

import argparse
import logging
import time
from collections import Counter
from functools import cache, partial
from pathlib import Path

import numpy as np

import genequorum as gq

COHORTS = Path(__file__).resolve().parents[2] / "shared" / "data"
VERDICTS = ("violated", "no violation found", "too few samples to tell")
SURVIVAL = {"time": "time", "event": "event"}

golub = cache(gq.example_study)


def jacobovic(rng, n, genes=20_000, informative=100):
    x = rng.standard_normal((n, genes), np.float32)
    return gq.Study(x, x[:, :informative].sum(axis=1), scale="as-is")


def prognostic_covariate(rng, n, genes=5000):
    """Age drives both the hazard and the genes, which add nothing to it."""
    age = rng.standard_normal((n, 1))
    event, censoring = rng.exponential(np.exp(-1.5 * age[:, 0])), rng.exponential(1.5, n)
    outcome = gq.Survival(time=np.minimum(event, censoring), event=event < censoring)
    x = rng.standard_normal((n, genes)) + age * rng.standard_normal(genes)
    return gq.Study(x, outcome, scale="as-is", covariates=age)


def shuffled_golub(rng):
    """Real genes, with their correlations and tails, against an outcome that means nothing."""
    study = golub()
    return gq.Study(study.x, rng.permutation(study.outcome.y), scale="as-is")


def pilot(
    rng,
    n,
    genes=5000,
    sigma=0.1,
    kind="continuous",
    effects="normal",
    noise="normal",
    case_variance=1.0,
    covariate=False,
    paired=False,
):
    """Genes that depend on a standardised trait, with effects of spread ``sigma`` on z's scale."""
    if noise == "skewed":
        x = rng.standard_exponential((n, genes), np.float32) - 1
    else:
        x = rng.standard_normal((n, genes), np.float32)
    if noise == "modules":
        factors = rng.standard_normal((n, 20), np.float32)
        module = rng.integers(0, 20, genes)
        loadings = (0.8 * rng.random(genes) ** 2 * rng.choice([-1, 1], genes)).astype(np.float32)
        x = x * np.sqrt(1 - loadings**2) + factors[:, module] * loadings
    trait = outcome = rng.standard_normal(n)
    if kind == "binary":
        outcome = np.arange(n) % (2 if paired else 4) == 0
        trait = (outcome - outcome.mean()) / outcome.std()
        x[outcome] *= np.sqrt(case_variance)
    if kind == "survival":
        event, censoring = rng.exponential(1, n), rng.exponential(1.5, n)
        outcome = gq.Survival(time=np.minimum(event, censoring), event=event < censoring)
        # A hidden risk shared by genes would correlate their noise; the outcome's residual cannot.
        trait = (outcome.event - outcome.time) / np.sqrt(outcome.event.mean())
    draws = rng.laplace(0, 0.5**0.5, genes) if effects == "laplace" else rng.standard_normal(genes)
    x += np.outer(trait, np.sinh(sigma * draws)).astype(np.float32)
    options = {}
    if covariate:
        age = 0.5 * trait + rng.standard_normal(n)
        x += np.outer(age, rng.standard_normal(genes)).astype(np.float32)
        options["covariates"] = age[:, None]
    if paired:
        options["subject"] = np.arange(n) // 2
        x += rng.standard_normal((n // 2, genes), np.float32)[options["subject"]]
    return gq.Study(x, outcome, scale="as-is", **options)


SETTINGS = {
    "Jacobovic, n = 600 (2.1 false)": partial(jacobovic, n=600),
    "Jacobovic, n = 59 (2.1 false)": partial(jacobovic, n=59),
    "All hold: n = 20": partial(pilot, n=20, sigma=0.2),
    "All hold: n = 59, 20,000 genes": partial(pilot, n=59, genes=20_000),
    "All hold: n = 300": partial(pilot, n=300),
    "All hold: no effects, n = 100": partial(pilot, n=100, sigma=0),
    "All hold: 300 genes, n = 100": partial(pilot, n=100, genes=300),
    "All hold: two groups, n = 100": partial(pilot, n=100, kind="binary"),
    "All hold: survival, n = 150": partial(pilot, n=150, kind="survival"),
    "All hold: covariate, n = 100": partial(pilot, n=100, kind="binary", covariate=True),
    "Survival, strong covariate, n = 100 (2.3 varies)": partial(prognostic_covariate, n=100),
    "All hold: 50 pairs": partial(pilot, n=100, kind="binary", paired=True),
    "All hold: skewed genes, n = 100": partial(pilot, n=100, kind="binary", noise="skewed"),
    "Laplace effects, n = 100 (2.1 false)": partial(pilot, n=100, effects="laplace"),
    "Modules, n = 100 (2.2 false)": partial(pilot, n=100, noise="modules"),
    "Modules, no effects, n = 100 (2.2 false)": partial(pilot, n=100, sigma=0, noise="modules"),
    "Golub's genes, shuffled outcome (2.2 false)": shuffled_golub,
    "Cases twice as variable, n = 100 (2.3 false)": partial(
        pilot, n=100, sigma=0, kind="binary", case_variance=2
    ),
}

OUTCOMES = {
    "chiaretti_all": {"outcome": "bcr_abl"},
    "golub": {"outcome": "cancer"},
    "lenz_dlbcl": SURVIVAL,
    "nki295": SURVIVAL,
    "tcga_blca_1500": SURVIVAL,
    "tcga_brca_1500": {"outcome": "er"},
    "tcga_gbm_counts": {"outcome": "sex"},
    "tcga_hnsc_1500": SURVIVAL,
    "tcga_kirc_1500": SURVIVAL,
    "tcga_kirc_mirna_counts": SURVIVAL,
    "tcga_luad": {"outcome": "KEAP1_mut"},
    "vantveer78": {"outcome": "event"},
}


def simulate(name, pilots):
    counts, any_violated = Counter(), 0
    for seed in range(pilots):
        rng = np.random.default_rng([seed, *name.encode()])
        checks = gq.check_assumptions(SETTINGS[name](rng), rng=rng)
        counts.update((check.number, check.verdict) for check in checks)
        any_violated += any(check.verdict == "violated" for check in checks)
    cells = [
        " / ".join(f"{100 * counts[number, verdict] / pilots:.0f}" for verdict in VERDICTS)
        for number in ("2.1", "2.2", "2.3")
    ]
    print(f"| {name} | {' | '.join(cells)} | {100 * any_violated / pilots:.0f} |", flush=True)


def check_cohort(name):
    folder = COHORTS / name
    study = gq.read_study(folder / "expression.parquet", folder / "samples.csv", **OUTCOMES[name])
    start = time.process_time()
    checks = gq.check_assumptions(study, rng=0)
    seconds = time.process_time() - start
    cells = [f"{check.verdict} ({check.statistic:.3g})" for check in checks]
    print(f"| {name} | {study.n} × {len(study.genes):,} | {' | '.join(cells)} | {seconds:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pilots", type=int, default=100)
    parser.add_argument("--only", default="", help="settings that contain this text, or 'cohorts'")
    options = parser.parse_args()
    logging.getLogger("genequorum").setLevel(logging.ERROR)
    print(f"Per cent {' / '.join(VERDICTS)}\n| Setting | 2.1 | 2.2 | 2.3 | Any violated |")
    for name in SETTINGS:
        if options.only in name:
            simulate(name, options.pilots)
    if options.only in "cohorts" and COHORTS.is_dir():
        print("\n| Cohort | Size | 2.1 | 2.2 | 2.3 | CPU seconds |")
        for name in OUTCOMES:
            check_cohort(name)


if __name__ == "__main__":
    main()
